#include "codec/schema.h"
#include "reader/run_state.h"

static bool read_field(struct tally_reading *readings, size_t event_count, int field,
                       number_array *scratch, struct column_decoder *decoder)
{
    const struct reading_field *schema = &reading_fields[field];
    size_t count = 0;
    for (size_t event = 0; event < event_count; event++)
        count += (readings[event].known & schema->needs) != 0;
    if (!columns_numbers(decoder, COLUMN_READINGS + (uint32_t)field, count, scratch))
        return false;
    const uint64_t *stored = scratch->items;
    for (struct tally_reading *reading = readings; reading < readings + event_count; reading++) {
        if (!(reading->known & schema->needs))
            continue;
        uint64_t value = *stored++;
        if (schema->relative_to >= 0)
            value = reading_get(reading, schema->relative_to) + unzigzag(value);
        memcpy((char *)reading + schema->offset, &value, sizeof value);
    }
    return true;
}

bool checkpoint_read(struct checkpoint_store *store, size_t event_count, number_array *scratch,
                     struct column_decoder *decoder)
{
    struct cursor record;
    if (!columns_bytes(decoder, COLUMN_CHECKPOINT, MAX_RECORD, &record))
        return false;
    store->checkpoint.time_ns = (int64_t)unzigzag(cursor_varint(&record));
    store->checkpoint.flags = (uint32_t)cursor_varint(&record);
    store->checkpoint.lost_records = cursor_varint(&record);
    if (record.failed)
        return malformed(decoder, "its checkpoint is cut short");

    struct tally_reading *readings = store->readings;
    if (!columns_numbers(decoder, COLUMN_READING_KNOWN, event_count, scratch))
        return false;
    for (size_t event = 0; event < event_count; event++)
        readings[event] =
            (struct tally_reading){.size = sizeof *readings,
                                   .known = (uint32_t)(scratch->items[event] & READING_KNOWN_BITS)};
    if (!columns_numbers(decoder, COLUMN_READING_FLAGS, event_count, scratch))
        return false;
    for (size_t event = 0; event < event_count; event++)
        readings[event].flags = (uint32_t)scratch->items[event];
    for (int field = 0; field < READING_FIELD_COUNT; field++)
        if (!read_field(readings, event_count, field, scratch, decoder))
            return false;
    return true;
}
