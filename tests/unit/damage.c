/* Damage is always noticed, costs little, and never changes a name or a number. */
#include "codec/chunk_header.h"
#include "lib/random_run.h"
#include "lib/salvage_check.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "lib/transcript.h"
#include "support/memory.h"

#include <stdio.h>

struct specimen {
    struct buffer file;
    struct reading_result whole;
    struct original original;
};

static struct specimen specimen_of(struct buffer file)
{
    struct specimen specimen = {file, read_recording(file.bytes, file.size, 0)};
    specimen.original = original_index(buffer_text(&specimen.whole.text));
    return specimen;
}

static void specimen_free(struct specimen *specimen)
{
    original_free(&specimen->original);
    buffer_free(&specimen->whole.text);
    buffer_free(&specimen->file);
}

static void add_run(struct buffer *file, uint64_t seed, unsigned samples, uint32_t chunk_rows,
                    uint64_t segment_bytes)
{
    struct tally_writer_options options = {sizeof options, 0, chunk_rows, segment_bytes};
    struct tally_writer *writer;
    struct buffer unused = {0};
    must(tally_writer_open(&writer, write_to_buffer, file, &options) == TALLY_OK);
    must(write_random_run(writer, seed, samples, &unused) == TALLY_OK);
    tally_writer_close(writer);
    buffer_free(&unused);
}

static struct buffer contents_of(const char *path)
{
    struct buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    for (int byte; file && (byte = getc(file)) != EOF;)
        buffer_add_byte(&bytes, (uint8_t)byte);
    if (!file || fclose(file))
        diag("cannot read %s; run this from the top of the source tree", path);
    return bytes;
}

/* Reads the bytes, and clears `truthful` if anything in them was not in the specimen. */
static struct reading_result salvage(const struct specimen *specimen, const struct buffer *bytes,
                                     bool *truthful)
{
    struct reading_result read = read_recording(bytes->bytes, bytes->size, 0);
    *truthful = *truthful && read.status == TALLY_END &&
                invents_nothing(&specimen->original, buffer_text(&read.text));
    buffer_free(&read.text);
    return read;
}

static void test_every_flip(struct specimen *specimen, const char *what)
{
    struct buffer *file = &specimen->file;
    size_t unnoticed = 0;
    size_t renumbered = 0;
    bool truthful = specimen->whole.samples > 0;
    for (size_t bit = 0; bit < file->size * 8; bit++) {
        file->bytes[bit / 8] ^= 1U << bit % 8;
        struct reading_result read = salvage(specimen, file, &truthful);
        file->bytes[bit / 8] ^= 1U << bit % 8;
        unnoticed += !read.problems || read.complete_runs != specimen->whole.runs - 1;
        renumbered += read.runs != specimen->whole.runs;
    }
    is_number(unnoticed, 0, "each of the %zu bits of %s, flipped, marks its own run and no other",
              file->size * 8, what);
    is_number(renumbered, 0, "no flip in %s changes the number of runs", what);
    ok(truthful, "no flip in %s changes a name or a number", what);
}

static void test_every_truncation(const struct specimen *specimen, const char *what)
{
    size_t unnoticed = 0;
    bool truthful = specimen->whole.runs == 1;
    for (struct buffer cut = specimen->file; cut.size-- > 1;) {
        struct reading_result read = salvage(specimen, &cut, &truthful);
        unnoticed += read.problems != 1 || read.incomplete_runs != read.runs;
    }
    is_number(unnoticed, 0, "%s, cut at any byte, reads as incomplete", what);
    ok(truthful, "no cut in %s changes a name or a number", what);
}

static void test_torn_then_good(uint64_t second_seed, const char *what)
{
    struct buffer first = {0};
    struct buffer second = {0};
    add_run(&first, 11, 30, 8, 0);
    add_run(&second, second_seed, 30, 8, 0);
    struct reading_result alone = read_recording(second.bytes, second.size, 0);
    size_t harmed = 0;
    struct buffer joined = {0};
    for (size_t kept = 1; kept < first.size; kept++) {
        joined.size = 0;
        buffer_add(&joined, first.bytes, kept);
        buffer_add(&joined, second.bytes, second.size);
        struct reading_result read = read_recording(joined.bytes, joined.size, 0);
        harmed += read.complete_runs != 1 || read.incomplete_runs != read.runs - 1 ||
                  read.text.size < alone.text.size ||
                  strcmp(buffer_text(&read.text) + read.text.size - alone.text.size,
                         buffer_text(&alone.text)) != 0;
        buffer_free(&read.text);
    }
    is_number(harmed, 0, "a run torn at any byte costs nothing of %s that follows it", what);
    buffer_free(&alone.text);
    buffer_free(&joined);
    buffer_free(&first);
    buffer_free(&second);
}

/* The samples of the segment that holds this byte, found by reading that segment alone. */
static uint64_t samples_in_segment(const struct buffer *file, size_t byte)
{
    size_t start = 0;
    size_t end = 0;
    struct chunk_header header;
    for (; end < file->size && chunk_header_decode(file->bytes + end, &header);
         end += CHUNK_HEADER_SIZE + header.length) {
        if (header.position == 0 && end > byte)
            break;
        if (header.position == 0)
            start = end;
    }
    struct reading_result read = read_recording(file->bytes + start, end - start, 0);
    buffer_free(&read.text);
    return read.samples;
}

static void test_reach_of_a_flip(struct specimen *specimen)
{
    struct buffer *file = &specimen->file;
    uint64_t seed = 1;
    size_t too_costly = 0;
    bool truthful = specimen->whole.segments >= 10;
    for (int trial = 0; trial < 60; trial++) {
        size_t byte = trial ? (size_t)seeded_below(&seed, file->size) : CHUNK_HEADER_SIZE;
        uint64_t at_stake = samples_in_segment(file, byte);
        file->bytes[byte] ^= 0x10;
        struct reading_result read = salvage(specimen, file, &truthful);
        file->bytes[byte] ^= 0x10;
        too_costly += read.samples + at_stake < specimen->whole.samples;
    }
    is_number(too_costly, 0, "one flipped bit in a long recording costs at most its segment");
    ok(truthful, "and changes nothing in the rest");
}

static void test_heavy_damage(const struct specimen *specimen)
{
    const struct buffer *file = &specimen->file;
    uint64_t seed = 2;
    size_t unnoticed = 0;
    bool truthful = true;
    struct buffer copy = {0};
    for (int trial = 0; trial < 100; trial++) {
        copy.size = 0;
        buffer_add(&copy, file->bytes, file->size);
        must_have(copy.bytes);
        for (int hole = 0; hole < 5; hole++) {
            size_t size = 1 + (size_t)seeded_below(&seed, 3000);
            size_t at = (size_t)seeded_below(&seed, copy.size - size);
            if (seeded_below(&seed, 2)) {
                memset(copy.bytes + at, 0x55, size);
            } else {
                memmove(copy.bytes + at, copy.bytes + at + size, copy.size - at - size);
                copy.size -= size;
            }
        }
        unnoticed += !salvage(specimen, &copy, &truthful).problems;
    }
    ok(!unnoticed && truthful, "stretches that are overwritten or cut out never change the rest");
    buffer_free(&copy);
}

static void test_missing_chunks(const struct specimen *specimen)
{
    const struct buffer *file = &specimen->file;
    size_t unnoticed = 0;
    bool truthful = true;
    struct buffer copy = {0};
    struct chunk_header header;
    for (size_t at = 0; at < file->size && chunk_header_decode(file->bytes + at, &header);) {
        copy.size = 0;
        buffer_add(&copy, file->bytes, at);
        at += CHUNK_HEADER_SIZE + header.length;
        buffer_add(&copy, file->bytes + at, file->size - at);
        unnoticed += !salvage(specimen, &copy, &truthful).problems;
    }
    ok(copy.size && !unnoticed && truthful, "the loss of any whole chunk is noticed");
    buffer_free(&copy);
}

int main(void)
{
    struct specimen real = specimen_of(contents_of("testdata/v1/small.tally"));
    test_every_flip(&real, "a real recording");
    test_every_truncation(&real, "a real recording");
    specimen_free(&real);

    struct buffer file = {0};
    add_run(&file, 21, 8, 3, 500);
    add_run(&file, 23, 2, 0, 0);
    struct specimen archive = specimen_of(file);
    test_every_flip(&archive, "an archive");
    test_missing_chunks(&archive);
    specimen_free(&archive);

    test_torn_then_good(13, "another run");
    test_torn_then_good(11, "a whole copy of itself");

    file = (struct buffer){0};
    add_run(&file, 31, 2500, 60, 4000);
    struct specimen long_run = specimen_of(file);
    test_reach_of_a_flip(&long_run);
    test_heavy_damage(&long_run);
    specimen_free(&long_run);
    return done_testing();
}
