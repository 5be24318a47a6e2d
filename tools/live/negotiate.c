#include "live/negotiate.h"

#include "abi/constants.h"
#include "live/attrs.h"
#include "support/kernel_file.h"
#include "support/memory.h"

#include <errno.h>

/* Tries are made on ourselves: a target's own refusals come when the counters are opened. */
static struct refusal try_attr(const struct negotiation *negotiation, const struct event_spec *spec,
                               const struct perf_event_attr *attr)
{
    const struct target *target = &negotiation->plan->request->target;
    bool machine = target->kind == TARGET_MACHINE;
    struct refusal refusal = {.spec = spec, .attr = attr, .pid = machine ? -1 : 0, .cpu = -1};
    if (spec->cpus.count)
        refusal.cpu = spec->cpus.items[0];
    else if (machine)
        refusal.cpu = target->cpus.items[0];
    refusal.error = negotiation->attempt(attr, refusal.pid, refusal.cpu);
    return refusal;
}

static enum refusal_cause explain(const struct negotiation *negotiation,
                                  const struct refusal *refusal, char **reason)
{
    struct event_access access;
    event_access_read(&access);
    return refusal_explain_on(refusal, &access, negotiation->attempt, reason);
}

bool negotiate_side_band(struct negotiation *negotiation, char **reason)
{
    struct perf_event_attr *attr = &negotiation->plan->side_band;
    *attr = attr_of_side_band(negotiation->plan->request);
    struct event_spec spec = {.kind = EVENT_SOFTWARE, .attr = *attr};

    /* Features go newest first: loss counts came in Linux 6.0, and build IDs in 5.12. */
    struct refusal refusal = try_attr(negotiation, &spec, attr);
    if (refusal.error == EINVAL) {
        attr->read_format &= ~(uint64_t)ABI_FORMAT_LOST;
        refusal = try_attr(negotiation, &spec, attr);
    }
    if (refusal.error == EINVAL) {
        attr->build_id = 0;
        refusal = try_attr(negotiation, &spec, attr);
    }
    if (refusal.error)
        explain(negotiation, &refusal, reason);
    return !refusal.error;
}

uint64_t negotiate_rate_limit(void)
{
    int64_t limit = INT64_MAX;
    kernel_file_number(&limit, "/proc/sys/kernel/perf_event_max_sample_rate");
    return (uint64_t)limit;
}

/* False if there is nothing left to give up. */
static bool concede(const struct event_spec *spec, struct perf_event_attr *attr, int error)
{
    if ((error == EACCES || error == EPERM) && !attr->exclude_kernel && !spec->modes_chosen) {
        attr_exclude_kernel(attr);
        return true;
    }
    if (error == EINVAL && attr->inherit && (attr->sample_type & PERF_SAMPLE_READ)) {
        attr->inherit = 0; /* the two go together from Linux 6.12 */
        return true;
    }
    return false;
}

static bool refuse(enum refusal_cause *cause, enum refusal_cause why, char **reason,
                   const char *text)
{
    *cause = why;
    if (reason)
        *reason = must_copy(text);
    return false;
}

bool negotiate_event(struct negotiation *negotiation, const struct event_spec *spec,
                     struct planned_event *event, enum refusal_cause *cause, char **reason)
{
    const struct plan *plan = negotiation->plan;
    if (spec->machine_wide && plan->request->target.kind != TARGET_MACHINE)
        return refuse(cause, REFUSAL_OTHER, reason,
                      "its PMU counts for the whole machine and cannot follow a task; add -a");

    struct perf_event_attr *attr = &event->granted;
    *attr = event->requested;
    if (!(plan->side_band.read_format & ABI_FORMAT_LOST))
        attr->read_format &= ~(uint64_t)ABI_FORMAT_LOST;

    /* plan_obey_rate_limit lowers the granted frequency, and says so. */
    struct perf_event_attr tried;
    struct refusal refusal;
    do {
        tried = *attr;
        if (tried.freq)
            tried.sample_freq = 1;
        refusal = try_attr(negotiation, spec, &tried);
    } while (refusal.error && concede(spec, attr, refusal.error));

    if (refusal.error) {
        *cause = reason ? explain(negotiation, &refusal, reason) : REFUSAL_OTHER;
        return false;
    }
    if (attr->exclude_kernel && event_spec_needs_kernel(spec))
        return refuse(cause, REFUSAL_UNSUPPORTED, reason,
                      spec->modes_chosen
                          ? "it happens only in the kernel, which its modifiers leave out"
                          : "it happens only in the kernel, which needs root, CAP_PERFMON or "
                            "kernel.perf_event_paranoid=1");
    negotiation->kernel_excluded |= attr->exclude_kernel != event->requested.exclude_kernel;
    negotiation->inherit_refused |= attr->inherit != event->requested.inherit;
    return true;
}
