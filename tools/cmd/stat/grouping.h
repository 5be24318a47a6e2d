/* Puts together the runs that repeat one measurement, and no others. */
#ifndef CMD_STAT_GROUPING_H
#define CMD_STAT_GROUPING_H

#include "analysis/describe.h"
#include "base/interner.h"
#include "cmd/stat/run_view.h"

/* One quantity, from each run that knows it. */
struct series {
    ARRAY(double) values;
    ARRAY(uint64_t) runs; /* their numbers */
};

/* A term of the ledger over a group, and the run where it was largest. */
struct term_sum {
    double sum;
    uint64_t runs; /* in which it had something to say */
    uint64_t worst_run;
    struct ledger worst;
};

struct event_series {
    char *name;
    char *unit;
    bool is_selected;
    bool was_denied_kernel;
    struct series totals;   /* scaled; under a filter on samples, `sampled` instead */
    enum total_is total_is; /* the weakest of those in `totals`; if it is empty, the last seen */
    double running_ns;      /* these three are sums */
    double percent_running;
    double samples;
    uint64_t running_known; /* in how many runs */
    uint64_t sampled_runs;
    double sampled_total;   /* the sum of the totals that the terms are parts of */
    struct term_sum *terms; /* TERM_COUNT of them, if it was ever sampled */
    struct derived derived; /* from the means; see group_gather */
};

enum usage { USAGE_WALL, USAGE_USER, USAGE_SYSTEM, USAGE_MAX_RSS, USAGE_COUNT };

struct group {
    struct tally_run *names; /* only the command and the labels */
    struct run_view *first;
    ARRAY(uint64_t) runs;
    bool mixes_machines;
    /* Filled in by group_gather. */
    struct interner event_keys;
    ARRAY(struct event_series) events;
    struct series usage[USAGE_COUNT];
    double delay_ns; /* the sum of the runs' */
};

struct grouping {
    bool keeps_runs_apart;
    const char *filter; /* the options that filter samples; "" if there are none */
    struct interner keys;
    ARRAY(struct group) groups; /* in the order first seen */
    size_t nameless_runs;       /* kept apart for want of a command or a label */
};

/* Takes over the view. */
void grouping_add(struct grouping *grouping, const struct tally_run *run, struct run_view *view);

/* Makes the series whole, also for a group of one run, and derives figures from their means. */
void group_gather(const struct grouping *grouping, struct group *group);

/* Frees the series again, so that thousands of groups need not hold theirs at once. */
void group_release(struct group *group);

static inline struct description series_describe(const struct series *series)
{
    return describe(series->values.items, series->values.count);
}

void grouping_free(struct grouping *grouping);

#endif
