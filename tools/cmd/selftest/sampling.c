/* Checks that a counter overflows once per period, and that the kernel owns up to its losses. */
#include "cmd/selftest/trial.h"

#include <unistd.h>

#define FAULTS 2000
#define SAMPLE_SIZE 16 /* a header and an address */
#define ROOMY_RING 16  /* pages */
#define TICK_NS 1000000
#define TICKS 40

static enum verdict check_overflows(struct trial *trial, uint64_t period)
{
    int counter = trial_open(trial, "page-faults:u", (struct counter_options){.period = period});
    const struct perf_event_mmap_page *ring =
        counter < 0 ? NULL : trial_ring(trial, counter, ROOMY_RING);
    if (!ring)
        return SKIPPED;
    volatile char *pages = trial_fresh_pages(trial, FAULTS);
    counter_start(counter);
    touch_pages(pages, FAULTS);
    counter_stop(counter);
    return trial_expect(trial, "samples", ring_count(ring, PERF_RECORD_SAMPLE), FAULTS / period,
                        FAULTS / period);
}

static enum verdict check_ticks(struct trial *trial, uint64_t ticks)
{
    int counter = trial_open(trial, "task-clock:u", (struct counter_options){.period = TICK_NS});
    const struct perf_event_mmap_page *ring =
        counter < 0 ? NULL : trial_ring(trial, counter, ROOMY_RING);
    if (!ring)
        return SKIPPED;
    counter_start(counter);
    spin(ticks * TICK_NS);
    counter_stop(counter);
    if (ring_count(ring, PERF_RECORD_THROTTLE))
        return trial_skip(trial, "throttled: kernel.perf_event_max_sample_rate is very low");
    /* A tick that comes late, or in kernel mode, makes no sample. */
    return trial_expect(trial, "samples", ring_count(ring, PERF_RECORD_SAMPLE), ticks * 3 / 4,
                        counter_read(counter).value / TICK_NS + 1);
}

static enum verdict check_losses(struct trial *trial, uint64_t ring_pages)
{
    struct counter_options options = {.period = 1, .count_losses = true};
    int counter = trial_open(trial, "page-faults:u", options);
    const struct perf_event_mmap_page *ring =
        counter < 0 ? NULL : trial_ring(trial, counter, ring_pages);
    if (!ring)
        return SKIPPED;
    size_t room = ring_pages * (size_t)sysconf(_SC_PAGESIZE) / SAMPLE_SIZE;
    size_t faults = room + FAULTS;
    volatile char *pages = trial_fresh_pages(trial, faults);
    counter_start(counter);
    touch_pages(pages, faults);
    counter_stop(counter);
    uint64_t samples = ring_count(ring, PERF_RECORD_SAMPLE);
    if (trial_expect(trial, "samples", samples, room - 1, room) == FAILED)
        return FAILED;
    return trial_expect(trial, "lost", counter_read(counter).lost, faults - samples,
                        faults - samples);
}

const struct check SAMPLING_CHECKS[] = {
    {"2,000 page faults at period 1 make 2,000 samples", check_overflows, 1},
    {"2,000 page faults at period 7 make 285 samples", check_overflows, 7},
    {"2,000 page faults at period 100 make 20 samples", check_overflows, 100},
    {"2,000 page faults at period 2,001 make no samples", check_overflows, FAULTS + 1},
    {"task-clock at a period of 1 ms makes a sample each millisecond", check_ticks, TICKS},
    {"when a ring overflows, samples and losses add up to the total", check_losses, 1},
    {0}};
