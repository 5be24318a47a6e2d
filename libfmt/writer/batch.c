#include "writer/batch.h"

static bool find_lane(struct batch *batch, const struct lane *lane, uint32_t *number)
{
    uint32_t hash = hash_pair((uint64_t)lane->event << 32 | lane->missing,
                              (uint64_t)lane->thread << 32 | lane->cpu);
    struct hash_probe probe = hash_index_probe(&batch->lane_index, hash);
    while (hash_probe_next(&probe, number))
        if (memcmp(&batch->lanes.items[*number], lane, sizeof *lane) == 0)
            return true;
    *number = (uint32_t)batch->lanes.count;
    return array_push(&batch->lanes, *lane) && hash_index_add(&batch->lane_index, hash, *number);
}

bool batch_add(struct batch *batch, const struct lane *lane, struct batch_row *row,
               const uint64_t *counts, size_t members)
{
    row->first_count = batch->counts.count;
    for (size_t member = 0; member < members; member++)
        if (!array_push(&batch->counts, counts[member]))
            return false;
    return find_lane(batch, lane, &row->lane) && array_push(&batch->rows, *row);
}

static void encode_lanes(struct batch *batch, struct column_encoder *encoder)
{
    const struct lane *lanes = batch->lanes.items;
    size_t count = batch->lanes.count;
    uint64_t *numbers = batch->numbers.items;
    for (size_t at = 0; at < count; at++)
        numbers[at] = lanes[at].event;
    encoder_numbers(encoder, COLUMN_LANE_EVENT, numbers, count);
    for (size_t at = 0; at < count; at++)
        numbers[at] = lanes[at].missing;
    encoder_numbers(encoder, COLUMN_LANE_MISSING, numbers, count);
    for (size_t at = 0; at < count; at++)
        numbers[at] = zigzag((uint64_t)lanes[at].thread - (at ? lanes[at - 1].thread : 0));
    encoder_numbers(encoder, COLUMN_LANE_THREAD, numbers, count);
    for (size_t at = 0; at < count; at++)
        numbers[at] = lanes[at].cpu;
    encoder_numbers(encoder, COLUMN_LANE_CPU, numbers, count);
}

/* The first row is in the first lane, so a batch with one lane needs no column for them. */
static void encode_row_lanes(struct batch *batch, struct column_encoder *encoder)
{
    if (batch->lanes.count == 1)
        return;
    uint64_t next_new = 0;
    for (size_t at = 0; at < batch->rows.count; at++)
        batch->numbers.items[at] = reference_encode(&next_new, batch->rows.items[at].lane);
    encoder_numbers(encoder, COLUMN_LANE, batch->numbers.items, batch->rows.count);
}

static uint64_t row_value(const struct batch_row *row, enum tally_field field)
{
    if (field == TALLY_FIELD_PERIOD)
        return row->period;
    return field == TALLY_FIELD_WEIGHT ? row->weight : row->data_address;
}

/* Stores how each value differs from the last in its lane, which per_lane holds. */
static void encode_changes(struct batch *batch, enum tally_field field, uint32_t column,
                           struct column_encoder *encoder)
{
    size_t count = 0;
    for (size_t at = 0; at < batch->rows.count; at++) {
        const struct batch_row *row = &batch->rows.items[at];
        if (!(batch->lanes.items[row->lane].known & field))
            continue;
        uint64_t *last = &batch->per_lane.items[row->lane];
        batch->numbers.items[count++] = zigzag(row_value(row, field) - *last);
        *last = row_value(row, field);
    }
    encoder_numbers(encoder, column, batch->numbers.items, count);
}

static void clear_lanes(struct batch *batch)
{
    memset(batch->per_lane.items, 0, batch->lanes.count * sizeof *batch->per_lane.items);
}

/* Lanes start from the mean period, so that a fixed period needs no column at all. */
static void encode_periods(struct batch *batch, const struct tally_sum *here,
                           struct column_encoder *encoder)
{
    for (size_t at = 0; at < batch->lanes.count; at++) {
        struct tally_sum sum = here[batch->lanes.items[at].event];
        batch->per_lane.items[at] = sum.sampled / sum.samples;
    }
    encode_changes(batch, TALLY_FIELD_PERIOD, COLUMN_PERIOD, encoder);
}

static void encode_sites_and_addresses(struct batch *batch, struct column_encoder *encoder)
{
    const struct batch_row *rows = batch->rows.items;
    uint64_t *numbers = batch->numbers.items;
    uint64_t next_new = (uint64_t)batch->sites_before + 1;
    size_t count = 0;
    for (size_t at = 0; at < batch->rows.count; at++)
        if (batch->lanes.items[rows[at].lane].known & TALLY_FIELD_STACK)
            numbers[count++] = reference_encode(&next_new, rows[at].site);
    encoder_numbers(encoder, COLUMN_SITE, numbers, count);

    count = 0;
    for (size_t at = 0; at < batch->rows.count; at++)
        if (batch->lanes.items[rows[at].lane].known & TALLY_FIELD_ADDRESS)
            numbers[count++] = zigzag(rows[at].address_error);
    encoder_numbers(encoder, COLUMN_ADDRESS, numbers, count);
}

static void encode_counts(struct batch *batch, size_t leader, size_t member,
                          struct column_encoder *encoder)
{
    clear_lanes(batch);
    size_t count = 0;
    for (size_t at = 0; at < batch->rows.count; at++) {
        const struct batch_row *row = &batch->rows.items[at];
        const struct lane *lane = &batch->lanes.items[row->lane];
        if (lane->event != leader || !(lane->known & TALLY_FIELD_COUNTS))
            continue;
        uint64_t value = batch->counts.items[row->first_count + member];
        batch->numbers.items[count++] = zigzag(value - batch->per_lane.items[row->lane]);
        batch->per_lane.items[row->lane] = value;
    }
    encoder_numbers(encoder, (uint32_t)(COLUMN_COUNTS + leader + 1 + member), batch->numbers.items,
                    count);
}

void batch_encode(struct batch *batch, const struct tally_run *run, const struct tally_sum *here,
                  struct column_encoder *encoder)
{
    size_t rows = batch->rows.count;
    size_t lanes = batch->lanes.count;
    if (!rows)
        return;
    if (!array_reserve(&batch->numbers, rows) || !array_reserve(&batch->per_lane, lanes) ||
        !array_reserve(&batch->clocks, lanes) || !array_reserve(&batch->steps, run->event_count)) {
        encoder->chunk.failed = true;
        return;
    }
    encoder->rows += rows * (1 + all_counted_members(run));

    enum time_mode mode = batch_choose_time_mode(batch, run->event_count);
    const uint64_t header[] = {lanes, (uint64_t)batch->sites_before + 1, mode};
    encoder_record(encoder, COLUMN_BATCH, header, COUNT_OF(header));
    encode_lanes(batch, encoder);
    encoder_numbers(encoder, COLUMN_TIME_STEP, batch->steps.items, run->event_count);
    encode_row_lanes(batch, encoder);
    size_t timed = batch_time_errors(batch, mode, rows);
    encoder_numbers(encoder, COLUMN_TIME, batch->numbers.items, timed);
    encode_periods(batch, here, encoder);
    encode_sites_and_addresses(batch, encoder);
    clear_lanes(batch);
    encode_changes(batch, TALLY_FIELD_DATA_ADDRESS, COLUMN_DATA_ADDRESS, encoder);
    clear_lanes(batch);
    encode_changes(batch, TALLY_FIELD_WEIGHT, COLUMN_WEIGHT, encoder);
    for (size_t leader = 0; leader < run->event_count; leader++)
        for (size_t member = 0, members = tally_run_counted_members(run, leader); member < members;
             member++)
            encode_counts(batch, leader, member, encoder);

    batch->rows.count = batch->lanes.count = batch->counts.count = 0;
    hash_index_free(&batch->lane_index);
}

void batch_free(struct batch *batch)
{
    array_free(&batch->rows);
    array_free(&batch->lanes);
    hash_index_free(&batch->lane_index);
    array_free(&batch->counts);
    array_free(&batch->numbers);
    array_free(&batch->per_lane);
    array_free(&batch->steps);
    array_free(&batch->clocks);
}
