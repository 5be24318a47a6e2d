#include "live/reference.h"

#include "live/attrs.h"

#include <sys/utsname.h>
#include <unistd.h>

#define MAX_MOVES 128 /* each waits some milliseconds for every CPU to take note */

/* The one thing that cannot be probed for. On a kernel that needs no move, one does no harm. */
static bool kernel_has_two_clocks(void)
{
    struct utsname system;
    if (uname(&system))
        return false;
    char *rest;
    long major = strtol(system.release, &rest, 10);
    long minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    return major < 6 || (major == 6 && minor < 2);
}

static bool is_hardware_counter(const struct plan *plan, size_t event)
{
    return plan->specs.items[event].kind == EVENT_HARDWARE &&
           plan->events.items[event].source == SOURCE_COUNTER;
}

bool reference_needs_moving(const struct plan *plan, size_t task_count)
{
    const struct target *target = &plan->request->target;
    if (target->kind == TARGET_MACHINE || task_count * target->online.count > MAX_MOVES)
        return false;
    bool in_sampled_group = false;
    bool in_pinned_group = false;
    for (size_t i = 0; i < plan->events.count; i++) {
        const struct event_spec *spec = &plan->specs.items[i];
        const struct planned_event *event = &plan->events.items[i];
        in_sampled_group = event->sampled || (in_sampled_group && spec->is_member);
        in_pinned_group = spec->attr.pinned || (in_pinned_group && spec->is_member);
        /* A counter that follows the task everywhere, a twin included, keeps its own reference. */
        bool relies_on_side_band = spec->cpus.count || !target_has_all_cpus(target) ||
                                   in_pinned_group || (in_sampled_group && !event->twin);
        if (is_hardware_counter(plan, i) && relies_on_side_band)
            return kernel_has_two_clocks();
    }
    return false;
}

/* A software event that gains a hardware member moves to that member's clock, and stays there. */
void reference_move(const struct plan *plan, int side_band, pid_t task, int cpu)
{
    for (size_t i = 0; i < plan->events.count; i++) {
        const struct event_spec *spec = &plan->specs.items[i];
        if (!is_hardware_counter(plan, i) || !event_spec_allows_cpu(spec, cpu))
            continue;
        struct perf_event_attr attr =
            attr_of_twin(plan->request, spec, &plan->events.items[i].granted);
        int member = event_open(&attr, task, cpu, side_band);
        if (member >= 0)
            close(member);
        return;
    }
}
