/* Whatever is written is read back exactly. */
#include "lib/random_run.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "lib/transcript.h"
#include "support/memory.h"

static void show_first_difference(const char *got, const char *expected)
{
    size_t line = 0;
    for (size_t at = 0; got[at] && got[at] == expected[at]; at++)
        if (got[at] == '\n')
            line = at + 1;
    diag("got      %.*s", (int)strcspn(got + line, "\n"), got + line);
    diag("expected %.*s", (int)strcspn(expected + line, "\n"), expected + line);
}

static bool round_trips(uint64_t seed, unsigned runs, unsigned samples,
                        struct tally_writer_options options, size_t read_step, unsigned *segments)
{
    struct buffer file = {0};
    struct buffer expected = {0};
    struct tally_writer *writer;
    options.size = sizeof options;
    must(tally_writer_open(&writer, write_to_buffer, &file, &options) == TALLY_OK);
    bool same = true;
    for (unsigned run = 0; same && run < runs; run++)
        same = write_random_run(writer, seed + run, samples, &expected) == TALLY_OK;
    if (!same)
        diag("the writer failed: %s", tally_writer_error(writer)->message);
    same &= tally_writer_offset(writer) == file.size;
    tally_writer_close(writer);

    struct reading_result read = read_recording(file.bytes, file.size, read_step);
    same &= read.status == TALLY_END && !read.problems &&
            strcmp(buffer_text(&read.text), buffer_text(&expected)) == 0;
    if (!same) {
        diag("seed %llu: %s", (unsigned long long)seed, read.message);
        show_first_difference(buffer_text(&read.text), buffer_text(&expected));
    }
    *segments += read.segments;
    buffer_free(&read.text);
    buffer_free(&expected);
    buffer_free(&file);
    return same;
}

int main(void)
{
    const struct tally_writer_options defaults = {0};
    unsigned segments = 0;
    bool all = true;
    for (uint64_t seed = 0; all && seed < 300; seed++)
        all = round_trips(seed * 7, 1 + seed % 3, seed % 60, defaults, 0, &segments);
    ok(all, "300 small files with extreme values and names of any bytes read back exactly");

    for (uint64_t seed = 1000; all && seed < 1002; seed++)
        all = round_trips(seed, 1, 25000, defaults, 0, &segments);
    ok(all, "runs of 25,000 samples, steady and wild, read back exactly");

    segments = 0;
    uint64_t choices = 5;
    for (uint64_t seed = 2000; all && seed < 2040; seed++) {
        struct tally_writer_options options = {.level = 1 + seed % 9};
        options.chunk_rows = 1 + (uint32_t)seeded_below(&choices, 300);
        options.segment_bytes = 1 + seeded_below(&choices, 4000);
        all = round_trips(seed, 1, 600, options, 0, &segments);
    }
    ok(all && segments > 120, "IDs stay good across small chunks and segments, at any level");

    ok(round_trips(3000, 2, 200, defaults, 1, &segments),
       "input that arrives a byte at a time reads the same");
    return done_testing();
}
