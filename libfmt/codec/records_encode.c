#include "codec/format.h"
#include "codec/records.h"

static bool put_string(struct buffer *out, const char *string, struct failure *failure)
{
    if (!check_string(failure, string))
        return false;
    buffer_add(out, or_empty(string), strlen(or_empty(string)) + 1);
    return true;
}

static bool check_array(struct failure *failure, const void *array, size_t count)
{
    return array || !count ||
           fail_with(failure, TALLY_MISUSE, "an array is NULL but its count is not 0");
}

static bool put_pairs(struct buffer *out, const struct tally_pair *pairs, size_t count,
                      struct failure *failure)
{
    if (!check_array(failure, pairs, count))
        return false;
    buffer_add_varint(out, count);
    for (size_t at = 0; at < count; at++)
        if (!put_string(out, pairs[at].key, failure) || !put_string(out, pairs[at].value, failure))
            return false;
    return true;
}

/* A record inside another has its length before it, so that it too can grow at its tail. */
static void put_nested(struct buffer *out, struct buffer *record)
{
    buffer_add_varint(out, record->size);
    buffer_add(out, record->bytes, record->size);
    out->failed |= record->failed;
    buffer_free(record);
}

static bool put_attr(struct buffer *out, const struct tally_attr *attr, struct failure *failure)
{
    struct buffer record = {0};
    if (attr) {
        if (!check_struct(failure, attr, sizeof *attr, "tally_attr"))
            return false;
#define PUT(member) buffer_add_varint(&record, attr->member);
        ATTR_FIELDS(PUT)
#undef PUT
    }
    put_nested(out, &record);
    return true;
}

static bool put_event(struct buffer *out, const struct tally_event *event, struct failure *failure)
{
    if (!check_struct(failure, event, sizeof *event, "tally_event"))
        return false;
    if (event->fields & ~(uint32_t)TALLY_FIELD_ALL)
        return fail_with(failure, TALLY_MISUSE,
                         "an event has a field that this release cannot store");
    double scale = event->scale == 0 ? 1 : event->scale;
    if (!scale_is_valid(scale))
        return fail_with(failure, TALLY_MISUSE,
                         "an event's scale is not a positive, finite number");
    uint64_t scale_bits;
    memcpy(&scale_bits, &scale, sizeof scale_bits);

    struct buffer record = {0};
    buffer_add_varint(&record, event->flags);
    buffer_add_varint(&record, event->fields);
    buffer_add_fixed(&record, scale_bits, sizeof scale_bits);
    bool valid =
        put_string(&record, event->name, failure) && put_string(&record, event->unit, failure) &&
        put_string(&record, event->pmu, failure) && put_attr(&record, event->requested, failure) &&
        put_attr(&record, event->granted, failure) &&
        put_pairs(&record, event->facts, event->fact_count, failure);
    put_nested(out, &record);
    return valid;
}

static bool check_size(const struct buffer *out, const char *what, struct failure *failure)
{
    if (out->failed)
        return fail_memory(failure);
    return out->size <= MAX_RECORD ||
           fail_with(failure, TALLY_OVER_LIMIT, "a run's %s is longer than %d bytes", what,
                     MAX_RECORD);
}

bool description_encode(const struct tally_run *run, struct buffer *out, struct failure *failure)
{
    if (!check_struct(failure, run, sizeof *run, "tally_run") ||
        !check_array(failure, run->command, run->command_count) ||
        !check_array(failure, run->events, run->event_count))
        return false;
    if (run->event_count > TALLY_MAX_EVENTS)
        return fail_with(failure, TALLY_OVER_LIMIT, "a run has more than %d events",
                         TALLY_MAX_EVENTS);

    buffer_add(out, run->id, sizeof run->id);
    buffer_add_varint(out, zigzag((uint64_t)run->started_ns));
    buffer_add_varint(out, run->clock_origin_ns);
    buffer_add_varint(out, run->time_resolution_ns);
    buffer_add_varint(out, run->origin);
    buffer_add_varint(out, run->command_count);
    for (size_t at = 0; at < run->command_count; at++)
        if (!put_string(out, run->command[at], failure))
            return false;
    if (!put_pairs(out, run->labels, run->label_count, failure) ||
        !put_pairs(out, run->facts, run->fact_count, failure))
        return false;
    buffer_add_varint(out, run->event_count);
    for (size_t at = 0; at < run->event_count; at++)
        if (!put_event(out, run->events[at], failure))
            return false;
    return check_size(out, "description", failure);
}

bool outcome_encode(const struct tally_outcome *outcome, struct buffer *out,
                    struct failure *failure)
{
    if (outcome->status > TALLY_RUN_DAMAGED)
        return fail_with(failure, TALLY_MISUSE, "an outcome's status is no enum tally_run_status");
#define CHECK(member, bit) \
    if (outcome->member && !(outcome->known & TALLY_OUTCOME_##bit)) \
        return fail_with(failure, TALLY_MISUSE, \
                         "an outcome sets " #member " without TALLY_OUTCOME_" #bit " in `known`");
    OUTCOME_FIELDS(CHECK)
#undef CHECK
    buffer_add_varint(out, outcome_status(outcome));
    buffer_add_varint(out, outcome->known & OUTCOME_KNOWN_BITS);
#define PUT(member, bit) buffer_add_varint(out, outcome->member);
    OUTCOME_FIELDS(PUT)
#undef PUT
    return put_pairs(out, outcome->facts, outcome->fact_count, failure) &&
           check_size(out, "outcome", failure);
}
