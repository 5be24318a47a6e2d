/* Readings are cumulative, so dropping one joins two intervals and loses no count. */
#include "cmd/html/timeline.h"

#include "analysis/ledger.h"
#include "support/memory.h"

#define MOST_TIMES 128

static void keep_every_second(struct timeline *timeline)
{
    size_t events = timeline->event_count;
    struct tally_reading *readings = timeline->readings.items;
    timeline->times.count /= 2;
    for (size_t i = 0; i < timeline->times.count; i++) {
        timeline->times.items[i] = timeline->times.items[2 * i + 1];
        for (size_t event = 0; event < events; event++)
            readings[i * events + event] = readings[(2 * i + 1) * events + event];
    }
    timeline->halvings++;
}

void timeline_add(struct timeline *timeline, const struct tally_checkpoint *checkpoint)
{
    if (timeline->seen >> timeline->halvings == MOST_TIMES)
        keep_every_second(timeline);
    size_t slot = (size_t)(timeline->seen++ >> timeline->halvings);
    must(array_resize(&timeline->times, slot + 1));
    must(array_resize(&timeline->readings, (slot + 1) * timeline->event_count));
    timeline->times.items[slot] = checkpoint->time_ns;
    for (size_t event = 0; event < timeline->event_count; event++)
        timeline->readings.items[slot * timeline->event_count + event] =
            *checkpoint->readings[event];
}

static void write_column(struct json *json, const char *key, const struct amount *amounts,
                         size_t count, double scale)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        if (amounts[i].known)
            json_double(json, NULL, amount_scaled(amounts[i], scale));
        else
            json_null(json, NULL);
    }
    json_end_array(json);
}

void timeline_write_event(struct json *json, const struct timeline *timeline,
                          const struct tally_run *run, size_t event)
{
    struct amount counts[MOST_TIMES] = {{0}}, lost[MOST_TIMES] = {{0}},
                  throttles[MOST_TIMES] = {{0}};
    size_t count = timeline->times.count;
    bool is_estimate = false, is_lower_bound = false, has_trouble = false;
    const struct tally_reading *earlier = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct tally_reading *later =
            &timeline->readings.items[i * timeline->event_count + event];
        struct ledger_interval interval = ledger_between(run, event, earlier, later);
        counts[i] = interval.count;
        lost[i] = interval.lost_samples;
        throttles[i] = interval.throttles;
        is_estimate |= interval.count_is == TOTAL_ESTIMATED;
        is_lower_bound |= interval.count_is == TOTAL_AT_LEAST;
        has_trouble |= lost[i].value || throttles[i].value;
        earlier = later;
    }
    json_string(json, "caveat", is_lower_bound ? "lower bound" : is_estimate ? "estimated" : "");
    write_column(json, "counts", counts, count, run->events[event]->scale);
    write_column(json, "lost", lost, has_trouble ? count : 0, 1);
    write_column(json, "throttles", throttles, has_trouble ? count : 0, 1);
}

void timeline_free(struct timeline *timeline)
{
    array_free(&timeline->times);
    array_free(&timeline->readings);
}
