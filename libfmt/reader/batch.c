/* A batch's lanes, and the fields that a row has from its lane. */
#include "reader/batch.h"

uint32_t *batch_id_column(id_array *column, const struct batch_source *source)
{
    if (array_reserve(column, source->rows))
        return column->items;
    fail_memory(&source->decoder->failure);
    return NULL;
}

static bool read_lane_column(struct batch_reader *batch, const struct batch_source *source,
                             uint32_t id)
{
    struct column_decoder *decoder = source->decoder;
    if (!columns_numbers(decoder, id, batch->lanes.count, &batch->numbers))
        return false;
    uint64_t above = 0;
    for (size_t at = 0; at < batch->lanes.count; at++) {
        uint64_t *number = &batch->numbers.items[at];
        if (id == COLUMN_LANE_THREAD)
            above = *number = above + unzigzag(*number);
        if (*number > UINT32_MAX ||
            (id == COLUMN_LANE_EVENT && *number >= source->run->event_count))
            return malformed(decoder, "a lane's field is out of range");
    }
    return true;
}

static bool read_lanes(struct batch_reader *batch, const struct batch_source *source)
{
    struct lane_state *lanes = batch->lanes.items;
    size_t count = batch->lanes.count;
    if (!read_lane_column(batch, source, COLUMN_LANE_EVENT))
        return false;
    for (size_t at = 0; at < count; at++)
        lanes[at].event = (uint32_t)batch->numbers.items[at];

    if (!read_lane_column(batch, source, COLUMN_LANE_MISSING))
        return false;
    for (size_t at = 0; at < count; at++)
        lanes[at].known =
            source->run->events[lanes[at].event]->fields & ~(uint32_t)batch->numbers.items[at];

    if (!read_lane_column(batch, source, COLUMN_LANE_THREAD))
        return false;
    for (struct lane_state *lane = lanes; lane < lanes + count; lane++) {
        if (lane->known & TALLY_FIELD_THREAD)
            lane->thread_in_file = (uint32_t)batch->numbers.items[lane - lanes];
        if (source->wanted & TALLY_FIELD_THREAD &&
            !dictionaries_resolve(source->held, DICT_THREADS, lane->thread_in_file, &lane->thread,
                                  source->decoder))
            return false;
        if (lane->thread == ID_LOST)
            lane->thread = source->held->lost_thread;
    }

    if (!read_lane_column(batch, source, COLUMN_LANE_CPU))
        return false;
    for (size_t at = 0; at < count; at++)
        lanes[at].cpu = lanes[at].known & TALLY_FIELD_CPU ? (uint32_t)batch->numbers.items[at] : 0;
    return true;
}

static bool read_row_lanes(struct batch_reader *batch, const struct batch_source *source)
{
    uint32_t *lane_of = batch_id_column(&batch->lane, source);
    if (!lane_of)
        return false;
    if (batch->lanes.count == 1) {
        memset(lane_of, 0, source->rows * sizeof *lane_of);
        batch->lanes.items[0].rows = (uint32_t)source->rows;
        return true;
    }
    if (!columns_numbers(source->decoder, COLUMN_LANE, source->rows, &batch->numbers))
        return false;
    uint64_t next_new = 0;
    for (size_t row = 0; row < source->rows; row++) {
        uint64_t lane = reference_decode(&next_new, batch->numbers.items[row]);
        if (lane >= batch->lanes.count)
            return malformed(source->decoder, "a sample is in a lane that is not defined");
        lane_of[row] = (uint32_t)lane;
        batch->lanes.items[lane].rows++;
    }
    return true;
}

static bool check_sample_counts(struct batch_reader *batch, const struct batch_source *source)
{
    uint32_t rows[TALLY_MAX_EVENTS];
    memset(rows, 0, source->run->event_count * sizeof *rows);
    for (size_t at = 0; at < batch->lanes.count; at++)
        rows[batch->lanes.items[at].event] += batch->lanes.items[at].rows;
    for (size_t event = 0; event < source->run->event_count; event++)
        if (rows[event] != source->here[event].samples)
            return malformed(source->decoder, "its samples do not match its sums");
    return true;
}

static uint32_t lane_member(const struct lane_state *lane, size_t member)
{
    uint32_t value;
    memcpy(&value, (const char *)lane + member, sizeof value);
    return value;
}

/* Gives each row the value that its lane has at `member`, an offset in struct lane_state. */
static const uint32_t *spread(struct batch_reader *batch, const struct batch_source *source,
                              size_t member, uint32_t mask, id_array *column)
{
    uint32_t *values = batch_id_column(column, source);
    if (!values)
        return NULL;
    const struct lane_state *lanes = batch->lanes.items;
    size_t alike = 1;
    while (alike < batch->lanes.count &&
           lane_member(&lanes[alike], member) == lane_member(lanes, member))
        alike++;
    if (alike == batch->lanes.count) {
        values[0] = lane_member(lanes, member) & mask;
        repeat_first(values, source->rows, sizeof *values);
        return values;
    }
    const uint32_t *lane_of = batch->lane.items;
    for (size_t row = 0, rows = source->rows; row < rows; row++)
        values[row] = lane_member(&lanes[lane_of[row]], member) & mask;
    return values;
}

#define SPREAD(member, mask) \
    (samples->member = \
         spread(batch, source, offsetof(struct lane_state, member), mask, &batch->member))

bool batch_read(struct batch_reader *batch, const struct batch_source *source)
{
    struct column_decoder *decoder = source->decoder;
    struct cursor header;
    if (!columns_bytes(decoder, COLUMN_BATCH, MAX_RECORD, &header))
        return false;
    uint64_t lanes = cursor_varint(&header);
    uint64_t first_new_site = cursor_varint(&header);
    uint64_t time_mode = cursor_varint(&header);
    if (header.failed || !lanes || lanes > source->rows)
        return malformed(decoder, "the header of its samples is unreadable");
    if (time_mode >= TIME_MODE_COUNT)
        return fail_with(&decoder->failure, TALLY_UNSUPPORTED,
                         "its sample times need a newer release of tally");
    batch->lanes.count = 0;
    if (!array_resize(&batch->lanes, (size_t)lanes))
        return fail_memory(&decoder->failure);
    if (!read_lanes(batch, source) || !read_row_lanes(batch, source) ||
        !check_sample_counts(batch, source))
        return false;

    struct tally_samples *samples = &batch->samples;
    *samples = (struct tally_samples){.count = source->rows};
    return SPREAD(event, UINT32_MAX) && SPREAD(known, source->wanted) &&
           (!(source->wanted & TALLY_FIELD_THREAD) || SPREAD(thread, UINT32_MAX)) &&
           (!(source->wanted & TALLY_FIELD_CPU) || SPREAD(cpu, UINT32_MAX)) &&
           batch_read_values(batch, source, first_new_site, (enum time_mode)time_mode);
}

void batch_reader_free(struct batch_reader *batch)
{
    id_array *ids[] = {&batch->lane,   &batch->event, &batch->known,
                       &batch->thread, &batch->cpu,   &batch->stack};
    for (size_t at = 0; at < COUNT_OF(ids); at++)
        array_free(ids[at]);
    number_array *numbers[] = {&batch->numbers, &batch->steps,   &batch->time,
                               &batch->period,  &batch->address, &batch->data_address,
                               &batch->weight,  &batch->counts};
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        array_free(numbers[at]);
    array_free(&batch->lanes);
    array_free(&batch->count_columns);
}
