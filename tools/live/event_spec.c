#include "live/event_spec.h"

#include "support/memory.h"

void event_list_add(struct event_list *list, const struct event_spec *spec)
{
    struct event_spec copy = *spec;
    copy.name = must_copy(spec->name);
    copy.unit = must_copy(spec->unit);
    copy.pmu = must_copy(spec->pmu);
    cpu_list_copy(&copy.cpus, &spec->cpus);
    must(array_push(list, copy));
}

void event_list_truncate(struct event_list *list, size_t count)
{
    while (list->count > count)
        event_spec_free(&list->items[--list->count]);
}

size_t event_list_group_size(const struct event_list *list, size_t leader)
{
    size_t end = leader + 1;
    while (end < list->count && list->items[end].is_member)
        end++;
    return end - leader;
}

bool event_list_group_can_multiplex(const struct event_list *list, size_t leader)
{
    size_t end = leader + event_list_group_size(list, leader);
    for (size_t i = leader; i < end; i++)
        if (list->items[i].kind == EVENT_HARDWARE || list->items[i].kind == EVENT_OTHER_PMU)
            return true;
    return false;
}

void event_list_free(struct event_list *list)
{
    event_list_truncate(list, 0);
    array_free(list);
}

void event_spec_free(struct event_spec *spec)
{
    free(spec->name);
    free(spec->unit);
    free(spec->pmu);
    cpu_list_free(&spec->cpus);
    *spec = (struct event_spec){0};
}

static bool same_cpus(const struct cpu_list *a, const struct cpu_list *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

bool event_spec_same(const struct event_spec *a, const struct event_spec *b)
{
    const struct perf_event_attr *x = &a->attr;
    const struct perf_event_attr *y = &b->attr;
    return x->type == y->type && x->config == y->config && x->config1 == y->config1 &&
           x->config2 == y->config2 && x->bp_type == y->bp_type &&
           x->exclude_user == y->exclude_user && x->exclude_kernel == y->exclude_kernel &&
           x->exclude_hv == y->exclude_hv && same_cpus(&a->cpus, &b->cpus);
}

bool event_spec_is(const struct event_spec *spec, uint32_t type, uint64_t config)
{
    /* In these two types, the upper half of the config names a PMU. */
    bool may_name_pmu = type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
    return spec->attr.type == type &&
           (may_name_pmu ? (uint32_t)spec->attr.config : spec->attr.config) == config;
}

bool event_spec_needs_kernel(const struct event_spec *spec)
{
    if (spec->kind == EVENT_TRACEPOINT)
        return !spec->fires_in_user_mode;
    return event_spec_is(spec, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
           event_spec_is(spec, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS) ||
           event_spec_is(spec, PERF_TYPE_SOFTWARE, EVENT_CGROUP_SWITCHES);
}

bool event_spec_allows_cpu(const struct event_spec *spec, int cpu)
{
    return !spec->cpus.count || cpu_list_has(&spec->cpus, cpu);
}
