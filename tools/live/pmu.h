/* The counters of the CPU's own PMUs, and whether a list of events fits on them. */
#ifndef LIVE_PMU_H
#define LIVE_PMU_H

#include "live/event_spec.h"

#define NO_PMU_EXPLANATION \
    "this machine offers no hardware counters (a virtual machine needs its PMU turned on); " \
    "software events such as task-clock still work"

/* What a fixed counter counts. */
enum pmu_fixed {
    PMU_FIXED_INSTRUCTIONS = 1 << 0,
    PMU_FIXED_CYCLES = 1 << 1,
    PMU_FIXED_REF_CYCLES = 1 << 2,
    PMU_FIXED_SLOTS = 1 << 3
};

enum pmu_source {
    PMU_SOURCE_UNKNOWN, /* the counters could not be counted; the figures are 0 */
    PMU_SOURCE_CPUID,
    PMU_SOURCE_PROBE /* by opening ever larger groups */
};

struct pmu {
    char *name;
    uint32_t type;
    struct cpu_list cpus; /* empty means all */
    enum pmu_source source;
    unsigned general;   /* counters that take any event */
    unsigned fixed;     /* counters that take one event only */
    unsigned fixed_for; /* enum pmu_fixed: what those are known to count */
    bool watchdog;      /* the NMI watchdog holds one of all these, counting cycles */
};

/* One PMU, or one per kind of core on a hybrid CPU, or none. A zeroed list is empty. */
struct pmu_list {
    struct pmu *items;
    size_t count;
    size_t capacity;
};

/* Fills in names, types and CPUs from sysfs alone, cpu_core first and the rest by name. */
void pmu_list_find(struct pmu_list *pmus, const struct event_roots *roots);

/*
 * Finds this machine's PMUs and counts their counters. Without a PMU it costs one directory
 * listing; with one, CPUID where that tells, else a few dozen calls of perf_event_open.
 */
void pmu_list_measure(struct pmu_list *pmus);

/* The config that asks this PMU for a generic hardware or cache event, on one of its own CPUs. */
uint64_t pmu_generic_config(const struct pmu *pmu, uint64_t config);

void pmu_list_free(struct pmu_list *pmus);

/*
 * Hands over the capacity as a run's facts: "pmus" (their names, separated by commas; "" if there
 * is none) and, where known, "pmu.NAME.general", ".fixed", ".watchdog" (0 or 1) and ".cpus".
 * The strings live only during the call.
 */
typedef void pmu_fact_fn(void *context, const char *key, const char *value);
void pmu_list_facts(const struct pmu_list *pmus, pmu_fact_fn *add, void *context);

enum pmu_counter {
    PMU_COUNTER_NONE,       /* it needs none: the kernel counts it */
    PMU_COUNTER_FIXED,      /* the fixed counter for its kind */
    PMU_COUNTER_GENERAL,    /* a general counter */
    PMU_COUNTER_BREAKPOINT, /* a debug register */
    PMU_COUNTER_OTHER,      /* one of a PMU outside the CPU, whose capacity is not known */
    PMU_COUNTER_ABSENT      /* a hardware event, and no PMU for it */
};

enum pmu_sharing {
    PMU_ALWAYS,      /* it will count all of the time */
    PMU_MULTIPLEXED, /* it will take turns with others, so its total will be an estimate */
    PMU_NEVER,       /* no PMU, or its group is too big, or pinned events hold every counter */
    PMU_UNKNOWN      /* the capacity is not known */
};

struct pmu_placement {
    enum pmu_counter counter;
    enum pmu_sharing sharing;
    double running; /* the expected share of the time that it counts, from 0 to 1 */
};

/*
 * Predicts what the kernel will do with these events if all are opened for one task, in this
 * order, and nobody else is counting. `placements` has room for one per event, or is NULL.
 * Returns whether every hardware event is sure to count all of the time: to ask whether a twin or
 * a default count fits, event_list_add it, ask, and event_list_truncate if not.
 *
 * It makes no system call, so leave out events that the kernel refuses. It does not know of events
 * that are limited to some of the general counters.
 */
bool pmu_predict(const struct pmu_list *pmus, const struct event_list *events,
                 struct pmu_placement *placements);

#endif
