/* Events as the user names them, ready to be opened. spec/events.md gives the syntax. */
#ifndef LIVE_EVENT_SPEC_H
#define LIVE_EVENT_SPEC_H

#include "live/cpu_list.h"

#include <linux/perf_event.h>

#define EVENT_CGROUP_SWITCHES 11 /* a software event that headers before Linux 5.13 lack */

/* Where the kernel describes its events. Wherever a function takes one, NULL is this machine. */
struct event_roots {
    const char *pmus;    /* stands for /sys/bus/event_source/devices */
    const char *tracing; /* stands for /sys/kernel/tracing */
};

enum event_kind {
    EVENT_HARDWARE,   /* takes a counter of a CPU's own PMU: generic, cache, raw, cpu/.../ */
    EVENT_CLOCK,      /* task-clock and cpu-clock */
    EVENT_SOFTWARE,   /* the kernel's other counters */
    EVENT_TRACEPOINT, /* subsystem:name */
    EVENT_BREAKPOINT, /* mem:ADDRESS */
    EVENT_OTHER_PMU   /* uncore, power, msr and the like */
};

struct event_spec {
    char *name; /* as it was typed, or its name= term; "cpu_atom/cycles/" on a hybrid CPU */
    char *unit; /* "ns" for clocks, "" for a plain count */
    char *pmu;  /* its name in sysfs; "" for a hardware event on a machine without a PMU */
    double scale;
    enum event_kind kind;

    /*
     * Holds size, type, the configs, the breakpoint's fields, exclude_user, exclude_kernel,
     * exclude_hv, precise_ip and pinned. The rest is zero, and the opener's to fill in.
     */
    struct perf_event_attr attr;

    struct cpu_list cpus; /* the CPUs that it may open on; empty means all */
    bool machine_wide;    /* its PMU cannot follow a task: it opens only with pid -1, on `cpus` */
    bool is_member;       /* in the group of the nearest earlier event that is not a member */
    bool sample_read;     /* :S, on a leader: its samples carry its members' counts */
    bool modes_chosen;    /* u, k or h was written, so the exclude_ bits are the user's wish */
    bool fires_in_user_mode; /* a tracepoint on a system call or a uprobe */
    uint64_t period;         /* from period=, else 0 */
    uint64_t frequency;      /* from freq=, else 0; never both */
};

/* A zeroed list is empty. */
struct event_list {
    struct event_spec *items;
    size_t count;
    size_t capacity;
};

/*
 * Appends the events that `text` names, in its order. It opens nothing, so `cycles` parses on a
 * machine that cannot count it. A tracepoint pattern gives an event per match. On a hybrid CPU a
 * hardware event that names no PMU gives an event per kind of core, and a group that holds one is
 * repeated for each kind. A list holds at most TALLY_MAX_EVENTS.
 *
 * On failure the list is as it was, and *error is one line for the user, which the caller frees.
 */
bool event_list_parse(struct event_list *list, const char *text, const struct event_roots *roots,
                      char **error);

/* Appends a deep copy. `spec` may be in the list. */
void event_list_add(struct event_list *list, const struct event_spec *spec);

/* Frees the events from `count` on. */
void event_list_truncate(struct event_list *list, size_t count);

/* The number of events in the group that starts at `leader`; 1 for an event on its own. */
size_t event_list_group_size(const struct event_list *list, size_t leader);

/* Only a hardware counter can be taken away, but a group waits for it as one. */
bool event_list_group_can_multiplex(const struct event_list *list, size_t leader);

void event_list_free(struct event_list *list);
void event_spec_free(struct event_spec *spec);

/* Whether the two count the same thing in the same modes, whatever their names and periods. */
bool event_spec_same(const struct event_spec *a, const struct event_spec *b);

/* Whether it is this generic event, on any kind of core: (PERF_TYPE_HARDWARE, PERF_COUNT_HW_...) */
bool event_spec_is(const struct event_spec *spec, uint32_t type, uint64_t config);

/* Whether it fires only in kernel mode, so that with exclude_kernel its 0 would be no count. */
bool event_spec_needs_kernel(const struct event_spec *spec);

bool event_spec_allows_cpu(const struct event_spec *spec, int cpu);

#endif
