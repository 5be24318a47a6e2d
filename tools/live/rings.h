/* The kernel's ring buffers: on each CPU, one for all samples and one for the side band. */
#ifndef LIVE_RINGS_H
#define LIVE_RINGS_H

#include "live/counters.h"

struct ring {
    bool is_side_band;
    int cpu;
    ARRAY(int) writers;                /* descriptors, owned by the counters; the first is mapped */
    struct perf_event_mmap_page *page; /* the data follows it */
    size_t size;                       /* of the data */
};

/* A zeroed set is empty. */
struct rings {
    struct ring *items;
    size_t count;
    size_t capacity;
};

/*
 * Unless the request gives a size, it suits the events, and shrinks to fit the limit on locked
 * memory. On failure *error is one line, which the caller frees. Close them either way.
 */
bool rings_open(struct rings *rings, const struct counters *counters, char **error);

/* Moves all whole records to the end of `records`, and returns their size. */
size_t ring_take(struct ring *ring, struct buffer *records);

void rings_close(struct rings *rings);

#endif
