/* Slips that an honest caller makes are refused, and cost nothing but that call. */
#include "base/cursor.h"
#include "codec/chunk_header.h"
#include "codec/schema.h"
#include "lib/tap.h"
#include "lib/transcript.h"
#include "support/memory.h"

static const struct tally_outcome SUCCESS = {sizeof SUCCESS, .known = TALLY_OUTCOME_EXIT};
static const struct tally_sample SAMPLE = {sizeof SAMPLE};

static struct tally_writer *begin(struct buffer *file)
{
    const struct tally_event event = {sizeof event, "event", .flags = TALLY_EVENT_SAMPLED};
    const struct tally_event *events[] = {&event};
    const struct tally_run run = {sizeof run, {1}, .events = events, .event_count = 1};
    struct tally_writer *writer;
    must(!tally_writer_open(&writer, write_to_buffer, file, NULL) &&
         !tally_writer_begin_run(writer, &run));
    return writer;
}

static bool ends_soundly(struct tally_writer *writer, struct buffer *file)
{
    must(!tally_writer_end_run(writer, &SUCCESS));
    tally_writer_close(writer);
    struct reading_result read = read_recording(file->bytes, file->size, 1);
    buffer_free(&read.text);
    buffer_free(file);
    return read.status == TALLY_END && read.runs == 1 && !read.problems;
}

static void test_fields_without_their_bits(void)
{
    struct buffer file = {0};
    struct tally_writer *writer = begin(&file);
    uint64_t offset = tally_writer_offset(writer);
    struct tally_reading reading;
    const struct tally_reading *readings[] = {&reading};
    const struct tally_checkpoint checkpoint = {sizeof checkpoint, .readings = readings};
    int refused = 0;
    for (int field = 0; field < READING_FIELD_COUNT; field++) {
        reading = (struct tally_reading){sizeof reading,
                                         READING_KNOWN_BITS & ~reading_fields[field].needs};
        memset((char *)&reading + reading_fields[field].offset, 1, sizeof(uint64_t));
        refused += tally_writer_checkpoint(writer, &checkpoint) == TALLY_MISUSE;
    }
    is_number(refused, READING_FIELD_COUNT, "no field of a reading is dropped for lack of its bit");

    const struct tally_outcome failed = {sizeof failed, .exit_code = 3};
    is_number(tally_writer_end_run(writer, &failed), TALLY_MISUSE,
              "an exit code without its bit does not pass for success");
    contains(tally_writer_error(writer)->message, "exit_code without TALLY_OUTCOME_EXIT",
             "the message names the field and the bit");
    is_number(tally_writer_offset(writer), offset, "the refused calls wrote nothing");
    ok(ends_soundly(writer, &file), "and the run can still be ended");
}

static void test_impossible_sums(void)
{
    struct buffer file = {0};
    struct tally_writer *writer = begin(&file);
    uint64_t offset = tally_writer_offset(writer);
    must(!tally_writer_sample(writer, &SAMPLE));
    is_number(tally_writer_skip_samples(writer, 0, 0, 1), TALLY_MISUSE,
              "periods cannot be skipped without samples");
    is_number(tally_writer_skip_samples(writer, 0, INT64_MAX, 0), TALLY_OVER_LIMIT,
              "a pending sample counts towards the most that an event may have");
    is_number(tally_writer_offset(writer), offset, "neither refusal wrote the pending sample");
    must(!tally_writer_skip_samples(writer, 0, INT64_MAX - 1, 0));
    is_number(tally_writer_sample(writer, &SAMPLE), TALLY_OVER_LIMIT, "sample 2^63 is refused");
    ok(ends_soundly(writer, &file), "so that the reader finds nothing malformed");
}

static int read_from_cursor(void *cursor, void *bytes, size_t size, size_t *got)
{
    struct cursor *unread = cursor;
    *got = size < unread->left ? size : unread->left;
    memcpy(bytes, cursor_bytes(unread, *got), *got);
    return 0;
}

static void test_damage_is_no_error(void)
{
    uint8_t chunk[CHUNK_HEADER_SIZE];
    const struct chunk_header without_description = {TALLY_FORMAT_VERSION, CHUNK_SEGMENT};
    chunk_header_encode(&without_description, chunk);
    struct cursor unread = cursor_over(chunk, sizeof chunk);
    struct tally_reader *reader;
    must(!tally_reader_open(&reader, read_from_cursor, &unread));
    unsigned problems = 0;
    for (const struct tally_item *item; tally_reader_next(reader, &item) == TALLY_OK;)
        problems += item->kind == TALLY_ITEM_PROBLEM;
    is_number(problems, 1, "a malformed description is a problem");
    is_number(tally_reader_error(reader)->status, TALLY_OK,
              "and is not left as the reader's error");
    tally_reader_close(reader);
}

int main(void)
{
    test_fields_without_their_bits();
    test_impossible_sums();
    test_damage_is_no_error();
    return done_testing();
}
