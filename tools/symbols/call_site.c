#include "symbols/call_site.h"

#include "symbols/elf_file.h"

#define LONGEST_X86_CALL 7 /* without its prefixes */

/* Of the instruction "ff MODRM SIB...", if that is a call; else 0. */
static size_t indirect_call_length(uint8_t modrm, uint8_t sib)
{
    unsigned mode = modrm >> 6;
    unsigned operand = modrm & 7;
    if ((modrm >> 3 & 7) != 2)
        return 0;
    if (mode == 3)
        return 2;
    bool has_sib = operand == 4;
    bool has_no_base = mode == 0 && (has_sib ? sib & 7 : operand) == 5;
    return 2 + has_sib + (mode == 2 || has_no_base ? 4 : mode);
}

static bool x86_may_return_to(struct elf_file *file, uint64_t address)
{
    /* A signal handler returns to "mov $15, %rax", which starts rt_sigreturn. */
    static const uint8_t signal_return[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0};
    uint8_t code[LONGEST_X86_CALL + sizeof signal_return];
    if (!elf_file_read_code(file, address - LONGEST_X86_CALL, code, sizeof code))
        return true;
    const uint8_t *end = code + LONGEST_X86_CALL;
    for (size_t length = 2; length <= LONGEST_X86_CALL; length++) {
        const uint8_t *start = end - length;
        if (start[0] == 0xff && indirect_call_length(start[1], start[2]) == length)
            return true;
    }
    return end[-5] == 0xe8 || memcmp(end, signal_return, sizeof signal_return) == 0;
}

static bool arm64_may_return_to(struct elf_file *file, uint64_t address)
{
    uint8_t code[8];
    if (!elf_file_read_code(file, address - 4, code, sizeof code))
        return true;
    struct cursor cursor = cursor_over(code, sizeof code);
    uint32_t before = cursor_u32(&cursor);
    bool is_bl = (before & 0xfc000000) == 0x94000000;
    bool is_blr = (before & 0xfefff000) == 0xd63f0000; /* with or without authentication */
    bool starts_signal_return = cursor_u32(&cursor) == 0xd2801168; /* mov x8, #139 */
    return address % 4 == 0 && (is_bl || is_blr || starts_signal_return);
}

/* Go's runtime makes up return addresses, for the root of every goroutine among others. */
static bool is_in_go_runtime(struct binary *binary, uint64_t address)
{
    const char *function = binary_function(binary, address);
    return function && strncmp(function, "runtime.", strlen("runtime.")) == 0;
}

bool call_may_return_to(struct binary *binary, uint64_t address)
{
    struct elf_file *file = binary_file(binary);
    bool possible = file->header.e_machine == EM_X86_64    ? x86_may_return_to(file, address)
                    : file->header.e_machine == EM_AARCH64 ? arm64_may_return_to(file, address)
                                                           : true;
    return possible || is_in_go_runtime(binary, address);
}
