/* The columns that hold a number for each sample that has the field. */
#include "reader/batch.h"

enum { ANY_EVENT = TALLY_MAX_EVENTS };

static bool lane_has(const struct lane_state *lane, uint32_t field, size_t event)
{
    return lane->known & field && (event == ANY_EVENT || lane->event == event);
}

static size_t rows_with(const struct batch_reader *batch, uint32_t field, size_t event)
{
    size_t count = 0;
    for (size_t at = 0; at < batch->lanes.count; at++)
        if (lane_has(&batch->lanes.items[at], field, event))
            count += batch->lanes.items[at].rows;
    return count;
}

/* The stored numbers, or NULL after filling in the decoder's failure. */
static const uint64_t *read_column(struct batch_reader *batch, const struct batch_source *source,
                                   uint32_t id, uint32_t field, size_t event)
{
    size_t count = rows_with(batch, field, event);
    return columns_numbers(source->decoder, id, count, &batch->numbers) ? batch->numbers.items
                                                                        : NULL;
}

static uint64_t *value_column(number_array *column, size_t size, const struct batch_source *source)
{
    if (array_reserve(column, size + 1))
        return column->items;
    fail_memory(&source->decoder->failure);
    return NULL;
}

static bool read_times(struct batch_reader *batch, const struct batch_source *source,
                       enum time_mode mode)
{
    uint64_t *times = value_column(&batch->time, source->rows, source);
    if (!times || !columns_numbers(source->decoder, COLUMN_TIME_STEP, source->run->event_count,
                                   &batch->steps))
        return false;
    const uint64_t *errors = read_column(batch, source, COLUMN_TIME, TALLY_FIELD_TIME, ANY_EVENT);
    if (!errors)
        return false;
    uint64_t unit = source->run->time_resolution_ns ? source->run->time_resolution_ns : 1;
    struct time_model model = {mode};
    for (size_t row = 0, rows = source->rows; row < rows; row++) {
        struct lane_state *lane = &batch->lanes.items[batch->lane.items[row]];
        uint64_t time = 0;
        if (lane->known & TALLY_FIELD_TIME) {
            uint64_t step = batch->steps.items[lane->event];
            time = time_predict(&model, &lane->clock, step) + unzigzag(*errors++);
            time_observe(&model, &lane->clock, time);
        }
        times[row] = time * unit;
    }
    batch->samples.time_ns = (const int64_t *)times;
    return true;
}

/* A column of differences from the last value in the lane. `values` may be NULL after a failure. */
static const uint64_t *read_changes(struct batch_reader *batch, const struct batch_source *source,
                                    uint32_t id, uint32_t field, size_t event, uint64_t *values)
{
    const uint64_t *changes = values ? read_column(batch, source, id, field, event) : NULL;
    if (!changes)
        return NULL;
    struct lane_state *lanes = batch->lanes.items;
    for (size_t at = 0; at < batch->lanes.count; at++) {
        struct tally_sum sum = source->here[lanes[at].event];
        lanes[at].last = id == COLUMN_PERIOD && sum.samples ? sum.sampled / sum.samples : 0;
    }
    const uint32_t *lane_of = batch->lane.items;
    for (size_t row = 0, rows = source->rows; row < rows; row++) {
        struct lane_state *lane = &lanes[lane_of[row]];
        values[row] = lane_has(lane, field, event) ? lane->last += unzigzag(*changes++) : 0;
    }
    return values;
}

static const uint64_t *read_field(struct batch_reader *batch, const struct batch_source *source,
                                  uint32_t id, uint32_t field, number_array *column)
{
    return read_changes(batch, source, id, field, ANY_EVENT,
                        value_column(column, source->rows, source));
}

/* The commonest chunk has one event, whose period does not change. */
static bool has_one_period(const struct batch_reader *batch, const struct batch_source *source)
{
    uint32_t event = batch->lanes.items[0].event;
    return source->rows && !columns_have(source->decoder, COLUMN_PERIOD) &&
           rows_with(batch, TALLY_FIELD_PERIOD, event) == source->rows &&
           source->here[event].sampled % source->rows == 0;
}

static bool read_periods(struct batch_reader *batch, const struct batch_source *source)
{
    if (has_one_period(batch, source)) {
        uint64_t *same = value_column(&batch->period, source->rows, source);
        if (!same)
            return false;
        same[0] = source->here[batch->lanes.items[0].event].sampled / source->rows;
        repeat_first(same, source->rows, sizeof *same);
        batch->samples.period = same;
        return true;
    }
    const uint64_t *periods =
        read_field(batch, source, COLUMN_PERIOD, TALLY_FIELD_PERIOD, &batch->period);
    if (!periods)
        return false;
    uint64_t sums[TALLY_MAX_EVENTS];
    memset(sums, 0, source->run->event_count * sizeof *sums);
    for (size_t row = 0; row < source->rows; row++)
        sums[batch->event.items[row]] += periods[row];
    for (size_t event = 0; event < source->run->event_count; event++)
        if (sums[event] != source->here[event].sampled)
            return malformed(source->decoder, "its periods do not match its sums");
    batch->samples.period = periods;
    return true;
}

static bool read_stacks(struct batch_reader *batch, const struct batch_source *source,
                        uint64_t next_new)
{
    uint32_t *stacks = batch_id_column(&batch->stack, source);
    const uint64_t *codes =
        stacks ? read_column(batch, source, COLUMN_SITE, TALLY_FIELD_STACK, ANY_EVENT) : NULL;
    if (!codes)
        return false;
    const struct dictionaries *held = source->held;
    const uint32_t *sites = held->sites.items;
    uint64_t untranslated = held->ids[DICT_SITES].same_up_to;
    bool in_all = rows_with(batch, TALLY_FIELD_STACK, ANY_EVENT) == source->rows;
    for (size_t row = 0, rows = source->rows; row < rows; row++) {
        bool has = in_all || batch->lanes.items[batch->lane.items[row]].known & TALLY_FIELD_STACK;
        uint64_t in_file = has ? reference_decode(&next_new, *codes++) : 0;
        uint32_t site;
        if (in_file - 1 < untranslated)
            stacks[row] = sites[in_file - 1];
        else if (dictionaries_resolve(held, DICT_SITES, in_file, &site, source->decoder))
            stacks[row] = site == ID_LOST ? held->lost_stack : site ? sites[site - 1] : 0;
        else
            return false;
    }
    batch->samples.stack = source->wanted & TALLY_FIELD_STACK ? stacks : NULL;
    return true;
}

/* False if the leaf or its mapping is lost. */
static bool expect_address(const struct dictionaries *held, struct lane_state *lane, uint32_t stack,
                           uint64_t *address)
{
    *address = 0;
    if (!stack)
        return true;
    uint32_t location = held->stacks.items[stack - 1].location;
    const struct tally_location *leaf = &held->locations.items[location - 1];
    if (location == held->lost_location)
        return false;
    if (leaf->module && leaf->module != lane->mapped_module) {
        const uint32_t key[] = {lane->thread_in_file, leaf->module};
        uint32_t number;
        if (!interner_find(&held->mappings, key, sizeof key, &number))
            return false;
        lane->mapped_module = leaf->module;
        lane->bias = held->biases.items[number];
    }
    *address = leaf->offset + (leaf->module ? lane->bias : 0);
    return true;
}

static bool read_addresses(struct batch_reader *batch, const struct batch_source *source)
{
    uint64_t *addresses = value_column(&batch->address, source->rows, source);
    const uint64_t *errors =
        addresses ? read_column(batch, source, COLUMN_ADDRESS, TALLY_FIELD_ADDRESS, ANY_EVENT)
                  : NULL;
    if (!errors)
        return false;
    for (size_t row = 0; row < source->rows; row++) {
        struct lane_state *lane = &batch->lanes.items[batch->lane.items[row]];
        addresses[row] = 0;
        if (!(lane->known & TALLY_FIELD_ADDRESS))
            continue;
        uint64_t error = unzigzag(*errors++);
        if (expect_address(source->held, lane, batch->stack.items[row], &addresses[row]))
            addresses[row] += error;
        else if (source->held->has_gap)
            batch->known.items[row] &= ~(uint32_t)TALLY_FIELD_ADDRESS;
        else
            return malformed(source->decoder, "a sample's mapping is not defined");
    }
    batch->samples.address = addresses;
    return true;
}

static bool read_counts(struct batch_reader *batch, const struct batch_source *source)
{
    const struct tally_run *run = source->run;
    uint64_t *values =
        value_column(&batch->counts, source->rows * all_counted_members(run), source);
    batch->count_columns.count = 0;
    if (!values || !array_resize(&batch->count_columns, run->event_count))
        return fail_memory(&source->decoder->failure);
    for (size_t leader = 0; leader < run->event_count; leader++) {
        size_t last = leader + tally_run_counted_members(run, leader);
        for (size_t member = leader + 1; member <= last; member++, values += source->rows) {
            batch->count_columns.items[member] = values;
            if (!read_changes(batch, source, COLUMN_COUNTS + (uint32_t)member, TALLY_FIELD_COUNTS,
                              leader, values))
                return false;
        }
    }
    batch->samples.counts = batch->count_columns.items;
    return true;
}

bool batch_read_values(struct batch_reader *batch, const struct batch_source *source,
                       uint64_t first_new_site, enum time_mode time_mode)
{
    uint32_t wanted = source->wanted;
    if ((wanted & TALLY_FIELD_TIME && !read_times(batch, source, time_mode)) ||
        (wanted & TALLY_FIELD_PERIOD && !read_periods(batch, source)) ||
        (wanted & (TALLY_FIELD_STACK | TALLY_FIELD_ADDRESS) &&
         !read_stacks(batch, source, first_new_site)) ||
        (wanted & TALLY_FIELD_ADDRESS && !read_addresses(batch, source)))
        return false;
    struct tally_samples *samples = &batch->samples;
    if (wanted & TALLY_FIELD_DATA_ADDRESS) {
        samples->data_address = read_field(batch, source, COLUMN_DATA_ADDRESS,
                                           TALLY_FIELD_DATA_ADDRESS, &batch->data_address);
        if (!samples->data_address)
            return false;
    }
    if (wanted & TALLY_FIELD_WEIGHT) {
        samples->weight =
            read_field(batch, source, COLUMN_WEIGHT, TALLY_FIELD_WEIGHT, &batch->weight);
        if (!samples->weight)
            return false;
    }
    return !(wanted & TALLY_FIELD_COUNTS) || read_counts(batch, source);
}
