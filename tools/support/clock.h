/* Reading clocks in nanoseconds. */
#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

/* A file's times come from a clock that lags by up to a tick. */
#define FILE_CLOCK_LAG_NS 20000000

static inline int64_t timespec_ns(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* 0 if there is no such clock. */
static inline int64_t clock_now_ns(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? timespec_ns(now) : 0;
}

/* Since 1970. */
static inline int64_t clock_boot_ns(void)
{
    return clock_now_ns(CLOCK_REALTIME) - clock_now_ns(CLOCK_BOOTTIME);
}

#endif
