/* What the recorder settles for on kernels that this machine does not run. */
#include "live/plan.h"
#include "abi/constants.h"
#include "lib/tap.h"

#include <errno.h>

static int newest_kernel(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    (void)pid, (void)cpu;
    return attr->type == PERF_TYPE_SOFTWARE ? 0 : ENOENT;
}

static int linux_6_1(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    bool inherits_reads = attr->inherit && (attr->sample_type & PERF_SAMPLE_READ);
    return inherits_reads ? EINVAL : newest_kernel(attr, pid, cpu);
}

static int linux_5_15(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    return attr->read_format & ABI_FORMAT_LOST ? EINVAL : linux_6_1(attr, pid, cpu);
}

static int linux_4_19(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    return attr->build_id ? EINVAL : linux_5_15(attr, pid, cpu);
}

static int paranoid_2(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    bool kernel_stacks =
        (attr->sample_type & PERF_SAMPLE_CALLCHAIN) && !attr->exclude_callchain_kernel;
    return !attr->exclude_kernel || kernel_stacks ? EACCES : newest_kernel(attr, pid, cpu);
}

struct trial {
    struct request request;
    struct plan plan;
    bool made;
    char *error;
};

/* `counted` may be NULL. */
static void trial_run(struct trial *trial, event_try_fn *kernel, const char *sampled,
                      const char *counted)
{
    *trial = (struct trial){.request.inherit = true};
    trial->made =
        event_list_parse(&trial->request.sampled, sampled, NULL, &trial->error) &&
        (!counted || event_list_parse(&trial->request.counted, counted, NULL, &trial->error)) &&
        plan_make(&trial->plan, &trial->request, kernel, &trial->error);
}

static void trial_free(struct trial *trial)
{
    plan_free(&trial->plan);
    event_list_free(&trial->request.sampled);
    event_list_free(&trial->request.counted);
    free(trial->error);
}

static const struct planned_event *event_named(const struct trial *trial, const char *name)
{
    for (size_t i = 0; i < trial->plan.specs.count; i++)
        if (strcmp(trial->plan.specs.items[i].name, name) == 0)
            return &trial->plan.events.items[i];
    diag("no event %s: %s", name, trial->error ? trial->error : "it was left out");
    exit(1);
}

static const char *note(const struct trial *trial, const char *key)
{
    return tally_pair_find(trial->plan.notes.items, trial->plan.notes.count, key);
}

static void test_features(const char *name, event_try_fn *kernel, bool losses, bool build_ids)
{
    struct trial trial;
    trial_run(&trial, kernel, "page-faults", NULL);
    const struct planned_event *event = event_named(&trial, "page-faults");
    ok(!!(event->granted.read_format & ABI_FORMAT_LOST) == losses &&
           trial.plan.side_band.build_id == build_ids,
       "%s gives up only the features that it lacks", name);
    ok(event->requested.read_format & ABI_FORMAT_LOST, "the request stays as it was made");
    trial_free(&trial);
}

static void test_reading_groups(void)
{
    struct trial trial;
    trial_run(&trial, newest_kernel, "{page-faults,minor-faults}:S", NULL);
    ok(event_named(&trial, "page-faults")->granted.inherit, ":S follows children where it can");
    ok(!event_named(&trial, "minor-faults")->sampled && event_named(&trial, "minor-faults")->twin,
       "a member is only counted, but stops with its leader, so has a twin");
    trial_free(&trial);

    trial_run(&trial, linux_6_1, "{page-faults,minor-faults}:S", NULL);
    ok(!event_named(&trial, "page-faults")->granted.inherit &&
           !event_named(&trial, "task-clock")->granted.inherit,
       "where it cannot, no event does, so that all describe the same tasks");
    contains(note(&trial, "not_inherited"), "children are not followed", "and a note says so");
    trial_free(&trial);
}

static void test_privilege(void)
{
    struct trial trial;
    trial_run(&trial, paranoid_2, "page-faults", NULL);
    const struct planned_event *faults = event_named(&trial, "page-faults");
    ok(faults->granted.exclude_kernel && !faults->requested.exclude_kernel,
       "without privilege the kernel is excluded from what is granted");
    is_number(event_named(&trial, "context-switches")->source, SOURCE_RUSAGE,
              "context switches come from rusage");
    is_number(event_named(&trial, "cpu-migrations")->source, SOURCE_NONE,
              "migrations are left out");
    contains(note(&trial, "kernel_excluded"), "cpu-migrations is left out", "and a note says so");
    trial_free(&trial);

    trial_run(&trial, paranoid_2, "page-faults:k", NULL);
    ok(!trial.made, "a mode that was asked for is never swapped");
    trial_free(&trial);
}

static void test_absent_events(void)
{
    struct trial trial;
    trial_run(&trial, newest_kernel, "cycles", NULL);
    contains(trial.error, "cannot sample", "an absent event cannot be sampled");
    trial_free(&trial);

    trial_run(&trial, newest_kernel, "page-faults",
              "mem:0x1000/name=absent/,faults,cs,context-switches");
    is_number(event_named(&trial, "absent")->source, SOURCE_NONE, "an absent count stays, as such");
    is_number(trial.plan.events.count, 4, "only a count that is also sampled appears once");
    trial_free(&trial);
}

static void test_period_field(const char *event, bool wanted)
{
    struct trial trial;
    trial_run(&trial, newest_kernel, event, NULL);
    ok(trial.made &&
           !!(trial.plan.events.items[0].granted.sample_type & PERF_SAMPLE_PERIOD) == wanted,
       "samples of %s %s their period", event, wanted ? "carry" : "would ignore, if they carried,");
    trial_free(&trial);
}

int main(void)
{
    test_features("the newest kernel", newest_kernel, true, true);
    test_features("Linux 5.15", linux_5_15, false, true);
    test_features("Linux 4.19", linux_4_19, false, false);
    test_reading_groups();
    test_privilege();
    test_absent_events();
    test_period_field("page-faults/period=100/", false);
    test_period_field("page-faults/freq=100/", true);
    test_period_field("task-clock/period=100000/", true);
    return done_testing();
}
