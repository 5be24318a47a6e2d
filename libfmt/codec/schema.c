#include "codec/schema.h"

#include <string.h>

#define AS_IS \
    { \
        TRANSFORM_NONE \
    }
#define DELTA \
    { \
        TRANSFORM_DELTA \
    }
#define REFERS_TO(dictionary) \
    { \
        TRANSFORM_REFERENCE, dictionary \
    }

const struct dictionary_schema dictionary_schemas[DICT_COUNT] = {
    [DICT_NAMES] = {COLUMN_NAMES},
    [DICT_TEXTS] = {COLUMN_TEXTS},
    [DICT_MODULES] = {COLUMN_MODULES,
                      5,
                      {REFERS_TO(DICT_TEXTS), REFERS_TO(DICT_TEXTS), AS_IS, AS_IS, AS_IS}},
    [DICT_SYMBOLS] = {COLUMN_SYMBOLS,
                      5,
                      {REFERS_TO(DICT_MODULES), REFERS_TO(DICT_NAMES), REFERS_TO(DICT_TEXTS), AS_IS,
                       AS_IS}},
    [DICT_LOCATIONS] = {COLUMN_LOCATIONS, 4, {REFERS_TO(DICT_SYMBOLS), AS_IS, AS_IS, AS_IS}},
    [DICT_STACKS] = {COLUMN_STACKS, 2, {{TRANSFORM_PARENT}, REFERS_TO(DICT_LOCATIONS)}},
    [DICT_SITES] = {COLUMN_SITES, 1, {DELTA}},
    [DICT_THREADS] = {COLUMN_THREADS, 4, {REFERS_TO(DICT_TEXTS), DELTA, DELTA, AS_IS}},
    [DICT_MAPPINGS] = {COLUMN_MAPPINGS, 3, {DELTA, AS_IS, AS_IS}},
};

void field_encode(const struct extent extents[DICT_COUNT], enum dictionary dictionary,
                  unsigned field, uint64_t *values)
{
    struct field_schema schema = dictionary_schemas[dictionary].fields[field];
    struct extent own = extents[dictionary];
    uint64_t next_new = extents[schema.target].first;
    uint64_t above = 0;
    for (uint32_t row = 0; row < own.count; row++) {
        uint64_t value = values[row];
        if (schema.transform == TRANSFORM_DELTA)
            values[row] = zigzag(value - above);
        else if (schema.transform == TRANSFORM_REFERENCE)
            values[row] = reference_encode(&next_new, value);
        else if (schema.transform == TRANSFORM_PARENT)
            values[row] = value && value == own.first + row - 1 ? 0 : value + 1;
        above = value;
    }
}

void field_decode(const struct extent extents[DICT_COUNT], enum dictionary dictionary,
                  unsigned field, uint64_t *values)
{
    struct field_schema schema = dictionary_schemas[dictionary].fields[field];
    struct extent own = extents[dictionary];
    uint64_t next_new = extents[schema.target].first;
    uint64_t above = 0;
    for (uint32_t row = 0; row < own.count; row++) {
        uint64_t code = values[row];
        if (schema.transform == TRANSFORM_DELTA)
            values[row] = above + unzigzag(code);
        else if (schema.transform == TRANSFORM_REFERENCE)
            values[row] = reference_decode(&next_new, code);
        else if (schema.transform == TRANSFORM_PARENT)
            values[row] = code ? code - 1 : own.first + row - 1;
        above = values[row];
    }
}

#define AT(member) offsetof(struct tally_reading, member)
enum { NOTHING = -1, VALUE = 0, REFERENCE = 1, RUNNING = 2 };

const struct reading_field reading_fields[READING_FIELD_COUNT] = {
    [VALUE] = {AT(value), TALLY_READING_VALUE, NOTHING},
    [REFERENCE] = {AT(reference_ns), TALLY_READING_REFERENCE, NOTHING},
    [RUNNING] = {AT(running_ns), TALLY_READING_RUNNING, REFERENCE},
    {AT(twin_value), TALLY_READING_TWIN, VALUE},
    {AT(twin_running_ns), TALLY_READING_TWIN, RUNNING},
    {AT(tasks), TALLY_READING_TASKS, NOTHING},
    {AT(cpus), TALLY_READING_CPUS, NOTHING},
    {AT(lost_samples), TALLY_READING_LOST, NOTHING},
    {AT(throttles), TALLY_READING_THROTTLES, NOTHING},
    {AT(dropped_samples), TALLY_READING_DROPPED, NOTHING},
    {AT(dropped_sampled), TALLY_READING_DROPPED, NOTHING},
};

uint64_t reading_get(const struct tally_reading *reading, int field)
{
    uint64_t value = 0;
    if (field != NOTHING && reading->known & reading_fields[field].needs)
        memcpy(&value, (const char *)reading + reading_fields[field].offset, sizeof value);
    return value;
}

size_t all_counted_members(const struct tally_run *run)
{
    size_t members = 0;
    for (size_t event = 0; event < run->event_count; event++)
        members += tally_run_counted_members(run, event);
    return members;
}
