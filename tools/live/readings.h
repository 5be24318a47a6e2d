/* From the values of many descriptors to one reading per event. */
#ifndef LIVE_READINGS_H
#define LIVE_READINGS_H

#include "live/counters.h"

/* A checkpoint in one piece, so that it can travel among the records. */
struct readings {
    uint64_t time; /* on the samples' clock */
    uint64_t lost_records;
    struct tally_reading of_event[];
};

static inline size_t readings_size(const struct plan *plan)
{
    return sizeof(struct readings) + plan->events.count * sizeof(struct tally_reading);
}

/*
 * Sums what counters_read last found into all of `readings` but its time. What only the records
 * can tell (tasks, throttles, losses on an old kernel) is left unknown.
 */
void readings_sum(const struct counters *counters, struct readings *readings);

/* Fills in the readings of the events that are taken from rusage. */
void readings_from_outcome(const struct plan *plan, const struct tally_outcome *outcome,
                           bool is_partial, struct readings *readings);

#endif
