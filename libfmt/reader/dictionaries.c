/* Reads a chunk's dictionary columns; reader/entries.c builds each entry. */
#include "reader/dictionaries.h"

#include "reader/entries.h"

static bool read_extents(const struct dictionaries *held, struct column_decoder *decoder,
                         struct extent extents[DICT_COUNT])
{
    struct cursor record;
    if (!columns_bytes(decoder, COLUMN_EXTENTS, MAX_RECORD, &record))
        return false;
    for (enum dictionary which = 0; which < DICT_COUNT; which++) {
        uint64_t first = cursor_varint(&record);
        uint64_t count = cursor_varint(&record);
        uint64_t expected = (uint64_t)held->highest_in_file[which] + 1;
        if (record.failed || first < expected || (first > expected && !held->has_gap))
            return malformed(decoder, "its entries do not follow those before");
        if (count > MAX_ROWS)
            return over_limit(decoder, "entries of a dictionary in a chunk", MAX_ROWS);
        if (first - 1 > MAX_ENTRIES - count)
            return over_limit(decoder, "entries of a dictionary in a segment", MAX_ENTRIES);
        if (!columns_claim_rows(decoder, count))
            return false;
        extents[which] = (struct extent){(uint32_t)first, (uint32_t)count};
    }
    return true;
}

static bool read_strings(struct dictionaries *held, enum dictionary which, struct extent extent,
                         struct column_decoder *decoder)
{
    struct cursor bytes;
    if (!columns_bytes(decoder, dictionary_schemas[which].first_column, MAX_PAYLOAD, &bytes))
        return false;
    held->text_bytes += bytes.left;
    if (held->text_bytes > MAX_TEXT_BYTES)
        return over_limit(decoder, "bytes of text in a segment", MAX_TEXT_BYTES);
    const char *copy = bytes.left ? arena_copy(&held->text, bytes.at, bytes.left) : "";
    if (!copy)
        return fail_memory(&decoder->failure);

    bytes = cursor_over(copy, bytes.left);
    for (uint32_t row = 0; row < extent.count; row++) {
        const char *string = cursor_string(&bytes);
        if (bytes.failed)
            break;
        if (strlen(string) > TALLY_MAX_STRING)
            return over_limit(decoder, "bytes in a string", TALLY_MAX_STRING);
        if (!array_push(&held->strings[which], string) ||
            !id_map_add(&held->ids[which], extent.first + row,
                        (uint32_t)held->strings[which].count))
            return fail_memory(&decoder->failure);
    }
    return (!bytes.failed && !bytes.left) ||
           malformed(decoder, "a column holds the wrong number of strings");
}

static bool read_entries(struct dictionaries *held, enum dictionary which,
                         const struct extent extents[DICT_COUNT], struct column_decoder *decoder)
{
    const struct dictionary_schema *schema = &dictionary_schemas[which];
    struct extent extent = extents[which];
    for (unsigned field = 0; field < schema->field_count; field++) {
        if (!columns_numbers(decoder, schema->first_column + field, extent.count,
                             &held->fields[field]))
            return false;
        field_decode(extents, which, field, held->fields[field].items);
    }
    for (uint32_t row = 0; row < extent.count; row++) {
        uint64_t fields[MOST_FIELDS] = {0};
        for (unsigned field = 0; field < schema->field_count; field++)
            fields[field] = held->fields[field].items[row];
        if (!entry_add(held, which, extent.first + row, fields, decoder))
            return false;
    }
    return true;
}

bool dictionaries_read(struct dictionaries *held, struct column_decoder *decoder)
{
    if (!columns_have(decoder, COLUMN_EXTENTS))
        return true;
    struct extent extents[DICT_COUNT] = {0};
    if (!read_extents(held, decoder, extents))
        return false;
    for (enum dictionary which = 0; which < DICT_COUNT; which++)
        held->highest_in_file[which] = extents[which].first - 1 + extents[which].count;
    for (enum dictionary which = 0; which < DICT_COUNT; which++) {
        bool read = (int)which < STRING_DICTIONARIES
                        ? read_strings(held, which, extents[which], decoder)
                        : read_entries(held, which, extents, decoder);
        if (!read)
            return false;
    }
    return true;
}

bool dictionaries_note_gap(struct dictionaries *held, struct column_decoder *decoder)
{
    if (held->has_gap)
        return true;
    held->has_gap = true;
    held->lost_location = (uint32_t)held->locations.count + 1;
    held->lost_stack = (uint32_t)held->stacks.count + 1;
    held->lost_thread = (uint32_t)held->threads.count + 1;
    const struct tally_location location = {
        .size = sizeof location, .function = "", .file = "", .flags = TALLY_LOCATION_DAMAGED};
    const struct tally_stack stack = {.location = held->lost_location, .depth = 1};
    const struct tally_thread thread = {
        .size = sizeof thread, .comm = "", .pid = -1, .tid = -1, .flags = TALLY_THREAD_DAMAGED};
    return (array_push(&held->locations, location) && array_push(&held->stacks, stack) &&
            array_push(&held->threads, thread)) ||
           fail_memory(&decoder->failure);
}

void dictionaries_free(struct dictionaries *held)
{
    for (unsigned which = 0; which < STRING_DICTIONARIES; which++)
        array_free(&held->strings[which]);
    array_free(&held->modules);
    array_free(&held->symbols);
    array_free(&held->locations);
    array_free(&held->stacks);
    array_free(&held->sites);
    array_free(&held->threads);
    interner_free(&held->mappings);
    array_free(&held->biases);
    for (unsigned which = 0; which < DICT_COUNT; which++)
        array_free(&held->ids[which].ranges);
    arena_free(&held->text);
    for (unsigned field = 0; field < MOST_FIELDS; field++)
        array_free(&held->fields[field]);
    *held = (struct dictionaries){0};
}
