/* A plan's open descriptors, for one run. One thread at a time may use them. */
#ifndef LIVE_COUNTERS_H
#define LIVE_COUNTERS_H

#include "live/plan.h"

/*
 * Counters are kept, read and stopped in this order, and started in the reverse. None of that is
 * atomic, but so a sampler never seems to have run for less time than its reference, or to have
 * counted more than its twin.
 */
enum counter_role {
    ROLE_SIDE_BAND, /* a dummy per CPU: its records, and its running time as the reference */
    ROLE_PRIMARY,   /* the sampler, or for an event that is only counted, the counter */
    ROLE_TWIN
};

struct counter_values {
    uint64_t value;
    uint64_t enabled_ns;
    uint64_t running_ns;
    uint64_t lost;
};

struct counter {
    int fd;
    int cpu; /* -1 if it follows its task everywhere */
    enum counter_role role;
    uint32_t event; /* in the plan; 0 for the side band */
    bool leads;     /* false for a member of a group, which starts and stops with its leader */
    bool failed;    /* a read has failed, so `values` is stale */
    uint64_t read_format;
    struct counter_values values; /* as last read */
    uint64_t unmeasured_ns;       /* of the side band's running time, before the others started */
};

struct counters {
    const struct plan *plan;
    ARRAY(struct counter) all;
};

/*
 * Opens everything, stopped, on each of `tasks`: thread IDs, or -1 for the whole machine. Tasks
 * that have ended are passed over. On failure *error is one line, which the caller frees. Close
 * them either way.
 */
bool counters_open(struct counters *counters, const struct plan *plan, const struct pid_list *tasks,
                   char **error);

/* A command's counters start by themselves at its exec, unless there is a delay. */
void counters_start_side_band(struct counters *counters);
void counters_start(struct counters *counters);

void counters_stop(struct counters *counters);

/* Brings every counter's `values` up to date. */
void counters_read(struct counters *counters);

void counters_close(struct counters *counters);

#endif
