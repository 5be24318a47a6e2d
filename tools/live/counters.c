#include "live/counters.h"

#include "abi/attr.h"
#include "abi/values.h"
#include "live/attrs.h"
#include "live/reference.h"
#include "support/memory.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Events that open together: a group, or one on its own. */
struct opening {
    enum counter_role role;
    size_t first;
    size_t count;
    const struct event_spec *leader; /* whose CPUs they keep to */
    bool per_cpu;
    bool moves; /* see live/reference.h */
};

static const struct event_spec SIDE_BAND_SPEC = {.kind = EVENT_SOFTWARE};

static struct perf_event_attr attr_to_open(const struct plan *plan, enum counter_role role,
                                           size_t event)
{
    if (role == ROLE_SIDE_BAND)
        return plan->side_band;
    const struct perf_event_attr *granted = &plan->events.items[event].granted;
    return role == ROLE_TWIN ? attr_of_twin(plan->request, &plan->specs.items[event], granted)
                             : *granted;
}

static char *explain(const struct refusal *refusal)
{
    char *reason;
    refusal_explain(refusal, &reason);
    char *error = refusal->spec->name
                      ? must_format("cannot count %s: %s", refusal->spec->name, reason)
                      : must_format("cannot follow the target: %s", reason);
    free(reason);
    return error;
}

static bool open_at(struct counters *counters, const struct opening *opening, pid_t task, int cpu,
                    char **error)
{
    const struct plan *plan = counters->plan;
    bool side_band = opening->role == ROLE_SIDE_BAND;
    int leader = -1;
    for (size_t event = opening->first; event < opening->first + opening->count; event++) {
        if (!side_band && plan->events.items[event].source != SOURCE_COUNTER)
            continue;
        struct perf_event_attr attr = attr_to_open(plan, opening->role, event);
        if (leader >= 0)
            attr.disabled = attr.enable_on_exec = 0;
        attr.pinned |= opening->moves;
        int fd = event_open(&attr, task, cpu, leader);
        if (fd < 0 && errno == ESRCH)
            return true;
        if (fd < 0) {
            const struct event_spec *spec = side_band ? &SIDE_BAND_SPEC : &plan->specs.items[event];
            *error = explain(&(struct refusal){errno, spec, &attr, task, cpu, leader >= 0});
            return false;
        }
        if (opening->moves)
            reference_move(plan, fd, task, cpu);
        must(array_push(&counters->all, (struct counter){.fd = fd,
                                                         .cpu = cpu,
                                                         .role = opening->role,
                                                         .event = (uint32_t)event,
                                                         .leads = leader < 0,
                                                         .read_format = attr.read_format}));
        if (leader < 0)
            leader = fd;
    }
    return true;
}

static bool open_everywhere(struct counters *counters, const struct opening *opening,
                            const struct pid_list *tasks, char **error)
{
    const struct event_spec *leader = opening->leader;
    const struct target *target = &counters->plan->request->target;
    const struct cpu_list *cpus = leader->machine_wide ? &leader->cpus : &target->cpus;
    if (opening->role == ROLE_SIDE_BAND)
        cpus = &target->online; /* code that is mapped on one CPU runs on another */
    for (size_t t = 0; t < tasks->count; t++) {
        if (!opening->per_cpu && !open_at(counters, opening, tasks->items[t], -1, error))
            return false;
        for (size_t c = 0; opening->per_cpu && c < cpus->count; c++)
            if (event_spec_allows_cpu(leader, cpus->items[c]) &&
                !open_at(counters, opening, tasks->items[t], cpus->items[c], error))
                return false;
    }
    return true;
}

static bool group_is_pinned(const struct event_list *specs, size_t leader)
{
    return specs->items[leader].attr.pinned && event_list_group_can_multiplex(specs, leader);
}

/*
 * An inherited event can have a ring only if it keeps to one CPU. Without a ring, one descriptor
 * that follows the task everywhere makes each fork cheaper. But when a pinned group finds no
 * counter, its enabled time stops too, so it needs the side band on each CPU as its reference.
 */
static struct opening opening_of_group(const struct plan *plan, size_t first, bool has_ring)
{
    const struct target *target = &plan->request->target;
    struct opening opening = {ROLE_PRIMARY, first, event_list_group_size(&plan->specs, first),
                              &plan->specs.items[first]};
    for (size_t i = first; i < first + opening.count && !opening.leader->cpus.count; i++)
        if (plan->specs.items[i].cpus.count)
            opening.leader = &plan->specs.items[i];
    opening.per_cpu = has_ring || target->kind == TARGET_MACHINE || !target_has_all_cpus(target) ||
                      opening.leader->cpus.count || group_is_pinned(&plan->specs, first);
    return opening;
}

static bool needs_side_band(const struct plan *plan)
{
    if (plan->samples)
        return true;
    if (plan->request->target.kind == TARGET_MACHINE)
        return false;
    for (size_t i = 0; i < plan->specs.count; i += event_list_group_size(&plan->specs, i))
        if (opening_of_group(plan, i, false).per_cpu)
            return true; /* as the reference */
    return false;
}

static void close_from(struct counters *counters, size_t count)
{
    while (counters->all.count > count)
        close(counters->all.items[--counters->all.count].fd);
}

/* A twin is a luxury: one that is refused, such as a fifth breakpoint, is done without. */
static void open_twins(struct counters *counters, size_t first, const struct pid_list *tasks)
{
    struct opening group = opening_of_group(counters->plan, first, false);
    for (size_t event = first; event < first + group.count; event++) {
        struct opening twin = {ROLE_TWIN, event, 1, group.leader, group.per_cpu};
        size_t before = counters->all.count;
        char *error = NULL;
        if (counters->plan->events.items[event].twin &&
            !open_everywhere(counters, &twin, tasks, &error))
            close_from(counters, before);
        free(error);
    }
}

bool counters_open(struct counters *counters, const struct plan *plan, const struct pid_list *tasks,
                   char **error)
{
    *counters = (struct counters){.plan = plan};
    struct opening side_band = {ROLE_SIDE_BAND, 0, 1, &SIDE_BAND_SPEC, true};
    side_band.moves = reference_needs_moving(plan, tasks->count);
    if (needs_side_band(plan) && !open_everywhere(counters, &side_band, tasks, error))
        return false;
    for (size_t i = 0; i < plan->specs.count; i += event_list_group_size(&plan->specs, i)) {
        struct opening group = opening_of_group(plan, i, plan->events.items[i].sampled);
        if (!open_everywhere(counters, &group, tasks, error))
            return false;
    }
    for (size_t i = 0; i < plan->specs.count; i += event_list_group_size(&plan->specs, i))
        open_twins(counters, i, tasks);
    return true;
}

static void read_counter(struct counter *counter)
{
    uint64_t words[3 + 3 * TALLY_MAX_EVENTS];
    /* A pinned event that has lost its counter reads as an empty file. */
    ssize_t size = read(counter->fd, words, sizeof words);
    struct cursor cursor = cursor_over(words, size > 0 ? (size_t)size : 0);
    cursor.big_endian = abi_host_is_big_endian();
    struct abi_values values;
    abi_values_decode(&cursor, counter->read_format, &values);
    if (!values.count) {
        counter->failed = true;
        return;
    }
    struct abi_value own = abi_values_at(&values, 0);
    counter->values =
        (struct counter_values){own.value, values.time_enabled, values.time_running, own.lost};
}

void counters_read(struct counters *counters)
{
    for (size_t i = 0; i < counters->all.count; i++)
        read_counter(&counters->all.items[i]);
}

/* Twice, because a task that is being forked during the first call keeps the earlier state. */
static void control(struct counter *counter, unsigned long request)
{
    for (int i = 0; counter->leads && i < 2; i++)
        counter->failed |= ioctl(counter->fd, request, 0) < 0;
}

void counters_start_side_band(struct counters *counters)
{
    for (size_t i = 0; i < counters->all.count; i++)
        if (counters->all.items[i].role == ROLE_SIDE_BAND)
            control(&counters->all.items[i], PERF_EVENT_IOC_ENABLE);
}

void counters_start(struct counters *counters)
{
    for (size_t i = counters->all.count; i-- > 0;) {
        struct counter *counter = &counters->all.items[i];
        if (counter->role == ROLE_SIDE_BAND) {
            read_counter(counter);
            counter->unmeasured_ns = counter->values.running_ns;
        } else {
            control(counter, PERF_EVENT_IOC_ENABLE);
        }
    }
}

void counters_stop(struct counters *counters)
{
    for (size_t i = 0; i < counters->all.count; i++)
        control(&counters->all.items[i], PERF_EVENT_IOC_DISABLE);
}

void counters_close(struct counters *counters)
{
    close_from(counters, 0);
    array_free(&counters->all);
}
