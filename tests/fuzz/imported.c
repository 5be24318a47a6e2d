#include "fuzz/imported.h"

#include "fuzz/fuzz.h"
#include "fuzz/walk.h"
#include "import/import.h"
#include "import/perf_format.h"
#include "lib/transcript.h"
#include "support/memory.h"
#include "symbols/elf_file.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
struct elf_file *__real_elf_file_open(const char *path);
struct elf_file *__wrap_elf_file_open(const char *path);

/* Fuzzed paths lead nowhere, but for one that stands for a small program to name and unwind. */
struct elf_file *__wrap_elf_file_open(const char *path)
{
    const char *program = getenv("TALLY_FUZZ_PROGRAM");
    return program && !strcmp(path, "/program") ? __real_elf_file_open(program) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

bool looks_like_perf_data(const uint8_t *bytes, size_t size)
{
    return size >= 8 && (!memcmp(bytes, PERF_MAGIC_LITTLE, 8) || !memcmp(bytes, PERF_MAGIC_BIG, 8));
}

static void take_remark(void *context, const char *text)
{
    (void)context;
    REQUIRE(strlen(text) > 0);
}

void check_import(const uint8_t *bytes, size_t size)
{
    struct buffer written = {0};
    /* The size chooses the options. So little memory makes even small inputs use scratch files. */
    struct import_options options = {.binaries.trust_paths = size % 7 != 0,
                                     .lines = size % 5 == 0,
                                     .sort_memory = size % 3 ? 0 : 256,
                                     .remark = take_remark};
    must(tally_writer_open(&options.writer, write_to_buffer, &written, NULL) == TALLY_OK);
    struct source source = source_in_memory(bytes, size);
    struct import_result result = import_sources(&source, 1, &options);
    const struct tally_error *error = tally_writer_error(options.writer);
    REQUIRE_WITH(error->status != TALLY_MISUSE, error->message);
    tally_writer_close(options.writer);

    if (result.status == IMPORT_FAILED) {
        REQUIRE(result.failure && *result.failure);
    } else {
        struct walk_result read = walk_recording(written.bytes, written.size, TALLY_FIELD_ALL, 0);
        REQUIRE_WITH(read.status == TALLY_END && !read.problems, read.message);
        REQUIRE(read.runs && read.runs == result.runs && read.samples == result.samples);
        /* perf stat's last run may be cut before its first row, and so leave no run to mark. */
        if (read.unsound_runs || looks_like_perf_data(bytes, size))
            REQUIRE((read.unsound_runs != 0) == (result.status == IMPORT_SALVAGED));
    }
    free(result.failure);
    buffer_free(&written);
}
