#include "live/layouts.h"

#include "live/attrs.h"
#include "support/memory.h"

#include <sys/ioctl.h>

static struct abi_layout layout_of(const struct perf_event_attr *attr)
{
    struct tally_attr described = attr_described(attr);
    return abi_layout_of(&described, abi_host_is_big_endian());
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const struct sampler_id *)a)->id;
    uint64_t second = ((const struct sampler_id *)b)->id;
    return (first > second) - (first < second);
}

bool layouts_make(struct layouts *layouts, const struct counters *counters)
{
    const struct plan *plan = counters->plan;
    *layouts = (struct layouts){.side_band = layout_of(&plan->side_band)};
    for (size_t i = 0; i < plan->events.count; i++)
        must(array_push(&layouts->of_event, layout_of(&plan->events.items[i].granted)));

    for (size_t i = 0; i < counters->all.count; i++) {
        const struct counter *counter = &counters->all.items[i];
        if (counter->role != ROLE_PRIMARY ||
            !(plan->events.items[counter->event].granted.sample_type & PERF_SAMPLE_IDENTIFIER))
            continue;
        struct sampler_id sampler = {.event = counter->event};
        if (ioctl(counter->fd, PERF_EVENT_IOC_ID, &sampler.id))
            return false;
        must(array_push(&layouts->ids, sampler));
    }
    if (layouts->ids.count)
        qsort(layouts->ids.items, layouts->ids.count, sizeof *layouts->ids.items, compare_ids);
    return true;
}

bool layouts_event_of(const struct layouts *layouts, const void *record, size_t size,
                      uint32_t *event)
{
    *event = 0; /* sampled events come first in a plan */
    if (!layouts->ids.count)
        return true;
    struct sampler_id wanted;
    if (!abi_peek_id(&layouts->of_event.items[0], record, size, &wanted.id))
        return false;
    const struct sampler_id *found =
        bsearch(&wanted, layouts->ids.items, layouts->ids.count, sizeof wanted, compare_ids);
    if (found)
        *event = found->event;
    return found != NULL;
}

void layouts_free(struct layouts *layouts)
{
    array_free(&layouts->of_event);
    array_free(&layouts->ids);
}
