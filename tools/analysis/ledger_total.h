/* Inside the ledger: what kind of event it is, and what its counters say of the total. */
#ifndef ANALYSIS_LEDGER_TOTAL_H
#define ANALYSIS_LEDGER_TOTAL_H

#include "analysis/ledger.h"

struct event_traits {
    uint64_t period;    /* 0 unless fixed and known */
    uint64_t frequency; /* 0 unless one was asked for */
    bool is_sampled;
    bool is_with_sampler; /* it or another in its group is sampled */
    bool is_clock;
    bool is_hardware;
    bool can_multiplex; /* it or another in its group needs a hardware counter */
    bool can_stop;      /* throttling may stop its count */
    bool excludes_kernel;
    bool excludes_user;
    bool was_denied_kernel;
    bool is_kernel_only;
};

struct event_traits event_traits_of(const struct tally_run *run, size_t event);

struct event_range {
    size_t first;
    size_t end; /* one past the last */
};

struct event_range group_around(const struct tally_run *run, size_t event);

static inline bool reading_has(const struct tally_reading *reading, uint32_t fields)
{
    return (reading->known & fields) == fields;
}

/* Whether the event's own counter, for a sampled event the sampler, ran only part of the time. */
bool reading_is_multiplexed(const struct tally_reading *reading, const struct event_traits *traits);

/*
 * Sets the ledger's total, total_is, basis, raw_count and running share from one reading.
 * `is_whole` says that the reading covers all the time in question.
 */
void ledger_judge_total(struct ledger *ledger, const struct tally_run *run, size_t event,
                        const struct tally_reading *reading, bool is_whole);

#endif
