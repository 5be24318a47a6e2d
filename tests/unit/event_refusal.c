/* The causes given for refusals, on a kernel that the test plays by perf_event_open(2)'s rules. */
#include "lib/tap.h"
#include "live/event_open.h"
#include "support/memory.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>

#define OTHER_USERS_TASK 77
#define ENDED_TASK 78
#define OFFLINE_CPU 9
#define COUNTING_PMU 9 /* as msr: no sampling, and no telling modes apart */
#define MAX_RATE 1000

static struct event_access machine;

static int check_hardware(const struct perf_event_attr *attr)
{
    if (attr->type == PERF_TYPE_HARDWARE && attr->config > PERF_COUNT_HW_INSTRUCTIONS)
        return ENOENT;
    if (attr->type == COUNTING_PMU && (attr->sample_period || attr->exclude_kernel))
        return EINVAL;
    if (attr->type == PERF_TYPE_BREAKPOINT &&
        (attr->bp_type == HW_BREAKPOINT_R || attr->bp_addr % attr->bp_len))
        return EINVAL;
    return attr->precise_ip > 1 ? EOPNOTSUPP : 0;
}

static int played_kernel(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    int paranoid = machine.privileged ? -1 : machine.paranoid;
    if (machine.call_error)
        return machine.call_error;
    if (paranoid > 1 && !attr->exclude_kernel)
        return EACCES;
    if ((attr->freq && attr->sample_freq > MAX_RATE) ||
        (attr->inherit && attr->sample_type & PERF_SAMPLE_READ))
        return EINVAL;
    if (pid == ENDED_TASK)
        return ESRCH;
    int error = check_hardware(attr);
    if (error)
        return error;
    if ((pid == -1 && paranoid > 0) || (pid == OTHER_USERS_TASK && !machine.privileged))
        return EACCES;
    return cpu == OFFLINE_CPU ? ENODEV : 0;
}

#define ROOT \
    { \
        2, true \
    }
#define USER \
    { \
        2 \
    }

static const struct refusal_case {
    const char *name;
    struct event_access access;
    const char *event;
    enum refusal_cause cause;
    const char *remark;
    pid_t pid;
    int cpu;
    uint32_t type; /* in place of the event's */
    int error;     /* in place of the kernel's, for what depends on other events */
} CASES[] = {
    {"Debian's level 3", {3, .call_error = EACCES}, "cs", REFUSAL_FORBIDDEN, "paranoid=2"},
    {"a container", {3, false, true, EPERM}, "cs", REFUSAL_FORBIDDEN, "seccomp"},
    {"an emulator", {2, .call_error = ENOSYS}, "cs", REFUSAL_FORBIDDEN, "CONFIG_PERF_EVENTS"},
    {"a security module", {2, true, false, EACCES}, "cs", REFUSAL_FORBIDDEN, "security policy"},
    {"an absent event", ROOT, "branches", REFUSAL_UNSUPPORTED, "no hardware counters"},
    {"an absent event behind EACCES", USER, "branches", REFUSAL_UNSUPPORTED, "no hardware"},
    {"kernel mode", USER, "faults", REFUSAL_PRIVILEGE, "with :u"},
    {"an event of the kernel alone", USER, "cs", REFUSAL_PRIVILEGE, "is 2; run as root"},
    {"whole CPUs", {1}, "faults", REFUSAL_PRIVILEGE, "paranoid=0", .pid = -1},
    {"another user's task", USER, "faults:u", REFUSAL_PRIVILEGE, "another user", OTHER_USERS_TASK},
    {"a task that has ended", ROOT, "faults", REFUSAL_NO_TARGET, "task 78", ENDED_TASK},
    {"an offline CPU", ROOT, "faults", REFUSAL_NO_TARGET, "CPU 9 is offline", .cpu = OFFLINE_CPU},
    {"too high a rate", ROOT, "cycles/freq=1001/", REFUSAL_OTHER, "limit of 1000"},
    {"too much precision", ROOT, "cycles/period=9/ppp", REFUSAL_UNSUPPORTED, "the most is :p"},
    {"an inherited :S", ROOT, "cycles/period=9/S", REFUSAL_UNSUPPORTED, "--no-inherit"},
    {"a PMU that only counts", ROOT, "r0/period=9/", REFUSAL_UNSUPPORTED, "--count",
     .type = COUNTING_PMU},
    {"a PMU without modes", ROOT, "r0:u", REFUSAL_UNSUPPORTED, "leave out :u",
     .type = COUNTING_PMU},
    {"a breakpoint on reads", ROOT, "mem:0x10:r", REFUSAL_UNSUPPORTED, "use :rw"},
    {"a misaligned breakpoint", ROOT, "mem:0x11/4", REFUSAL_UNSUPPORTED, "multiple of that length"},
    {"a fifth breakpoint", ROOT, "mem:0x10", REFUSAL_NO_ROOM, "registers", .error = ENOSPC},
    {"an overfull group", ROOT, "cycles", REFUSAL_NO_ROOM, "split the group", .error = EINVAL},
    {"a lack of descriptors", ROOT, "cycles", REFUSAL_OTHER, "ulimit -n", .error = EMFILE}};

static void check(const struct refusal_case *test)
{
    static const struct event_roots NOWHERE = {"/nonexistent", "/nonexistent"};
    struct event_list events = {0};
    char *text;
    must(event_list_parse(&events, test->event, &NOWHERE, &text));
    const struct event_spec *spec = events.items;
    struct perf_event_attr attr = spec->attr;
    attr.type = test->type ? test->type : attr.type;
    attr.freq = spec->frequency != 0;
    attr.sample_period = spec->period + spec->frequency;
    attr.sample_type = spec->sample_read ? PERF_SAMPLE_READ : 0;
    attr.inherit = 1;

    machine = test->access;
    machine.max_sample_rate = MAX_RATE;
    int error = test->error ? test->error : played_kernel(&attr, test->pid, test->cpu);
    struct refusal refusal = {error, spec, &attr, test->pid, test->cpu, test->error != 0};
    enum refusal_cause cause = refusal_explain_on(&refusal, &machine, played_kernel, &text);
    is_number(cause, test->cause, "%s is sorted under its cause", test->name);
    contains(text, test->remark, "%s is explained with \"%s\"", test->name, test->remark);
    free(text);
    event_list_free(&events);
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        check(&CASES[i]);
    return done_testing();
}
