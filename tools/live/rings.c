#include "live/rings.h"

#include "support/memory.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define KIB ((size_t)1024)
#define SIDE_BAND_BYTES (256 * KIB)
#define LEAST_SIDE_BAND_BYTES (32 * KIB)
#define QUIET_BYTES (512 * KIB) /* the kernel clears a ring, so a large one slows the start */
#define BUSY_BYTES (8192 * KIB)
#define ALL_RINGS_BYTES (256 * KIB * KIB)
#define QUIET_FREQUENCY 10000
#define SAMPLE_FIELDS_BYTES 512 /* at most, apart from its stack */

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t largest_sample(const struct plan *plan)
{
    size_t largest = 0;
    for (size_t i = 0; i < plan->events.count; i++) {
        const struct perf_event_attr *attr = &plan->events.items[i].granted;
        size_t size = SAMPLE_FIELDS_BYTES + 8 * attr->sample_max_stack + attr->sample_stack_user;
        if (size > largest)
            largest = size;
    }
    return largest;
}

static size_t suitable_size(const struct plan *plan)
{
    uint64_t frequency = 0;
    for (size_t i = 0; i < plan->events.count; i++) {
        const struct perf_event_attr *attr = &plan->events.items[i].granted;
        if (plan->events.items[i].sampled)
            frequency += attr->freq && !attr->sample_stack_user ? attr->sample_freq : UINT32_MAX;
    }
    size_t size = frequency > QUIET_FREQUENCY ? BUSY_BYTES : QUIET_BYTES;
    while (size > QUIET_BYTES && size * plan->request->target.cpus.count > ALL_RINGS_BYTES)
        size /= 2;
    return size;
}

static void find_writers(struct rings *rings, const struct counters *counters)
{
    for (size_t i = 0; i < counters->all.count; i++) {
        const struct counter *counter = &counters->all.items[i];
        bool side_band = counter->role == ROLE_SIDE_BAND;
        if (!side_band &&
            (counter->role == ROLE_TWIN || !counters->plan->events.items[counter->event].sampled))
            continue;
        size_t at = 0;
        while (at < rings->count &&
               (rings->items[at].cpu != counter->cpu || rings->items[at].is_side_band != side_band))
            at++;
        if (at == rings->count)
            must(array_push(rings, (struct ring){.is_side_band = side_band, .cpu = counter->cpu}));
        must(array_push(&rings->items[at].writers, counter->fd));
    }
}

static void unmap_all(struct rings *rings)
{
    for (size_t i = 0; i < rings->count; i++) {
        struct ring *ring = &rings->items[i];
        if (ring->page)
            munmap(ring->page, page_size() + ring->size);
        ring->page = NULL;
    }
}

/* Gives 0, or an errno value. */
static int map_all(struct rings *rings, size_t samples_size, size_t side_band_size)
{
    for (size_t i = 0; i < rings->count; i++) {
        struct ring *ring = &rings->items[i];
        ring->size = ring->is_side_band ? side_band_size : samples_size;
        void *page = mmap(NULL, page_size() + ring->size, PROT_READ | PROT_WRITE, MAP_SHARED,
                          ring->writers.items[0], 0);
        if (page == MAP_FAILED) {
            int error = errno;
            unmap_all(rings);
            return error;
        }
        ring->page = page;
    }
    return 0;
}

static bool halve(size_t *size, size_t least)
{
    if (*size / 2 < least || *size / 2 < page_size())
        return false;
    *size /= 2;
    return true;
}

static bool map_what_fits(struct rings *rings, const struct plan *plan, char **error)
{
    size_t chosen = (size_t)plan->request->ring_pages * page_size();
    size_t samples = chosen ? chosen : suitable_size(plan);
    size_t least = chosen ? chosen : 2 * largest_sample(plan);
    size_t side_band = SIDE_BAND_BYTES > page_size() ? SIDE_BAND_BYTES : page_size();
    if (samples <= largest_sample(plan)) {
        *error =
            must_format("a ring of %zu KiB cannot hold one sample of up to %zu bytes; raise -m",
                        samples / KIB, largest_sample(plan));
        return false;
    }
    for (int failure; (failure = map_all(rings, samples, side_band));) {
        bool no_room = failure == EPERM || failure == ENOMEM;
        if (no_room && ((samples > 2 * side_band && halve(&samples, least)) ||
                        halve(&side_band, LEAST_SIDE_BAND_BYTES) || halve(&samples, least)))
            continue;
        *error = must_format("cannot map a ring of %zu KiB on each CPU: %s", samples / KIB,
                             failure == EPERM
                                 ? "that is over the limit on locked memory; lower -m, or raise "
                                   "`ulimit -l` or kernel.perf_event_mlock_kb"
                                 : strerror(failure));
        return false;
    }
    return true;
}

bool rings_open(struct rings *rings, const struct counters *counters, char **error)
{
    *rings = (struct rings){0};
    if (!counters->plan->samples)
        return true;
    find_writers(rings, counters);
    if (!map_what_fits(rings, counters->plan, error))
        return false;
    for (size_t i = 0; i < rings->count; i++) {
        const struct ring *ring = &rings->items[i];
        for (size_t w = 1; w < ring->writers.count; w++) {
            if (ioctl(ring->writers.items[w], PERF_EVENT_IOC_SET_OUTPUT, ring->writers.items[0])) {
                *error = must_format("cannot make the events on CPU %d share a ring: %s", ring->cpu,
                                     strerror(errno));
                return false;
            }
        }
    }
    return true;
}

size_t ring_take(struct ring *ring, struct buffer *records)
{
    uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
    uint64_t tail = ring->page->data_tail;
    size_t size = (size_t)(head - tail);
    if (!size)
        return 0;
    const uint8_t *data = (const uint8_t *)ring->page + ring->page->data_offset;
    size_t start = (size_t)tail & (ring->size - 1);
    size_t before_wrap = size < ring->size - start ? size : ring->size - start;
    must_have(buffer_room(records, size));
    buffer_add(records, data + start, before_wrap);
    buffer_add(records, data, size - before_wrap);
    __atomic_store_n(&ring->page->data_tail, head, __ATOMIC_RELEASE);
    return size;
}

void rings_close(struct rings *rings)
{
    unmap_all(rings);
    for (size_t i = 0; i < rings->count; i++)
        array_free(&rings->items[i].writers);
    array_free(rings);
}
