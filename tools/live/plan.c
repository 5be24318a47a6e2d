#include "live/plan.h"

#include "live/attrs.h"
#include "live/clock.h"
#include "live/host.h"
#include "live/negotiate.h"
#include "support/memory.h"

#include <inttypes.h>

#define DEFAULT_SOFTWARE_COUNTS "task-clock,context-switches,cpu-migrations,page-faults"

static struct event_list builtin_events(const char *names)
{
    struct event_list list = {0};
    char *error = NULL;
    if (!event_list_parse(&list, names, NULL, &error))
        free(error);
    return list;
}

static void add_event(struct plan *plan, const struct event_spec *spec,
                      const struct planned_event *event)
{
    event_list_add(&plan->specs, spec);
    must(array_push(&plan->events, *event));
}

static void truncate_events(struct plan *plan, size_t count)
{
    event_list_truncate(&plan->specs, count);
    plan->events.count = count;
}

static bool is_planned(const struct plan *plan, const struct event_spec *spec, bool as_sampled)
{
    for (size_t i = 0; i < plan->specs.count; i++)
        if (event_spec_same(&plan->specs.items[i], spec) &&
            (!as_sampled || plan->events.items[i].sampled))
            return true;
    return false;
}

/* getrusage covers a whole command with its children, in every mode, and nothing else. */
static bool rusage_can_stand_in(const struct request *request, const struct event_spec *spec)
{
    return request->target.kind == TARGET_COMMAND && request->inherit && !request->delay_ns &&
           !spec->modes_chosen;
}

/* Whether the events so far and their twins would all count all of the time. */
static bool fits(const struct plan *plan)
{
    struct event_list opened = {0};
    for (size_t i = 0; i < plan->events.count; i++)
        if (plan->events.items[i].source == SOURCE_COUNTER)
            event_list_add(&opened, &plan->specs.items[i]);
    for (size_t i = 0; i < plan->events.count; i++) {
        struct event_spec twin = plan->specs.items[i];
        twin.is_member = false;
        twin.attr.pinned = 0;
        if (plan->events.items[i].twin)
            event_list_add(&opened, &twin);
    }
    bool all_fit = pmu_predict(&plan->pmus, &opened, NULL);
    event_list_free(&opened);
    return all_fit;
}

/* A throttled sampler stops counting, and takes its group with it. */
static void add_twins(struct plan *plan)
{
    bool in_sampled_group = false;
    for (size_t i = 0; i < plan->events.count; i++) {
        struct planned_event *event = &plan->events.items[i];
        in_sampled_group = event->sampled || (in_sampled_group && plan->specs.items[i].is_member);
        event->twin = in_sampled_group;
        if (event->twin && plan->specs.items[i].kind == EVENT_HARDWARE && !fits(plan))
            event->twin = false;
    }
}

static struct planned_event requested_event(const struct request *request,
                                            const struct event_spec *spec, bool sampled,
                                            bool shares_ring)
{
    return (struct planned_event){.sampled = sampled,
                                  .requested = sampled ? attr_of_sampler(request, spec, shares_ring)
                                                       : attr_of_counter(request, spec)};
}

static bool is_too_fast(const struct event_spec *spec, const struct planned_event *event)
{
    const struct perf_event_attr *attr = &event->requested;
    if (!event->sampled || spec->kind != EVENT_CLOCK)
        return false;
    uint64_t period = attr->freq ? SECOND / earlier_of(attr->sample_freq, negotiate_rate_limit())
                                 : attr->sample_period;
    return period < SHORTEST_CLOCK_PERIOD;
}

/* A count that cannot be had stays in the run as such, unless samples depend on it. */
static bool add_wanted(struct negotiation *negotiation, const struct event_spec *spec,
                       struct planned_event event, bool essential, bool named, char **error)
{
    struct plan *plan = negotiation->plan;
    if (is_too_fast(spec, &event)) {
        *error = must_format("cannot sample %s that often: its period is in nanoseconds, and the "
                             "kernel's timer needs at least %d",
                             spec->name, SHORTEST_CLOCK_PERIOD);
        return false;
    }
    enum refusal_cause cause;
    char *reason = NULL;
    if (!negotiate_event(negotiation, spec, &event, &cause, &reason)) {
        if (essential || (named && cause != REFUSAL_UNSUPPORTED)) {
            *error = must_format("cannot %s %s: %s", event.sampled ? "sample" : "count", spec->name,
                                 reason);
            free(reason);
            return false;
        }
        bool from_rusage = rusage_can_stand_in(plan->request, spec) &&
                           event_spec_is(spec, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
        event.source = from_rusage ? SOURCE_RUSAGE : SOURCE_NONE;
        if (named && !from_rusage)
            pairs_add(&plan->notes, "not_supported", "cannot count %s: %s", spec->name, reason);
        free(reason);
    }
    add_event(plan, spec, &event);
    return true;
}

static bool add_list(struct negotiation *negotiation, const struct event_list *list, bool sample,
                     bool named, char **error)
{
    struct plan *plan = negotiation->plan;
    bool leader_reads = false;
    for (size_t i = 0; i < list->count; i++) {
        const struct event_spec *spec = &list->items[i];
        bool alone = !spec->is_member && event_list_group_size(list, i) == 1;
        if (!sample && alone && is_planned(plan, spec, named))
            continue;
        if (!spec->is_member)
            leader_reads = spec->sample_read;
        bool sampled = sample && !(spec->is_member && leader_reads);
        struct planned_event event = requested_event(plan->request, spec, sampled, list->count > 1);
        if (!add_wanted(negotiation, spec, event, sample, named, error))
            return false;
    }
    return true;
}

/* All of a default or nothing: on a hybrid CPU it is several events. */
static bool add_if_granted(struct negotiation *negotiation, const char *name, bool sample)
{
    struct plan *plan = negotiation->plan;
    struct event_list list = builtin_events(name);
    size_t before = plan->events.count;
    bool granted = plan->pmus.count > 0;
    for (size_t i = 0; granted && i < list.count; i++) {
        const struct event_spec *spec = &list.items[i];
        if (is_planned(plan, spec, false))
            continue;
        struct planned_event event = requested_event(plan->request, spec, sample, list.count > 1);
        enum refusal_cause cause;
        granted = negotiate_event(negotiation, spec, &event, &cause, NULL);
        add_event(plan, spec, &event);
    }
    if (!granted || (!sample && !fits(plan)))
        truncate_events(plan, before);
    event_list_free(&list);
    return plan->events.count > before;
}

static bool add_builtin(struct negotiation *negotiation, const char *names, bool sample,
                        char **error)
{
    struct event_list list = builtin_events(names);
    bool added = add_list(negotiation, &list, sample, false, error);
    event_list_free(&list);
    return added;
}

static bool choose_events(struct negotiation *negotiation, char **error)
{
    static const char *const HARDWARE_COUNTS[] = {"instructions", "branches", "branch-misses"};
    const struct request *request = negotiation->plan->request;
    bool sample = !request->no_samples;

    if (!add_list(negotiation, &request->sampled, sample, true, error))
        return false;
    if (sample && !request->sampled.count && !add_if_granted(negotiation, "cycles", true) &&
        !add_builtin(negotiation, "task-clock", true, error))
        return false;
    if (!add_list(negotiation, &request->counted, false, true, error))
        return false;
    add_twins(negotiation->plan);
    if (request->counted.count)
        return true;

    if (!add_builtin(negotiation, DEFAULT_SOFTWARE_COUNTS, false, error))
        return false;
    if (!sample && !request->sampled.count)
        add_if_granted(negotiation, "cycles", false);
    for (size_t i = 0; i < COUNT_OF(HARDWARE_COUNTS); i++)
        add_if_granted(negotiation, HARDWARE_COUNTS[i], false);
    return true;
}

static void note_kernel_excluded(struct plan *plan)
{
    struct buffer others = {0};
    for (size_t i = 0; i < plan->events.count; i++) {
        enum count_source source = plan->events.items[i].source;
        if (source != SOURCE_COUNTER && event_spec_needs_kernel(&plan->specs.items[i]))
            buffer_printf(&others, ", %s %s", plan->specs.items[i].name,
                          source == SOURCE_RUSAGE ? "comes from rusage" : "is left out");
    }
    pairs_add(&plan->notes, "kernel_excluded",
              "samples and counts (other than clocks) cover user mode only%s; kernel mode needs "
              "root, CAP_PERFMON or kernel.perf_event_paranoid=1",
              (char *)must_have(buffer_text(&others)));
    buffer_free(&others);
}

static void give_up_inheriting(struct plan *plan)
{
    /* Totals that covered more tasks than the samples would leave a gap with no explanation. */
    plan->side_band.inherit = 0;
    for (size_t i = 0; i < plan->events.count; i++) {
        struct planned_event *event = &plan->events.items[i];
        event->granted.inherit = 0;
        if (event->source == SOURCE_RUSAGE)
            event->source = SOURCE_NONE;
    }
    pairs_add(&plan->notes, "not_inherited",
              "new threads and children are not followed: before Linux 6.12, :S rules that out");
}

/* Where perf_event_open is forbidden, a command's times and rusage are still worth having. */
static bool fall_back_to_rusage(struct plan *plan, const char *reason, char **error)
{
    const struct request *request = plan->request;
    const struct event_list *named = request->sampled.count ? &request->sampled : &request->counted;
    if (named->count) {
        *error = must_format("cannot count %s: %s", named->items[0].name, reason);
        return false;
    }
    struct event_list list = builtin_events("task-clock,context-switches,page-faults");
    for (size_t i = 0; i < list.count; i++) {
        struct planned_event event = requested_event(request, &list.items[i], false, false);
        event.source = SOURCE_RUSAGE;
        if (rusage_can_stand_in(request, &list.items[i]))
            add_event(plan, &list.items[i], &event);
    }
    event_list_free(&list);
    if (plan->events.count)
        pairs_add(&plan->notes, "no_counters", "only times and rusage are recorded: %s", reason);
    else
        *error = must_format("cannot count anything: %s", reason);
    return plan->events.count > 0;
}

bool plan_make(struct plan *plan, const struct request *request, event_try_fn *attempt,
               char **error)
{
    *plan = (struct plan){.request = request, .clock_offset_ns = host_clock_offset()};
    struct negotiation negotiation = {.plan = plan, .attempt = attempt};
    char *reason = NULL;
    if (!negotiate_side_band(&negotiation, &reason)) {
        bool usable = fall_back_to_rusage(plan, reason, error);
        free(reason);
        return usable;
    }
    pmu_list_measure(&plan->pmus);
    if (!choose_events(&negotiation, error))
        return false;
    if (plan->events.count > TALLY_MAX_EVENTS) {
        *error = must_format("%zu events are more than the %d that a run can hold",
                             plan->events.count, TALLY_MAX_EVENTS);
        return false;
    }
    plan->counts = true;
    plan->samples = !request->no_samples;
    if (negotiation.inherit_refused)
        give_up_inheriting(plan);
    if (negotiation.kernel_excluded)
        note_kernel_excluded(plan);
    return true;
}

void plan_obey_rate_limit(struct plan *plan)
{
    uint64_t limit = plan->samples ? negotiate_rate_limit() : UINT64_MAX;
    bool lowered = false;
    for (size_t i = 0; i < plan->events.count; i++) {
        struct perf_event_attr *attr = &plan->events.items[i].granted;
        if (attr->freq && attr->sample_freq > limit) {
            attr->sample_freq = limit;
            lowered = true;
        }
    }
    if (lowered)
        pairs_add(&plan->notes, "frequency_lowered",
                  "sampling at %" PRIu64 " Hz, the most that kernel.perf_event_max_sample_rate "
                  "allows",
                  limit);
}

uint64_t plan_sample_time(const struct plan *plan)
{
    return clock_now() - (uint64_t)plan->clock_offset_ns;
}

void plan_free(struct plan *plan)
{
    event_list_free(&plan->specs);
    array_free(&plan->events);
    pmu_list_free(&plan->pmus);
    pairs_free(&plan->notes);
}
