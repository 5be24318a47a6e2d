/* Chooses how a batch's times are predicted. Any choice reads back the same; this one is small. */
#include "codec/tokens.h"
#include "writer/batch.h"

enum {
    TRIAL_ROWS = 4096,
    MOST_GAPS = 512, /* that a step is worked out from */
    FEWEST_GAPS = 8  /* for a step to save more than it costs */
};

static void restart_clocks(struct batch *batch)
{
    memset(batch->clocks.items, 0, batch->lanes.count * sizeof *batch->clocks.items);
}

size_t batch_time_errors(struct batch *batch, enum time_mode mode, size_t rows)
{
    restart_clocks(batch);
    struct time_model model = {mode};
    size_t count = 0;
    for (size_t at = 0; at < rows; at++) {
        const struct batch_row *row = &batch->rows.items[at];
        const struct lane *lane = &batch->lanes.items[row->lane];
        if (!(lane->known & TALLY_FIELD_TIME))
            continue;
        struct lane_clock *clock = &batch->clocks.items[row->lane];
        uint64_t step = batch->steps.items[lane->event];
        batch->numbers.items[count++] = zigzag(row->time - time_predict(&model, clock, step));
        time_observe(&model, clock, row->time);
    }
    return count;
}

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The mean of the middle half of an event's first gaps, which pauses do not disturb. */
static uint64_t typical_gap(struct batch *batch, enum time_mode mode, size_t event, size_t rows)
{
    restart_clocks(batch);
    uint64_t *gaps = batch->numbers.items;
    size_t count = 0;
    for (size_t at = 0; at < rows && count < MOST_GAPS; at++) {
        const struct batch_row *row = &batch->rows.items[at];
        struct lane_clock *clock = &batch->clocks.items[row->lane];
        if (batch->lanes.items[row->lane].event != event)
            continue;
        if (mode == TIME_AFTER_ROW ? at > 0 : clock->started)
            gaps[count++] = row->time - (mode == TIME_AFTER_ROW ? row[-1].time : clock->last);
        *clock = (struct lane_clock){row->time, true};
    }
    if (count < FEWEST_GAPS)
        return 0;
    qsort(gaps, count, sizeof *gaps, ascending);
    uint64_t sum = 0;
    for (size_t at = 0; at < count / 2; at++)
        sum += gaps[count / 4 + at];
    return (sum + count / 4) / (count / 2);
}

static void set_steps(struct batch *batch, enum time_mode mode, size_t event_count, size_t rows)
{
    bool sampled[TALLY_MAX_EVENTS] = {0};
    for (size_t lane = 0; lane < batch->lanes.count; lane++)
        sampled[batch->lanes.items[lane].event] = true;
    for (size_t event = 0; event < event_count; event++)
        batch->steps.items[event] = sampled[event] ? typical_gap(batch, mode, event, rows) : 0;
}

enum time_mode batch_choose_time_mode(struct batch *batch, size_t event_count)
{
    size_t rows = batch->rows.count < TRIAL_ROWS ? batch->rows.count : TRIAL_ROWS;
    enum time_mode best = TIME_AFTER_ROW;
    uint64_t lowest_cost = UINT64_MAX;
    for (enum time_mode mode = 0; mode < TIME_MODE_COUNT; mode++) {
        set_steps(batch, mode, event_count, rows);
        uint64_t cost = 0;
        for (size_t at = 0, count = batch_time_errors(batch, mode, rows); at < count; at++)
            cost += floor_log2(batch->numbers.items[at] << 1);
        if (cost < lowest_cost) {
            lowest_cost = cost;
            best = mode;
        }
    }
    if (best == TIME_AFTER_ROW)
        set_steps(batch, best, event_count, rows);
    return best;
}
