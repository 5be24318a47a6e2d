/* Asks the kernel about each event, by opening it. */
#include "cmd/events/survey.h"

#include "live/event_names.h"
#include "support/memory.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <unistd.h>

#define MAX_BREAKPOINTS 16

const char *const FAMILY_NAMES[] = {"hardware", "cache",      "software",
                                    "pmu",      "tracepoint", "breakpoint"};
const char *const FIXED_NAMES[FIXED_KINDS] = {"instructions", "cycles", "ref-cycles", "slots"};

typedef ARRAY(int) descriptor_list;

/* The newest first, since a member that outlived its leader would start to count. */
static void close_all(descriptor_list *descriptors)
{
    while (descriptors->count)
        close(descriptors->items[--descriptors->count]);
    array_free(descriptors);
}

static unsigned count_breakpoints(void)
{
    static const uint64_t watched;
    struct perf_event_attr attr = {.type = PERF_TYPE_BREAKPOINT,
                                   .bp_type = HW_BREAKPOINT_W,
                                   .bp_addr = (uintptr_t)&watched,
                                   .bp_len = HW_BREAKPOINT_LEN_4,
                                   .disabled = 1,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1};
    descriptor_list held = {0};
    for (int event; held.count < MAX_BREAKPOINTS && (event = event_open(&attr, 0, -1, -1)) >= 0;)
        must(array_push(&held, event));
    unsigned count = (unsigned)held.count;
    close_all(&held);
    return count;
}

void survey_machine(struct survey *survey)
{
    event_access_read(&survey->access);
    if (survey->access.call_error) {
        struct event_spec any = {.kind = EVENT_CLOCK};
        struct refusal refusal = {survey->access.call_error, &any, &any.attr, 0, -1, false};
        refusal_explain_on(&refusal, &survey->access, event_try, &survey->forbidden);
    }
    pmu_list_measure(&survey->pmus);
    survey->breakpoints = count_breakpoints();
}

/* Opens it as record would: in user mode alone if that is all that is allowed. Gives -1 if not. */
static int open_and_judge(const struct survey *survey, const struct event_spec *spec, int leader,
                          struct finding *finding)
{
    struct perf_event_attr attr = spec->attr;
    attr.disabled = attr.enable_on_exec = leader < 0;
    pid_t pid = spec->machine_wide ? -1 : 0;
    int cpu = spec->cpus.count ? spec->cpus.items[0] : -1;
    finding->availability = spec->machine_wide ? AVAILABLE_MACHINE_WIDE : AVAILABLE;

    int event = event_open(&attr, pid, cpu, leader);
    if (event < 0 && errno == EACCES && !spec->modes_chosen && !event_spec_needs_kernel(spec)) {
        attr.exclude_kernel = attr.exclude_hv = 1;
        finding->availability = AVAILABLE_USER_MODE;
        event = event_open(&attr, pid, cpu, leader);
    }
    if (event >= 0 && attr.exclude_kernel && event_spec_needs_kernel(spec)) {
        finding->availability = UNAVAILABLE_UNSUPPORTED;
        finding->reason = must_copy("it happens only in kernel mode; leave out :u");
    }
    if (event >= 0)
        return event;

    struct refusal refusal = {errno, spec, &attr, pid, cpu, leader >= 0};
    enum refusal_cause cause =
        refusal_explain_on(&refusal, &survey->access, event_try, &finding->reason);
    bool is_denied = cause == REFUSAL_FORBIDDEN || cause == REFUSAL_PRIVILEGE;
    finding->availability = is_denied                  ? UNAVAILABLE_PRIVILEGE
                            : cause == REFUSAL_NO_ROOM ? UNAVAILABLE_NO_ROOM
                                                       : UNAVAILABLE_UNSUPPORTED;
    return -1;
}

/* Closing a tracepoint takes the kernel tens of milliseconds, so one answers for those like it. */
static const struct finding *finding_for_like(const struct survey *survey,
                                              const struct event_spec *spec)
{
    for (size_t i = 0; spec->kind == EVENT_TRACEPOINT && i < survey->findings.count; i++) {
        const struct event_spec *earlier = &survey->events.items[i];
        if (earlier->kind == EVENT_TRACEPOINT && earlier->modes_chosen == spec->modes_chosen &&
            earlier->attr.exclude_kernel == spec->attr.exclude_kernel &&
            earlier->fires_in_user_mode == spec->fires_in_user_mode)
            return &survey->findings.items[i];
    }
    return NULL;
}

static struct finding describe(const struct event_spec *spec)
{
    for (const struct generic_event *generic = GENERIC_EVENTS; generic->name; generic++)
        if (event_spec_is(spec, generic->type, generic->config))
            return (struct finding){spec->kind == EVENT_HARDWARE ? FAMILY_HARDWARE
                                                                 : FAMILY_SOFTWARE,
                                    generic->alias, must_copy(generic->meaning)};
    char *meaning =
        spec->attr.type == PERF_TYPE_HW_CACHE ? cache_event_meaning(spec->attr.config) : NULL;
    return (struct finding){.family = meaning                          ? FAMILY_CACHE
                                      : spec->kind == EVENT_TRACEPOINT ? FAMILY_TRACEPOINT
                                      : spec->kind == EVENT_BREAKPOINT ? FAMILY_BREAKPOINT
                                                                       : FAMILY_PMU,
                            .meaning = meaning};
}

void survey_judge(struct survey *survey)
{
    /* A group stays open while it grows, and breakpoints to the end: they compete for room. */
    descriptor_list group = {0};
    descriptor_list breakpoints = {0};
    int leader = -1;
    while (survey->findings.count < survey->events.count) {
        const struct event_spec *spec = &survey->events.items[survey->findings.count];
        if (!spec->is_member) {
            close_all(&group);
            leader = -1;
        }
        struct finding finding = describe(spec);
        const struct finding *like = finding_for_like(survey, spec);
        int event = like ? -1 : open_and_judge(survey, spec, leader, &finding);
        if (like) {
            finding.availability = like->availability;
            finding.reason = like->reason ? must_copy(like->reason) : NULL;
        }
        if (event >= 0) {
            descriptor_list *holder = spec->kind == EVENT_BREAKPOINT ? &breakpoints : &group;
            must(array_push(holder, event));
            leader = leader < 0 ? event : leader;
        }
        must(array_push(&survey->findings, finding));
    }
    close_all(&group);
    close_all(&breakpoints);
}

void survey_list(struct survey *survey)
{
    survey_judge(survey);

    /* A refused event takes no counter. One that overfills its group stays, to condemn the group.
     */
    struct event_list granted = {0};
    for (size_t i = 0; i < survey->events.count; i++) {
        enum availability availability = survey->findings.items[i].availability;
        event_list_add(&granted, &survey->events.items[i]);
        if (!is_available(availability) && availability != UNAVAILABLE_NO_ROOM)
            granted.items[i].kind = EVENT_SOFTWARE;
    }
    survey->placements = must_alloc(granted.count, sizeof *survey->placements);
    if (!pmu_predict(&survey->pmus, &granted, survey->placements) && survey->pmus.count &&
        survey->pmus.items[0].watchdog) {
        for (size_t i = 0; i < survey->pmus.count; i++)
            survey->pmus.items[i].watchdog = false;
        survey->fits_without_watchdog = pmu_predict(&survey->pmus, &granted, NULL);
        for (size_t i = 0; i < survey->pmus.count; i++)
            survey->pmus.items[i].watchdog = true;
    }
    event_list_free(&granted);

    for (size_t i = 0; i < survey->events.count; i++)
        if (!is_available(survey->findings.items[i].availability))
            survey->placements[i] = (struct pmu_placement){PMU_COUNTER_ABSENT, PMU_NEVER, 0};
}

enum pmu_sharing survey_sharing(const struct survey *survey)
{
    enum pmu_sharing sharing = PMU_ALWAYS;
    for (size_t i = 0; i < survey->events.count; i++) {
        if (survey->placements[i].sharing == PMU_MULTIPLEXED)
            return PMU_MULTIPLEXED;
        if (survey->placements[i].sharing == PMU_UNKNOWN)
            sharing = PMU_UNKNOWN;
    }
    return sharing;
}

void survey_truncate(struct survey *survey, size_t count)
{
    while (survey->findings.count > count) {
        struct finding *finding = &survey->findings.items[--survey->findings.count];
        free(finding->meaning);
        free(finding->reason);
    }
    event_list_truncate(&survey->events, count);
}

void survey_free(struct survey *survey)
{
    survey_truncate(survey, 0);
    array_free(&survey->findings);
    event_list_free(&survey->events);
    pmu_list_free(&survey->pmus);
    free(survey->placements);
    free(survey->forbidden);
    free(survey->tracepoint_problem);
}
