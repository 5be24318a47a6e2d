/*
 * What will be counted and sampled: the request, with its defaults filled in and cut down to what
 * this kernel grants this user. One plan serves every run of a series.
 */
#ifndef LIVE_PLAN_H
#define LIVE_PLAN_H

#include "live/event_open.h"
#include "live/pairs.h"
#include "live/pmu.h"
#include "live/request.h"

enum count_source { SOURCE_COUNTER, SOURCE_RUSAGE, SOURCE_NONE };

struct planned_event {
    enum count_source source;
    bool sampled;
    bool twin; /* wanted; a breakpoint's may still find no slot */
    struct perf_event_attr requested;
    struct perf_event_attr granted; /* only for SOURCE_COUNTER */
};

struct plan {
    const struct request *request;
    struct event_list specs;
    ARRAY(struct planned_event) events; /* one per spec; the run's events, in this order */
    struct perf_event_attr side_band;   /* as granted */
    struct pmu_list pmus;
    struct pairs notes;      /* what had to be left out or changed */
    int64_t clock_offset_ns; /* see host_clock_offset */
    bool counts;             /* perf_event_open is allowed at all */
    bool samples;            /* any event is sampled */
};

/*
 * The request must outlive the plan. `attempt` is event_try, or a test's kernel. On failure *error
 * is one line for the user, which the caller frees. Free the plan either way.
 */
bool plan_make(struct plan *plan, const struct request *request, event_try_fn *attempt,
               char **error);

/* The kernel lowers its limit on frequencies when sampling is slow, so call this before each run.
 */
void plan_obey_rate_limit(struct plan *plan);

/* The time now, as the kernel would stamp it on a sample. */
uint64_t plan_sample_time(const struct plan *plan);

void plan_free(struct plan *plan);

#endif
