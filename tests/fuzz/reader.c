/*
 * Any bytes are read without harm, and a copy of what could be read is a clean recording of the
 * same samples. The checksums are repaired first, or nothing would reach the decoders.
 */
#include "analysis/profile.h"
#include "cli/rewrite.h"
#include "fuzz/chunks.h"
#include "fuzz/fuzz.h"
#include "fuzz/walk.h"
#include "lib/transcript.h"
#include "support/memory.h"

#include <sys/mman.h>
#include <unistd.h>

/* The commands read only files, so the bytes are put in one that lives in memory. */
static char *path_holding(const uint8_t *bytes, size_t size)
{
    static int descriptor;
    static char *path;
    if (!path) {
        descriptor = memfd_create("recording", 0);
        path = must_format("/proc/self/fd/%d", descriptor);
    }
    REQUIRE(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes, size, 0) == (ssize_t)size);
    return path;
}

static void check_copy(const uint8_t *bytes, size_t size, const struct walk_result *original)
{
    char *paths[] = {path_holding(bytes, size)};
    struct input *input =
        input_open((struct operands){.items = paths, .count = 1}, NULL, 0, INPUT_QUIET);
    struct buffer copy = {0};
    struct tally_writer *writer;
    must(tally_writer_open(&writer, write_to_buffer, &copy, NULL) == TALLY_OK);
    REQUIRE_WITH(rewrite_runs(input, writer, NULL) == TALLY_OK,
                 tally_writer_error(writer)->message);
    tally_writer_close(writer);
    input_close(input);

    struct walk_result again = walk_recording(copy.bytes, copy.size, TALLY_FIELD_ALL, 0);
    REQUIRE_WITH(again.status == TALLY_END && !again.problems, again.message);
    REQUIRE(again.runs == original->runs && again.unsound_runs == original->unsound_runs);
    REQUIRE(again.samples == original->samples);
    buffer_free(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    uint8_t *repaired = memcpy(must_alloc(size, 1), bytes, size);
    chunks_repair(repaired, size);
    /* The size chooses the options, so that an input is nothing but a recording. */
    if (size % 2) {
        walk_recording(repaired, size, size / 2 & TALLY_FIELD_ALL,
                       size / 2 % (2 * PROFILE_NO_STACKS));
    } else {
        struct walk_result whole = walk_recording(repaired, size, TALLY_FIELD_ALL, PROFILE_COMM);
        if (size % 4 == 0 && whole.status == TALLY_END && whole.runs)
            check_copy(repaired, size, &whole);
    }
    free(repaired);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    size_t mutated = seed % 4 ? chunks_mutate(bytes, size, room, seed) : 0;
    return mutated ? mutated : LLVMFuzzerMutate(bytes, size, room);
}
