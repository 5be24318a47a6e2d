/* The clock of samples and checkpoints. */
#ifndef LIVE_CLOCK_H
#define LIVE_CLOCK_H

#include "support/clock.h"

#define MILLISECOND UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)
#define NEVER UINT64_MAX

/* Unlike the kernel's default for samples, a program can read this one too. */
#define SAMPLE_CLOCK CLOCK_MONOTONIC

static inline uint64_t clock_now(void)
{
    return (uint64_t)clock_now_ns(SAMPLE_CLOCK);
}

static inline uint64_t earlier_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A timeout for ppoll. A distant deadline takes several waits. */
static inline struct timespec clock_until(uint64_t deadline)
{
    uint64_t now = clock_now();
    uint64_t wait = deadline > now ? earlier_of(deadline - now, 3600 * SECOND) : 0;
    return (struct timespec){(time_t)(wait / SECOND), (long)(wait % SECOND)};
}

#endif
