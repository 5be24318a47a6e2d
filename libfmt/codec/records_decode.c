#include "codec/format.h"
#include "codec/records.h"

/* Strings point into the arena's copy of the record. The first fault found is the one reported. */
struct parser {
    struct arena *arena;
    struct failure *failure;
    bool refused; /* for a reason already in `failure` */
};

static void refuse(struct parser *parser, struct cursor *cursor, enum tally_status status,
                   const char *message)
{
    if (!parser->refused && !cursor->failed) {
        fail_with(parser->failure, status, "%s", message);
        parser->refused = true;
    }
    cursor_fail(cursor);
}

static void *allocate(struct parser *parser, struct cursor *cursor, size_t count, size_t size)
{
    void *block = arena_alloc(parser->arena, count, size);
    if (!block)
        refuse(parser, cursor, TALLY_NO_MEMORY, "out of memory");
    return block;
}

static uint32_t get_u32(struct cursor *cursor)
{
    uint64_t value = cursor_varint(cursor);
    if (value > UINT32_MAX)
        cursor_fail(cursor);
    return (uint32_t)value;
}

static const char *get_string(struct parser *parser, struct cursor *cursor)
{
    const char *string = cursor_string(cursor);
    if (strlen(string) > TALLY_MAX_STRING)
        refuse(parser, cursor, TALLY_OVER_LIMIT, "past the format's limit on a string's length");
    return string;
}

/* The length of a list whose items take at least `least` bytes each. */
static size_t get_count(struct cursor *cursor, size_t least)
{
    uint64_t count = cursor_varint(cursor);
    if (count <= cursor->left / least)
        return (size_t)count;
    cursor_fail(cursor);
    return 0;
}

static const struct tally_pair *get_pairs(struct parser *parser, struct cursor *cursor,
                                          size_t *count)
{
    *count = get_count(cursor, 2);
    struct tally_pair *pairs = allocate(parser, cursor, *count, sizeof *pairs);
    for (size_t at = 0; pairs && at < *count; at++) {
        pairs[at].key = get_string(parser, cursor);
        pairs[at].value = get_string(parser, cursor);
    }
    return pairs;
}

static const struct tally_attr *get_attr(struct parser *parser, struct cursor *cursor)
{
    struct cursor record = cursor_slice(cursor, cursor_varint(cursor));
    struct tally_attr *attr = record.left ? allocate(parser, cursor, 1, sizeof *attr) : NULL;
    if (!attr)
        return NULL;
    attr->size = sizeof *attr;
#define GET(member) attr->member = cursor_varint(&record);
    ATTR_FIELDS(GET)
#undef GET
    if (record.failed)
        cursor_fail(cursor);
    return attr;
}

static const struct tally_event *get_event(struct parser *parser, struct cursor *cursor)
{
    struct cursor record = cursor_slice(cursor, cursor_varint(cursor));
    struct tally_event *event = allocate(parser, cursor, 1, sizeof *event);
    if (!event)
        return NULL;
    event->size = sizeof *event;
    event->flags = get_u32(&record);
    event->fields = get_u32(&record) & TALLY_FIELD_ALL;
    uint64_t scale_bits = cursor_u64(&record);
    memcpy(&event->scale, &scale_bits, sizeof event->scale);
    event->name = get_string(parser, &record);
    event->unit = get_string(parser, &record);
    event->pmu = get_string(parser, &record);
    event->requested = get_attr(parser, &record);
    event->granted = get_attr(parser, &record);
    event->facts = get_pairs(parser, &record, &event->fact_count);
    if (record.failed || !scale_is_valid(event->scale))
        cursor_fail(cursor);
    return event;
}

static struct cursor begin(struct parser *parser, struct cursor bytes)
{
    const char *copy = arena_copy(parser->arena, bytes.at, bytes.left);
    struct cursor cursor = cursor_over(copy, copy ? bytes.left : 0);
    if (!copy)
        refuse(parser, &cursor, TALLY_NO_MEMORY, "out of memory");
    return cursor;
}

static bool finish(const struct parser *parser, const struct cursor *cursor, const char *what)
{
    if (cursor->failed && !parser->refused)
        fail_with(parser->failure, TALLY_DAMAGED,
                  "a chunk is malformed: the run's %s is unreadable", what);
    return !cursor->failed;
}

bool description_decode(struct cursor bytes, struct tally_run *run, struct arena *arena,
                        struct failure *failure)
{
    struct parser parser = {arena, failure};
    struct cursor cursor = begin(&parser, bytes);
    *run = (struct tally_run){.size = sizeof *run};
    for (size_t at = 0; at < sizeof run->id; at++)
        run->id[at] = cursor_u8(&cursor);
    run->started_ns = (int64_t)unzigzag(cursor_varint(&cursor));
    run->clock_origin_ns = cursor_varint(&cursor);
    run->time_resolution_ns = cursor_varint(&cursor);
    run->origin = get_u32(&cursor);

    run->command_count = get_count(&cursor, 1);
    const char **command = allocate(&parser, &cursor, run->command_count + 1, sizeof *command);
    for (size_t at = 0; command && at < run->command_count; at++)
        command[at] = get_string(&parser, &cursor);
    run->command = command;
    run->labels = get_pairs(&parser, &cursor, &run->label_count);
    run->facts = get_pairs(&parser, &cursor, &run->fact_count);

    uint64_t event_count = cursor_varint(&cursor);
    if (event_count > TALLY_MAX_EVENTS)
        refuse(&parser, &cursor, TALLY_OVER_LIMIT, "past the format's limit on a run's events");
    else
        run->event_count = (size_t)event_count;
    const struct tally_event **events =
        allocate(&parser, &cursor, run->event_count, sizeof *events);
    for (size_t at = 0; events && !cursor.failed && at < run->event_count; at++)
        events[at] = get_event(&parser, &cursor);
    run->events = events;
    return finish(&parser, &cursor, "description");
}

bool outcome_decode(struct cursor bytes, struct tally_outcome *outcome, struct arena *arena,
                    struct failure *failure)
{
    struct parser parser = {arena, failure};
    struct cursor cursor = begin(&parser, bytes);
    *outcome = (struct tally_outcome){.size = sizeof *outcome};
    outcome->status = get_u32(&cursor);
    outcome->known = get_u32(&cursor) & OUTCOME_KNOWN_BITS;
#define GET(member, bit) \
    outcome->member = sizeof outcome->member == 4 ? get_u32(&cursor) : cursor_varint(&cursor); \
    if (!(outcome->known & TALLY_OUTCOME_##bit)) \
        outcome->member = 0;
    OUTCOME_FIELDS(GET)
#undef GET
    outcome->facts = get_pairs(&parser, &cursor, &outcome->fact_count);
    if (outcome->status > TALLY_RUN_DAMAGED || outcome->status != outcome_status(outcome))
        cursor_fail(&cursor);
    return finish(&parser, &cursor, "outcome");
}
