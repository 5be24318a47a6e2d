/*
 * Why the kernel refused an event. Its errno values say little (nearly anything can be EINVAL), so
 * the cause is found by experiment: the event is tried again with one demand after another removed.
 */
#include "live/event_open.h"

#include "live/pmu.h"
#include "support/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/hw_breakpoint.h>

struct inquiry {
    const struct refusal *refusal;
    const struct event_access *access;
    event_try_fn *attempt;
    struct buffer text;
};

PRINTF_LIKE(3, 4)
static enum refusal_cause conclude(struct inquiry *inquiry, enum refusal_cause cause,
                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&inquiry->text, format, arguments);
    va_end(arguments);
    return cause;
}

static bool opens(const struct inquiry *inquiry, const struct perf_event_attr *attr)
{
    return inquiry->attempt(attr, inquiry->refusal->pid, inquiry->refusal->cpu) == 0;
}

static bool is_denial(int error)
{
    return error == EACCES || error == EPERM;
}

static enum refusal_cause explain_forbidden(struct inquiry *inquiry)
{
    const struct event_access *access = inquiry->access;
    bool by_level =
        !access->privileged && access->paranoid > 2 && access->paranoid != EVENT_PARANOID_UNKNOWN;
    if (by_level && access->call_error == EACCES)
        return conclude(inquiry, REFUSAL_FORBIDDEN,
                        "kernel.perf_event_paranoid is %d, which forbids all counting without "
                        "privilege; run as root, or: sudo sysctl kernel.perf_event_paranoid=2",
                        access->paranoid);
    if (access->filtered)
        return conclude(inquiry, REFUSAL_FORBIDDEN,
                        "a seccomp filter forbids perf_event_open, as in most containers; start "
                        "the container with --cap-add PERFMON, or allow the call in its profile");
    if (!is_denial(access->call_error))
        return conclude(inquiry, REFUSAL_FORBIDDEN,
                        "this kernel, sandbox or emulator has no perf_event_open; it takes a Linux "
                        "kernel built with CONFIG_PERF_EVENTS");
    return conclude(inquiry, REFUSAL_FORBIDDEN,
                    "a security policy (SELinux, AppArmor or a sandbox) forbids perf_event_open; "
                    "its audit log names the rule");
}

static enum refusal_cause explain_absent(struct inquiry *inquiry)
{
    const struct event_spec *spec = inquiry->refusal->spec;
    if (spec->kind == EVENT_HARDWARE && !*spec->pmu)
        return conclude(inquiry, REFUSAL_UNSUPPORTED, NO_PMU_EXPLANATION);
    if (spec->kind == EVENT_BREAKPOINT)
        return conclude(inquiry, REFUSAL_UNSUPPORTED, "this machine has no hardware breakpoints");
    return conclude(inquiry, REFUSAL_UNSUPPORTED,
                    "this %s has no such event; `tally events` lists those that it has",
                    spec->kind == EVENT_HARDWARE ? "CPU" : "kernel");
}

static enum refusal_cause explain_level(struct inquiry *inquiry, const char *what, int level,
                                        const char *way_round)
{
    buffer_printf(&inquiry->text, "%s needs privilege", what);
    if (inquiry->access->paranoid != EVENT_PARANOID_UNKNOWN)
        buffer_printf(&inquiry->text, " while kernel.perf_event_paranoid is %d",
                      inquiry->access->paranoid);
    return conclude(inquiry, REFUSAL_PRIVILEGE,
                    "; %srun as root, or: sudo sysctl kernel.perf_event_paranoid=%d", way_round,
                    level);
}

static enum refusal_cause explain_denial(struct inquiry *inquiry)
{
    const struct refusal *refusal = inquiry->refusal;
    const struct event_access *access = inquiry->access;
    struct perf_event_attr modest = *refusal->attr;
    modest.exclude_user = 0;
    modest.exclude_kernel = modest.exclude_hv = modest.exclude_callchain_kernel = 1;
    int own_error = inquiry->attempt(&modest, 0, refusal->cpu);
    if (own_error == ENOENT && !refusal->spec->machine_wide)
        return explain_absent(inquiry);

    if (access->privileged)
        return conclude(inquiry, REFUSAL_PRIVILEGE,
                        "the kernel denies it even with privilege: it may need CAP_SYS_ADMIN, be "
                        "barred by lockdown or a security policy, or be unsafe to sample");
    if (refusal->pid == -1 && access->paranoid > 0)
        return explain_level(inquiry, "counting whole CPUs", 0, "");
    if (refusal->pid > 0 && !own_error && !opens(inquiry, &modest))
        return conclude(inquiry, REFUSAL_PRIVILEGE,
                        "task %d belongs to another user, or is a setuid program; run as root",
                        (int)refusal->pid);
    if (access->paranoid > 1 && !refusal->attr->exclude_kernel) {
        bool user_mode_serves =
            !own_error && !refusal->attr->exclude_user && !event_spec_needs_kernel(refusal->spec);
        return explain_level(inquiry, "counting in kernel mode", 1,
                             user_mode_serves ? "count user mode alone with :u, " : "");
    }
    if (access->paranoid > 1 && !own_error)
        return explain_level(inquiry, "recording the kernel's stack", 1, "");
    if (refusal->spec->kind == EVENT_TRACEPOINT && access->paranoid > -1)
        return explain_level(inquiry, "this tracepoint", -1, "");
    return conclude(inquiry, REFUSAL_PRIVILEGE, "the kernel keeps it for CAP_PERFMON; run as root");
}

static enum refusal_cause explain_breakpoint(struct inquiry *inquiry)
{
    const struct perf_event_attr *attr = inquiry->refusal->attr;
    struct perf_event_attr both = *attr;
    both.bp_type = HW_BREAKPOINT_RW;
    if (attr->bp_type == HW_BREAKPOINT_R && opens(inquiry, &both))
        return conclude(inquiry, REFUSAL_UNSUPPORTED, "this CPU cannot watch reads alone; use :rw");
    if (attr->bp_type == HW_BREAKPOINT_X && attr->bp_len != sizeof(long))
        return conclude(inquiry, REFUSAL_UNSUPPORTED, "a breakpoint on code takes no length");
    return conclude(inquiry, REFUSAL_UNSUPPORTED,
                    "a breakpoint covers 1, 2, 4 or 8 bytes of the program's own memory, at an "
                    "address that is a multiple of that length");
}

/* The same event, only counted. */
static struct perf_event_attr without_sampling(const struct perf_event_attr *attr)
{
    struct perf_event_attr counted = {.type = attr->type,
                                      .config = attr->config,
                                      .config1 = attr->config1,
                                      .config2 = attr->config2,
                                      .bp_type = attr->bp_type};
    counted.exclude_user = attr->exclude_user;
    counted.exclude_kernel = attr->exclude_kernel;
    counted.exclude_hv = attr->exclude_hv;
    return counted;
}

static enum refusal_cause explain_sampling(struct inquiry *inquiry)
{
    const struct perf_event_attr *attr = inquiry->refusal->attr;
    struct perf_event_attr variant = *attr;
    while (variant.precise_ip) {
        variant.precise_ip--;
        if (opens(inquiry, &variant))
            return conclude(inquiry, REFUSAL_UNSUPPORTED,
                            "this machine cannot sample it that precisely; %s%.*s",
                            variant.precise_ip ? "the most is :" : "leave out :p",
                            (int)variant.precise_ip, "ppp");
    }
    variant.inherit = 0;
    if (attr->inherit && attr->sample_type & PERF_SAMPLE_READ && opens(inquiry, &variant))
        return conclude(inquiry, REFUSAL_UNSUPPORTED,
                        "before Linux 6.12, :S cannot follow new threads and children; add "
                        "--no-inherit");
    variant = without_sampling(attr);
    variant.sample_period = attr->sample_period;
    variant.freq = attr->freq;
    if (opens(inquiry, &variant))
        return conclude(inquiry, REFUSAL_UNSUPPORTED,
                        "this kernel can count it, but not record all that was asked with it; try "
                        "--call-graph none, and without -d");
    return conclude(inquiry, REFUSAL_UNSUPPORTED,
                    "it can be counted here, but not sampled in this way; use --count");
}

static enum refusal_cause explain_invalid(struct inquiry *inquiry)
{
    const struct refusal *refusal = inquiry->refusal;
    const struct perf_event_attr *attr = refusal->attr;
    uint64_t max_rate = inquiry->access->max_sample_rate;
    if (attr->freq && max_rate && attr->sample_freq > max_rate)
        return conclude(inquiry, REFUSAL_OTHER,
                        "%" PRIu64 " Hz is above the kernel's limit of %" PRIu64
                        "; lower -F, or raise kernel.perf_event_max_sample_rate",
                        (uint64_t)attr->sample_freq, max_rate);
    if (refusal->spec->machine_wide && refusal->pid != -1)
        return conclude(inquiry, REFUSAL_UNSUPPORTED,
                        "%s counts for the whole machine and cannot follow a task; add -a",
                        refusal->spec->pmu);
    if (refusal->in_group && opens(inquiry, attr))
        return conclude(inquiry, REFUSAL_NO_ROOM,
                        "its group needs more counters than there are, or mixes PMUs; split the "
                        "group (`tally events` shows the counters)");

    struct perf_event_attr counted = without_sampling(attr);
    if (opens(inquiry, &counted))
        return explain_sampling(inquiry);
    if (refusal->spec->kind == EVENT_BREAKPOINT)
        return explain_breakpoint(inquiry);

    bool excludes = counted.exclude_user || counted.exclude_kernel || counted.exclude_hv;
    counted.exclude_user = counted.exclude_kernel = counted.exclude_hv = 0;
    int error = excludes ? inquiry->attempt(&counted, refusal->pid, refusal->cpu) : EINVAL;
    if (!error)
        return conclude(inquiry, REFUSAL_UNSUPPORTED,
                        "%s cannot tell user mode from kernel mode; leave out :u, :k and :h",
                        refusal->spec->pmu);
    if (is_denial(error) && refusal->spec->kind == EVENT_OTHER_PMU)
        return explain_level(inquiry, "it cannot leave out kernel mode, and counting that", 1, "");
    return explain_absent(inquiry);
}

static enum refusal_cause explain(struct inquiry *inquiry)
{
    const struct refusal *refusal = inquiry->refusal;
    int call_error = inquiry->access->call_error;
    if (is_denial(call_error) || call_error == ENOSYS || call_error == ENODEV)
        return explain_forbidden(inquiry);

    switch (refusal->error) {
    case EACCES:
    case EPERM:
        return explain_denial(inquiry);
    case ENOENT:
    case ENXIO:
        return explain_absent(inquiry);
    case ENODEV:
        if (refusal->cpu >= 0 && inquiry->attempt(refusal->attr, 0, -1) == 0)
            return conclude(inquiry, REFUSAL_NO_TARGET, "CPU %d is offline", refusal->cpu);
        return explain_absent(inquiry);
    case EINVAL:
    case EOPNOTSUPP:
    case E2BIG:
        return explain_invalid(inquiry);
    case ESRCH:
        return conclude(inquiry, REFUSAL_NO_TARGET, "task %d does not exist, or has ended",
                        (int)refusal->pid);
    case ENOSPC:
        return conclude(inquiry, REFUSAL_NO_ROOM, "all the CPU's %s are taken; ask for fewer",
                        refusal->spec->kind == EVENT_BREAKPOINT ? "breakpoint registers (usually 4)"
                                                                : "counters");
    case EBUSY:
        return conclude(inquiry, REFUSAL_NO_ROOM,
                        "another program has sole use of the PMU; try again when it has ended");
    case EMFILE:
    case ENFILE:
        return conclude(inquiry, REFUSAL_OTHER,
                        "too many open files, at one per event, CPU and attached thread; raise "
                        "`ulimit -n`, or ask for fewer events");
    case EOVERFLOW:
        return conclude(inquiry, REFUSAL_OTHER,
                        "the stack depth is above kernel.perf_event_max_stack; raise that");
    default:
        return conclude(inquiry, REFUSAL_OTHER, "perf_event_open: %s", strerror(refusal->error));
    }
}

enum refusal_cause refusal_explain_on(const struct refusal *refusal,
                                      const struct event_access *access, event_try_fn *attempt,
                                      char **explanation)
{
    struct inquiry inquiry = {.refusal = refusal, .access = access, .attempt = attempt};
    enum refusal_cause cause = explain(&inquiry);
    *explanation = must_have(buffer_text(&inquiry.text));
    return cause;
}

enum refusal_cause refusal_explain(const struct refusal *refusal, char **explanation)
{
    struct event_access access;
    event_access_read(&access);
    return refusal_explain_on(refusal, &access, event_try, explanation);
}
