/*
 * The job of the draining thread: empty the rings into the queue, and read the counters at each
 * checkpoint. It never waits for the encoder, so slow names or a slow disk cost only queue space.
 */
#ifndef LIVE_DRAIN_H
#define LIVE_DRAIN_H

#include "live/layouts.h"
#include "live/queue.h"
#include "live/readings.h"
#include "live/rings.h"

struct drain_job {
    struct counters *counters;
    struct rings *rings;
    const struct layouts *layouts;
    struct queue *queue;
    uint64_t started;      /* the time from which the delay and the checkpoints are counted */
    int stop_fd;           /* becomes readable once the run has ended */
    struct readings *last; /* receives the final readings */
};

/* Returns after stopping the counters, emptying the rings once more and ending the queue. */
void drain_run(const struct drain_job *job);

#endif
