/* What the user asks the recorder for, before the kernel has had its say. */
#ifndef LIVE_REQUEST_H
#define LIVE_REQUEST_H

#include "live/event_spec.h"
#include "live/procfs.h"

#define DEFAULT_FREQUENCY 4000
#define DEFAULT_STACK_BYTES 16384
#define MAX_STACK_BYTES 65528

enum call_graph_kind { CALL_GRAPH_FP, CALL_GRAPH_DWARF, CALL_GRAPH_NONE };

struct call_graph {
    enum call_graph_kind kind;
    uint32_t stack_bytes; /* copied with each sample, for DWARF; a multiple of 8 */
};

enum target_kind {
    TARGET_COMMAND,   /* a child of ours, from its exec on */
    TARGET_PROCESSES, /* every thread of some running processes */
    TARGET_THREADS,   /* some running threads */
    TARGET_MACHINE    /* whatever runs */
};

struct target {
    enum target_kind kind;
    struct pid_list ids; /* of the processes or threads */
    struct cpu_list online;
    struct cpu_list cpus; /* those to measure on; never empty */
};

struct request {
    struct event_list sampled; /* empty for the default */
    struct event_list counted; /* empty for the defaults */
    bool no_samples;           /* count the `sampled` events too */
    uint64_t frequency;        /* 0 if not given */
    uint64_t period;           /* 0 if not given */
    struct call_graph call_graph;
    bool data_addresses;
    bool weights;
    bool lines;
    bool inherit;
    uint64_t ring_pages; /* a power of two; 0 to suit the events */
    uint64_t delay_ns;
    uint64_t interval_ns;
    struct target target;
};

static inline bool target_has_all_cpus(const struct target *target)
{
    return target->cpus.count == target->online.count;
}

static inline bool target_is_attached(const struct target *target)
{
    return target->kind == TARGET_PROCESSES || target->kind == TARGET_THREADS;
}

#endif
