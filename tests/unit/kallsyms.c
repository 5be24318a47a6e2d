#include "symbols/kallsyms.h"
#include "lib/scratch_file.h"
#include "lib/tap.h"
#include "support/memory.h"
#include "symbols/build_id.h"

#include <inttypes.h>
#include <stdlib.h>

#define TEXT UINT64_C(0xffffffff81000000)
#define MODULES UINT64_C(0xffffffffc0000000)

static const char table[] = "0000000000000000 A fixed_percpu_data\n"
                            "ffffffff81000000 T _text\n"
                            "ffffffff81000000 t startup\n"
                            "ffffffff81000100 T __ia32_sys_getpid\n"
                            "ffffffff81000100 T __x64_sys_getpid\n"
                            "ffffffff81000200 W long_function\n"
                            "ffffffff81004000 T _etext\n"
                            "ffffffff82000000 D jiffies\n"
                            "ffffffffc0000080 t ext4_last\t[ext4]\n"
                            "ffffffffc0000000 t ext4_first\t[ext4]\n"
                            "ffffffffc0008000 d ext4_data\t[ext4]\n"
                            "ffffffffc0010000 t bpf_prog_1_count\t[bpf]\n"
                            "ffffffffc0020000 t bpf_prog_2_trace\t[bpf]\n";

static struct kallsyms *open_text(const char *path, const char *text)
{
    scratch_write(path, "w", text, strlen(text));
    return kallsyms_open(path);
}

static const char *function_at(struct kallsyms *kallsyms, uint64_t address)
{
    struct kernel_symbol symbol;
    return kallsyms_find(kallsyms, address, &symbol) ? symbol.function : NULL;
}

static void test_lookups(const char *path)
{
    struct kallsyms *k = open_text(path, table);
    is_text(function_at(k, TEXT + 0xff), "startup", "a function wins over a section's label");
    is_text(function_at(k, TEXT + 0x100), "__x64_sys_getpid", "the native system call wins");
    is_text(function_at(k, TEXT + 0x3fff), "long_function", "a function reaches the next symbol");
    is_text(function_at(k, TEXT + 0x4000), NULL, "nothing is named past the end of the code");
    is_text(function_at(k, TEXT - 1), NULL, "nor before its start");
    is_text(function_at(k, TEXT + 0x1000000), NULL, "data is no function");
    struct kernel_symbol symbol = {"", ""};
    kallsyms_find(k, MODULES + 0x7f, &symbol);
    is_text(symbol.function, "ext4_first", "a module's symbols may come in any order");
    is_text(symbol.module, "ext4", "and say whose they are");
    is_text(function_at(k, MODULES + 0x1000), NULL, "a module's last function ends with its page");
    is_text(function_at(k, MODULES + 0x10010), "bpf_prog_1_count", "BPF programs are named");
    is_text(function_at(k, MODULES + 0x18000), NULL, "the space between them is not");
    kallsyms_close(k);
}

static void test_anchors(const char *path)
{
    struct kallsyms *k = open_text(path, table);
    kallsyms_anchor(k, "_text", TEXT + 0x200000);
    is_text(function_at(k, TEXT + 0x200200), "long_function", "names move with the anchor");
    is_text(function_at(k, MODULES + 0x200000), NULL, "a module does not move with the kernel");
    is_text(function_at(k, MODULES), NULL, "nor does it stay where it was in another boot");
    kallsyms_close(k);

    k = open_text(path, table);
    kallsyms_anchor(k, "_stext", TEXT);
    is_number(kallsyms_load(k), KALLSYMS_NO_ANCHOR, "a table without the anchor is refused");
    is_text(function_at(k, TEXT), NULL, "and names nothing");
    kallsyms_close(k);
}

static void expect_status(struct kallsyms *k, enum kallsyms_status status, const char *name)
{
    is_number(kallsyms_load(k), status, "%s", name);
    kallsyms_close(k);
}

static void test_files(const char *path)
{
    expect_status(open_text(path, "0000000000000000 T _text\n0000000000000000 t f\n"),
                  KALLSYMS_HIDDEN, "addresses that kptr_restrict hid are recognised");
    expect_status(open_text(path, "some other file\n"), KALLSYMS_EMPTY, "other text has no names");
    expect_status(kallsyms_open("/no/such/file"), KALLSYMS_UNREADABLE, "a missing file is told");

    struct kallsyms *k = open_text(path, "\xef\xbb\xbf"
                                         "FFFFFFFF81000000\tT  first \r\n\r\n$ a title\r"
                                         "  0xffffffff81000010 t second [m]");
    is_text(function_at(k, TEXT), "first", "a BOM, CRLF, CR and odd blanks change nothing");
    is_text(function_at(k, TEXT + 0x10), "second", "nor does a missing last newline");
    kallsyms_close(k);
}

static void test_long_table(const char *path)
{
    enum { SYMBOLS = 20000 };
    struct buffer text = {0};
    for (unsigned i = 0; i < SYMBOLS; i++)
        buffer_printf(&text, "%s%" PRIx64 " T f%u", i ? "\r\n" : "", TEXT + i, i);
    struct kallsyms *k = open_text(path, must_have(buffer_text(&text)));
    unsigned right = 0;
    for (unsigned i = 0; i < SYMBOLS; i++) {
        const char *name = function_at(k, TEXT + i);
        right += name && name[0] == 'f' && name[1] && strtoul(name + 1, NULL, 10) == i;
    }
    ok(right == SYMBOLS, "a table that takes many reads loses no line, nor the unended last");
    kallsyms_close(k);
    buffer_free(&text);
}

static void test_build_ids(void)
{
    const char *md5 = "00112233445566778899aabbccddeeff";
    ok(build_id_matches("00112233445566778899aabbccddeeff00000000", md5),
       "a build ID that perf padded still matches");
    ok(!build_id_matches("0011223344556677", md5), "a mere prefix does not");
    ok(!build_id_matches("", ""), "two unknown build IDs do not match");
}

int main(void)
{
    char *path = scratch_path();
    test_lookups(path);
    test_anchors(path);
    test_files(path);
    test_long_table(path);
    test_build_ids();
    scratch_remove(path);
    return done_testing();
}
