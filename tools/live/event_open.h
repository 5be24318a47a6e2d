/* The perf_event_open call, and what its refusals mean. */
#ifndef LIVE_EVENT_OPEN_H
#define LIVE_EVENT_OPEN_H

#include "live/event_spec.h"

#include <sys/types.h>

/* A close-on-exec descriptor, or -1 and errno. `group` is the leader's descriptor, or -1. */
int event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group);

/* Opens the event disabled and closes it again. Gives 0, or the errno value. */
int event_try(const struct perf_event_attr *attr, pid_t pid, int cpu);

#define EVENT_PARANOID_UNKNOWN 99

/* What decides whether the kernel lets this process count. */
struct event_access {
    int paranoid;             /* kernel.perf_event_paranoid, or EVENT_PARANOID_UNKNOWN */
    bool privileged;          /* has CAP_PERFMON or CAP_SYS_ADMIN, in the first user namespace */
    bool filtered;            /* under a seccomp filter, as in most containers */
    int call_error;           /* the errno value for the most harmless event there is, or 0 */
    uint64_t max_sample_rate; /* kernel.perf_event_max_sample_rate; 0 if unknown */
};

/* Reads a few files of /proc and tries one event: worth doing only after a refusal. */
void event_access_read(struct event_access *access);

enum refusal_cause {
    REFUSAL_FORBIDDEN,   /* no event at all can be opened: paranoid level 3, seccomp, no support */
    REFUSAL_PRIVILEGE,   /* this event, mode or target needs more privilege */
    REFUSAL_UNSUPPORTED, /* the machine has no such event, or cannot use it in this way */
    REFUSAL_NO_ROOM,     /* out of counters or breakpoint slots, or the PMU is taken */
    REFUSAL_NO_TARGET,   /* the task has gone, or the CPU is offline */
    REFUSAL_OTHER        /* out of descriptors, a rate above the limit, ... */
};

/* A call of event_open that failed. */
struct refusal {
    int error; /* its errno value */
    const struct event_spec *spec;
    const struct perf_event_attr *attr; /* as it was passed */
    pid_t pid;
    int cpu;
    bool in_group; /* a leader's descriptor was passed */
};

/*
 * Finds the real cause, by trying variants of the event where errno alone would mislead (without
 * privilege an absent event gives EACCES). Sets *explanation to one line with the cause and the
 * remedy but not the event's name, to follow "cannot count NAME: ". The caller frees it.
 */
enum refusal_cause refusal_explain(const struct refusal *refusal, char **explanation);

/* The same on a machine that a test describes: `attempt` stands for event_try. */
typedef int event_try_fn(const struct perf_event_attr *attr, pid_t pid, int cpu);
enum refusal_cause refusal_explain_on(const struct refusal *refusal,
                                      const struct event_access *access, event_try_fn *attempt,
                                      char **explanation);

#endif
