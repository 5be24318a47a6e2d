#include "cmd/selftest/trial.h"

#include "cli/message.h"
#include "live/event_open.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/number.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define FORMAT_LOST (UINT64_C(1) << 4) /* not in the headers before Linux 6.0 */

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void trial_end(struct trial *trial)
{
    for (size_t i = 0; i < trial->mappings.count; i++)
        munmap(trial->mappings.items[i].start, trial->mappings.items[i].size);
    for (size_t i = 0; i < trial->counters.count; i++)
        close(trial->counters.items[i]);
    if (trial->has_moved)
        sched_setaffinity(0, sizeof trial->home, &trial->home);
    trial->has_moved = false;
    array_free(&trial->mappings);
    array_free(&trial->counters);
    buffer_free(&trial->remark);
}

enum verdict trial_skip(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&trial->remark, format, arguments);
    va_end(arguments);
    return SKIPPED;
}

enum verdict trial_expect(struct trial *trial, const char *what, uint64_t got, uint64_t least,
                          uint64_t most)
{
    buffer_printf(&trial->remark, "%s%s: %s, expected %s", trial->remark.size ? "; " : "", what,
                  number_grouped(got).text, number_grouped(least).text);
    if (most > least)
        buffer_printf(&trial->remark, " to %s", number_grouped(most).text);
    return got >= least && got <= most ? PASSED : FAILED;
}

bool trial_move(struct trial *trial, int cpu)
{
    if (!trial->has_moved && sched_getaffinity(0, sizeof trial->home, &trial->home) != 0)
        return false;
    trial->has_moved = true;
    if (cpu >= CPU_SETSIZE || !CPU_ISSET(cpu, &trial->home))
        return false;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

/* The first of the events that the thread can run on a CPU of, or NULL. */
static const struct event_spec *move_to_any(struct trial *trial, const struct event_list *events)
{
    for (size_t i = 0; i < events->count; i++) {
        const struct event_spec *spec = &events->items[i];
        if (!spec->cpus.count)
            return spec;
        for (size_t j = 0; j < spec->cpus.count; j++)
            if (trial_move(trial, spec->cpus.items[j]))
                return spec;
    }
    return NULL;
}

static int open_spec(struct trial *trial, const struct event_spec *spec,
                     struct counter_options options)
{
    struct perf_event_attr attr = spec->attr;
    attr.disabled = 1;
    attr.inherit = options.inherit;
    attr.sample_period = options.period;
    attr.sample_type = options.period ? PERF_SAMPLE_IP : 0;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    bool opens_without_losses = options.count_losses && event_try(&attr, 0, -1) == 0;
    attr.read_format |= options.count_losses ? FORMAT_LOST : 0;

    int cpu = spec->cpus.count ? sched_getcpu() : -1;
    int counter = event_open(&attr, 0, cpu, -1);
    if (counter >= 0) {
        must(array_push(&trial->counters, counter));
    } else if (opens_without_losses) {
        trial_skip(trial, "the kernel counts each event's losses only from Linux 6.0");
    } else {
        char *reason;
        refusal_explain(&(struct refusal){errno, spec, &attr, 0, cpu, false}, &reason);
        trial_skip(trial, "%s", reason);
        free(reason);
    }
    return counter;
}

int trial_open(struct trial *trial, const char *event, struct counter_options options)
{
    struct event_list events = {0};
    char *error;
    event_list_parse(&events, event, NULL, &error);
    const struct event_spec *spec = move_to_any(trial, &events);
    int counter = spec ? open_spec(trial, spec, options) : -1;
    if (!spec)
        trial_skip(trial, "%s", error ? error : "this thread may not run on the PMU's CPUs");
    free(error);
    event_list_free(&events);
    return counter;
}

static void *keep_mapping(struct trial *trial, void *start, size_t size)
{
    if (start == MAP_FAILED)
        return NULL;
    must(array_push(&trial->mappings, (struct mapping){start, size}));
    return start;
}

volatile char *trial_fresh_pages(struct trial *trial, size_t count)
{
    size_t size = count * page_size();
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    must_have(keep_mapping(trial, start, size));
    madvise(start, size, MADV_NOHUGEPAGE); /* fails only where there are no huge pages */
    return start;
}

void counter_start(int counter)
{
    if (ioctl(counter, PERF_EVENT_IOC_ENABLE, 0) != 0)
        fail("cannot start a counter: %s", strerror(errno));
}

void counter_stop(int counter)
{
    if (ioctl(counter, PERF_EVENT_IOC_DISABLE, 0) != 0)
        fail("cannot stop a counter: %s", strerror(errno));
}

struct reading counter_read(int counter)
{
    struct reading reading = {0};
    if (read(counter, &reading, sizeof reading) < 0)
        fail("cannot read a counter: %s", strerror(errno));
    return reading;
}

const struct perf_event_mmap_page *trial_ring(struct trial *trial, int counter, size_t pages)
{
    /* In a writable ring the kernel never overwrites what has not been read. */
    size_t size = (1 + pages) * page_size();
    void *ring =
        keep_mapping(trial, mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, counter, 0), size);
    if (!ring)
        trial_skip(trial, "cannot map a ring: %s; see kernel.perf_event_mlock_kb", strerror(errno));
    return ring;
}

uint64_t ring_count(const struct perf_event_mmap_page *ring, uint32_t type)
{
    const char *records = (const char *)ring + page_size();
    uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
    uint64_t count = 0;
    for (uint64_t at = 0; at < head;) {
        struct perf_event_header header;
        memcpy(&header, records + at, sizeof header);
        count += header.type == type;
        at += header.size ? header.size : head;
    }
    return count;
}

/* A sanitizer's shadow memory would make faults of its own. */
__attribute__((no_sanitize("address"))) void touch_pages(volatile char *start, size_t count)
{
    size_t size = page_size();
    for (size_t page = 0; page < count; page++)
        start[page * size] = 1;
}

void spin(uint64_t ns)
{
    uint64_t end = (uint64_t)clock_now_ns(CLOCK_THREAD_CPUTIME_ID) + ns;
    while ((uint64_t)clock_now_ns(CLOCK_THREAD_CPUTIME_ID) < end)
        for (volatile int turn = 0; turn < 50000; turn++)
            continue;
}
