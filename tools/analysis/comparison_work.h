/* What a comparison gathers from its runs, for the files that judge it and warn of it. */
#ifndef ANALYSIS_COMPARISON_WORK_H
#define ANALYSIS_COMPARISON_WORK_H

#include "analysis/comparison.h"
#include "analysis/profile.h"

#define MAX_SHOWN_MODULES 3
#define COVERAGE_TOLERANCE 0.05 /* between the sides */

struct measurement {
    uint32_t run; /* among the complete runs of all sides */
    double value;
};

typedef ARRAY(struct measurement) measurement_list;

/* Its cost in the runs that sampled it. In other runs of its metric the cost was 0. */
struct function_costs {
    const char *name;
    const char *modules[MAX_SHOWN_MODULES];
    size_t module_count; /* one more than the array holds, if there were more */
    measurement_list costs;
    double sum;
};

/* The first value that a side's runs have, and the first that differs from it; or NULL. */
struct trait {
    const char *first;
    const char *other;
};

/* What one side's runs say of a metric, besides its values. */
struct metric_side {
    size_t runs;     /* that had the event */
    size_t unusable; /* of those, the ones without a true total, or without periods */
    size_t estimates;
    struct trait setup; /* how the event was counted and sampled */
    double total;       /* summed over the runs that have both */
    double sampled;
    double costs;  /* the periods of all the runs' samples */
    double missed; /* what those runs lost, or had throttled or multiplexed */
    uint64_t samples;
    uint64_t unnamed;
};

struct metric {
    enum metric_kind kind;
    const char *name;
    const char *unit;
    measurement_list values; /* for METRIC_FUNCTION, the sum of all functions */
    ARRAY(struct metric_side) sides;
    struct interner function_keys;
    ARRAY(struct function_costs) functions;
};

enum {
    TRAIT_CPU_MODEL,
    TRAIT_CPU_COUNT,
    TRAIT_ARCH,
    TRAIT_KERNEL,
    TRAIT_GOVERNOR,
    TRAIT_HOST,
    TRAIT_COMMAND,
    TRAIT_BUILD,
    TRAITS
};

struct side_traits {
    struct trait traits[TRAITS];
};

struct comparison_work {
    struct names names; /* every string here is kept in it, so equal strings are equal pointers */
    struct interner metric_keys;
    ARRAY(struct metric) metrics;
    ARRAY(size_t) run_sides;
    ARRAY(struct side_traits) traits; /* by side */
    struct interner run_ids;
    size_t shared_runs; /* met on more than one side */
    size_t busy_runs;   /* begun with more tasks wanting a CPU than there were CPUs */

    /* The run in hand. */
    size_t side;
    const struct tally_run *run;
    const bool *selected;
    ARRAY(struct event_profile) profiles;
};

/* In comparison_warnings.c. */
void comparison_note_traits(struct comparison *comparison);
void comparison_note_setup(struct comparison *comparison, struct metric_side *side,
                           const struct tally_event *event);
void comparison_warn(struct comparison *comparison);

#endif
