/* What tally.h promises about misuse, limits, growing structs and choosing fields. */
#include "base/array.h"
#include "base/cursor.h"
#include "lib/tap.h"
#include "lib/transcript.h"
#include "support/memory.h"

struct fixture {
    struct buffer file;
    struct tally_writer *writer;
    uint32_t location;
    uint32_t stack;
};

static const struct tally_event SAMPLED = {sizeof SAMPLED, "sampled", .flags = TALLY_EVENT_SAMPLED,
                                           .fields = TALLY_FIELD_ALL};
static const struct tally_event COUNTED = {sizeof COUNTED, "counted"};
static const struct tally_event *const EVENTS[] = {&SAMPLED, &COUNTED};
static const struct tally_outcome SUCCESS = {sizeof SUCCESS, .known = TALLY_OUTCOME_EXIT};

static void begin(struct fixture *fixture, uint64_t time_resolution_ns)
{
    *fixture = (struct fixture){0};
    struct tally_run run = {sizeof run,
                            {1},
                            .time_resolution_ns = time_resolution_ns,
                            .events = EVENTS,
                            .event_count = COUNT_OF(EVENTS)};
    struct tally_location location = {sizeof location, .function = "work"};
    must(!tally_writer_open(&fixture->writer, write_to_buffer, &fixture->file, NULL) &&
         !tally_writer_begin_run(fixture->writer, &run) &&
         !tally_writer_location(fixture->writer, &location, &fixture->location) &&
         !tally_writer_stack(fixture->writer, 0, fixture->location, &fixture->stack));
}

static enum tally_status add_sample(struct fixture *fixture, uint32_t stack, int64_t time_ns)
{
    struct tally_sample sample = {sizeof sample, .time_ns = time_ns, .stack = stack, .period = 10};
    return tally_writer_sample(fixture->writer, &sample);
}

static void end(struct fixture *fixture)
{
    must(!tally_writer_end_run(fixture->writer, &SUCCESS));
    tally_writer_close(fixture->writer);
}

/* What a reader that wants these fields finds. */
struct findings {
    enum tally_status status;
    uint64_t rows, batches, segments, problems;
    int64_t times[3]; /* of the first rows */
    bool has_times, has_stacks;
    struct tally_sum recorded, readable, last_before;
    uint32_t run_status;
    uint32_t deepest;
};

static int read_from_cursor(void *cursor, void *bytes, size_t size, size_t *got)
{
    struct cursor *unread = cursor;
    *got = size < unread->left ? size : unread->left;
    memcpy(bytes, cursor_bytes(unread, *got), *got);
    return 0;
}

static void note_samples(struct findings *found, const struct tally_reader *reader,
                         const struct tally_samples *samples)
{
    found->batches++;
    found->has_times = samples->time_ns;
    found->has_stacks = samples->stack;
    found->last_before = *samples->before[0];
    for (size_t row = 0; row < samples->count; row++, found->rows++) {
        if (samples->time_ns && found->rows < COUNT_OF(found->times))
            found->times[found->rows] = samples->time_ns[row];
        if (samples->stack &&
            tally_reader_stack(reader, samples->stack[row])->depth > found->deepest)
            found->deepest = tally_reader_stack(reader, samples->stack[row])->depth;
    }
}

static struct findings read_back(const struct fixture *fixture, uint32_t fields)
{
    struct findings found = {0};
    struct cursor unread = cursor_over(fixture->file.bytes, fixture->file.size);
    struct tally_reader *reader;
    must(!tally_reader_open(&reader, read_from_cursor, &unread));
    tally_reader_want(reader, fields);
    const struct tally_item *item;
    while ((found.status = tally_reader_next(reader, &item)) == TALLY_OK) {
        found.segments += item->kind == TALLY_ITEM_SEGMENT_BEGIN;
        found.problems += item->kind == TALLY_ITEM_PROBLEM;
        if (item->kind == TALLY_ITEM_SAMPLES)
            note_samples(&found, reader, item->samples);
        if (item->kind == TALLY_ITEM_RUN_END) {
            found.recorded = *item->summary->recorded[0];
            found.readable = *item->summary->readable[0];
            found.run_status = item->summary->outcome->status;
        }
    }
    tally_reader_close(reader);
    return found;
}

static bool reads_whole(struct fixture *fixture, uint64_t rows)
{
    struct findings found = read_back(fixture, TALLY_FIELD_ALL);
    buffer_free(&fixture->file);
    return found.status == TALLY_END && !found.problems && found.rows == rows &&
           found.run_status == TALLY_RUN_COMPLETE;
}

static void test_misuse(void)
{
    struct fixture fixture;
    begin(&fixture, 0);
    struct tally_writer *writer = fixture.writer;
    uint32_t id;
    is_number(add_sample(&fixture, fixture.stack + 1, 0), TALLY_MISUSE,
              "a stack that the writer never gave out is refused");
    contains(tally_writer_error(writer)->message, "ID of a stack", "with the reason");
    is_number(tally_writer_stack(writer, 0, 0, &id), TALLY_MISUSE, "a stack needs a location");
    struct tally_sample sample = {sizeof sample, .event = 1};
    is_number(tally_writer_sample(writer, &sample), TALLY_MISUSE, "a counted event has no samples");
    is_number(tally_writer_sample(writer, &(struct tally_sample){0}), TALLY_MISUSE,
              "a struct whose size was not set is refused");
    is_number(tally_writer_begin_run(writer, &(struct tally_run){sizeof(struct tally_run)}),
              TALLY_MISUSE, "runs do not nest");

    struct {
        struct tally_sample known;
        uint64_t later;
    } grown = {{sizeof grown, .stack = fixture.stack}, 1};
    is_number(tally_writer_sample(writer, &grown.known), TALLY_MISUSE,
              "a field from a later header is refused if it is used");
    grown.later = 0;
    is_number(tally_writer_sample(writer, &grown.known), TALLY_OK, "and accepted if it is not");

    must(!tally_writer_forget(writer));
    is_number(add_sample(&fixture, fixture.stack, 0), TALLY_MISUSE, "forgotten IDs are refused");
    end(&fixture);
    ok(reads_whole(&fixture, 1), "none of the refused calls left a trace");

    must(!tally_writer_open(&writer, write_to_buffer, &fixture.file, NULL));
    is_number(tally_writer_note(writer, "", ""), TALLY_MISUSE, "nothing is written outside a run");
    tally_writer_close(writer);
}

static void test_limits(void)
{
    struct fixture fixture;
    begin(&fixture, 0);
    struct tally_writer *writer = fixture.writer;
    uint32_t stack = fixture.stack;
    for (int depth = 1; depth < TALLY_MAX_DEPTH; depth++)
        must(!tally_writer_stack(writer, stack, fixture.location, &stack));
    uint32_t id;
    is_number(tally_writer_stack(writer, stack, fixture.location, &id), TALLY_OVER_LIMIT,
              "a stack of 4,097 frames is refused");
    must(!add_sample(&fixture, stack, 0));

    char *name = must_alloc(TALLY_MAX_STRING + 2, 1);
    memset(name, 'n', TALLY_MAX_STRING + 1);
    struct tally_location location = {sizeof location, .function = name};
    is_number(tally_writer_location(writer, &location, &id), TALLY_OVER_LIMIT,
              "a name of 2^20 bytes is refused");
    name[TALLY_MAX_STRING] = 0;
    for (int distinct = 0; distinct < 40; distinct++) {
        name[distinct] = 'x';
        must(!tally_writer_location(writer, &location, &id) &&
             !tally_writer_stack(writer, 0, id, &id) && !add_sample(&fixture, id, 0));
    }
    free(name);
    ok(tally_writer_is_crowded(writer), "40 MiB of names make a writer crowded");

    for (int note = 0; note < TALLY_MAX_NOTES; note++)
        must(!tally_writer_note(writer, "key", "text"));
    is_number(tally_writer_note(writer, "key", "text"), TALLY_OVER_LIMIT, "note 1,025 is refused");
    end(&fixture);
    is_number(read_back(&fixture, TALLY_FIELD_STACK).deepest, TALLY_MAX_DEPTH,
              "a stack of 4,096 frames reads back");
    ok(reads_whole(&fixture, 41), "as do names of more bytes than one segment may hold");
}

static void test_never_forgetting(void)
{
    enum { DISTINCT = 600000 };
    struct fixture fixture;
    begin(&fixture, 0);
    for (uint32_t offset = 0, id; offset < DISTINCT; offset++) {
        struct tally_location location = {sizeof location, offset};
        must(!tally_writer_location(fixture.writer, &location, &id) &&
             !tally_writer_stack(fixture.writer, fixture.stack, id, &id) &&
             !add_sample(&fixture, id, 0));
    }
    end(&fixture);
    ok(reads_whole(&fixture, DISTINCT),
       "more entries than a segment may hold, each costing almost no bytes, make a sound file");
}

static void test_choices(void)
{
    struct fixture fixture;
    begin(&fixture, 1000);
    must(!add_sample(&fixture, fixture.stack, -1) && !add_sample(&fixture, fixture.stack, 1999) &&
         !add_sample(&fixture, fixture.stack, 2000));
    end(&fixture);
    struct findings found = read_back(&fixture, TALLY_FIELD_TIME);
    ok(found.times[0] == -1000 && found.times[1] == 1000 && found.times[2] == 2000,
       "times are rounded down to the run's resolution");
    ok(found.has_times && !found.has_stacks, "a column that is not wanted is NULL");
    found = read_back(&fixture, 0);
    ok(!found.batches && found.readable.samples == 3 && found.readable.sampled == 30,
       "with no field wanted there are no batches, yet the sums are known");
    buffer_free(&fixture.file);
}

static void test_skipping(void)
{
    struct fixture fixture;
    begin(&fixture, 0);
    must(!add_sample(&fixture, fixture.stack, 0) &&
         !tally_writer_skip_samples(fixture.writer, 0, 5, 70) &&
         !add_sample(&fixture, fixture.stack, 0));
    end(&fixture);
    struct findings found = read_back(&fixture, TALLY_FIELD_ALL);
    ok(found.last_before.samples == 6 && found.last_before.sampled == 80,
       "skipped samples count in what came before the next batch");
    ok(found.recorded.samples == 7 && found.readable.samples == 2,
       "they were recorded, but are not readable");
    ok(found.run_status == TALLY_RUN_DAMAGED && !found.problems,
       "the run stays damaged though its bytes are sound");
    buffer_free(&fixture.file);
}

int main(void)
{
    test_misuse();
    test_limits();
    test_never_forgetting();
    test_choices();
    test_skipping();
    return done_testing();
}
