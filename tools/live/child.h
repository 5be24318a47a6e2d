/* The workload: forked, held while its counters are opened, then let go. */
#ifndef LIVE_CHILD_H
#define LIVE_CHILD_H

#include "live/launcher.h"
#include "live/procfs.h"
#include "tally.h"

struct child {
    pid_t pid;
    int gate; /* until it is released */
    uint64_t released_at;
    const struct rusage *before_exec;
    struct pid_list strangers; /* children that we had before this one */
    bool ended;
    bool had_orphans;             /* descendants ended that its rusage does not include */
    struct tally_outcome outcome; /* once it has ended */
};

/* False, and errno, on failure. A child that is never released exits without running anything. */
bool child_fork(struct child *child, const struct launcher *launcher);

/* Returns once the program has started, with 0; or else with exec's errno value. */
int child_release(struct child *child);

/* Collects whatever has ended, without waiting. Gives child->ended. */
bool child_reap(struct child *child);

/* After its end: the descendants that run on, as far as they have become our own children. */
void child_survivors(const struct child *child, struct pid_list *pids);

/* Collects a child that was never released. */
void child_free(struct child *child);

#endif
