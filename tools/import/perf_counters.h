/*
 * The counter values in a perf.data file, summed for each event. An event has a counter for each
 * CPU or thread, and each value is that counter's since the start.
 */
#ifndef IMPORT_PERF_COUNTERS_H
#define IMPORT_PERF_COUNTERS_H

#include "import/perf_records.h"

struct counter_state {
    uint64_t value;
    uint64_t enabled_ns;
    uint64_t running_ns;
};

struct counter_sum {
    struct counter_state state;
    bool from_samples;
    bool from_stat;
};

/* Set `file` and zero the rest. */
struct perf_counters {
    const struct perf_file *file;
    struct interner keys;
    ARRAY(struct counter_state) latest;
    ARRAY(struct counter_sum) sums;
    bool is_full; /* there were more counters than it may hold, so the sums are too small */
};

void perf_counters_free(struct perf_counters *counters);

/* Takes the values that a sample of `event` carries. */
void perf_counters_take_sample(struct perf_counters *counters, uint32_t event,
                               const struct abi_record *sample);

/* Takes what follows the header of a STAT record. */
void perf_counters_take_stat(struct perf_counters *counters, struct cursor body);

/* Sets what the values so far say of the event, if there were any. */
void perf_counters_fill_reading(const struct perf_counters *counters, uint32_t event,
                                struct tally_reading *reading);

#endif
