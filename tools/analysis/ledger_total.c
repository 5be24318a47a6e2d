#include "analysis/ledger_total.h"

#include "base/array.h"

#include <string.h>

/* perf_event_attr's numbers, which a recording keeps. */
enum { TYPE_SOFTWARE = 1, TYPE_TRACEPOINT = 2, TYPE_BREAKPOINT = 5 };
enum {
    SOFTWARE_CPU_CLOCK = 0,
    SOFTWARE_TASK_CLOCK = 1,
    SOFTWARE_CONTEXT_SWITCHES = 3,
    SOFTWARE_CPU_MIGRATIONS = 4,
    SOFTWARE_CGROUP_SWITCHES = 11
};

#define NS_PER_SECOND UINT64_C(1000000000)

static const struct tally_attr *attr_of(const struct tally_event *event)
{
    return event->granted ? event->granted : event->requested;
}

static bool is_software(const struct tally_attr *attr, uint64_t config)
{
    return attr->type == TYPE_SOFTWARE && attr->config == config;
}

static bool may_need_a_counter(const struct tally_event *event)
{
    const struct tally_attr *attr = attr_of(event);
    return !attr || (attr->type != TYPE_SOFTWARE && attr->type != TYPE_TRACEPOINT &&
                     attr->type != TYPE_BREAKPOINT);
}

struct event_range group_around(const struct tally_run *run, size_t event)
{
    struct event_range group = {event, event + 1};
    while (group.first > 0 && run->events[group.first]->flags & TALLY_EVENT_GROUP_MEMBER)
        group.first--;
    while (group.end < run->event_count && run->events[group.end]->flags & TALLY_EVENT_GROUP_MEMBER)
        group.end++;
    return group;
}

/* For counts that came without an attr, as from perf stat. */
static bool is_named_as_user_switches(const char *name)
{
    static const char *const NAMES[] = {"context-switches:u", "cs:u", "cpu-migrations:u",
                                        "migrations:u", "cgroup-switches:u"};
    for (size_t i = 0; name && i < COUNT_OF(NAMES); i++)
        if (strcmp(name, NAMES[i]) == 0)
            return true;
    return false;
}

struct event_traits event_traits_of(const struct tally_run *run, size_t event)
{
    const struct tally_event *described = run->events[event];
    const struct tally_attr *attr = attr_of(described);
    struct event_traits traits = {
        .is_sampled = described->flags & TALLY_EVENT_SAMPLED,
        .is_clock = described->unit && strcmp(described->unit, "ns") == 0,
        .can_stop = true,
    };
    struct event_range group = group_around(run, event);
    for (size_t i = group.first; i < group.end; i++) {
        traits.can_multiplex |= may_need_a_counter(run->events[i]);
        traits.is_with_sampler |= (run->events[i]->flags & TALLY_EVENT_SAMPLED) != 0;
    }
    if (!attr) {
        traits.is_kernel_only = traits.excludes_kernel = is_named_as_user_switches(described->name);
        return traits;
    }

    bool is_timer = is_software(attr, SOFTWARE_CPU_CLOCK) || is_software(attr, SOFTWARE_TASK_CLOCK);
    traits.is_clock |= is_timer;
    traits.is_hardware = may_need_a_counter(described);
    traits.excludes_kernel = attr->flags & TALLY_ATTR_EXCLUDE_KERNEL;
    traits.excludes_user = attr->flags & TALLY_ATTR_EXCLUDE_USER;
    /* A clock counts in every mode, whatever it is told. */
    traits.was_denied_kernel = traits.excludes_kernel && !is_timer && described->requested &&
                               !(described->requested->flags & TALLY_ATTR_EXCLUDE_KERNEL);
    traits.is_kernel_only = is_software(attr, SOFTWARE_CONTEXT_SWITCHES) ||
                            is_software(attr, SOFTWARE_CPU_MIGRATIONS) ||
                            is_software(attr, SOFTWARE_CGROUP_SWITCHES);
    /* Events that software counts one at a time are never throttled. */
    traits.can_stop = is_timer || traits.is_hardware || attr->type == TYPE_TRACEPOINT;
    if (attr->flags & TALLY_ATTR_FREQ)
        traits.frequency = attr->sample_period;
    else
        traits.period = attr->sample_period;
    /* For a timer, the kernel turns a frequency into a fixed period. */
    if (is_timer && traits.frequency)
        traits.period = NS_PER_SECOND / traits.frequency;
    return traits;
}

bool was_denied_kernel(const struct tally_run *run, size_t event)
{
    return event_traits_of(run, event).was_denied_kernel;
}

bool reading_is_multiplexed(const struct tally_reading *reading, const struct event_traits *traits)
{
    return traits->can_multiplex &&
           reading_has(reading, TALLY_READING_RUNNING | TALLY_READING_REFERENCE) &&
           reading->running_ns < reading->reference_ns;
}

/* The counter that the total is taken from. */
struct source {
    uint64_t value;
    uint64_t running_ns;
    bool running_known;
    bool is_multiplexed;
    bool is_twin;
};

static struct source best_source(const struct tally_reading *reading,
                                 const struct event_traits *traits)
{
    struct source own = {.value = reading->value,
                         .running_ns = reading->running_ns,
                         .running_known = reading_has(reading, TALLY_READING_RUNNING),
                         .is_multiplexed = reading_is_multiplexed(reading, traits)};
    if (!reading_has(reading, TALLY_READING_TWIN))
        return own;

    struct source twin = {.value = reading->twin_value,
                          .running_ns = reading->twin_running_ns,
                          .running_known = true,
                          .is_multiplexed = traits->is_hardware &&
                                            reading->twin_running_ns < reading->reference_ns,
                          .is_twin = true};
    bool never_throttled = reading_has(reading, TALLY_READING_THROTTLES) && !reading->throttles;
    bool own_ran_longer = twin.is_multiplexed && own.running_ns > twin.running_ns;
    bool own_is_better = own_ran_longer && (never_throttled || !twin.running_ns);
    return own_is_better && reading_has(reading, TALLY_READING_VALUE) ? own : twin;
}

/* A counter stops while it is throttled, though its running time goes on. */
static enum total_basis throttling_doubt(const struct tally_reading *reading,
                                         const struct event_traits *traits)
{
    if (reading->throttles)
        return BASIS_THROTTLED;
    if (!traits->is_sampled)
        return BASIS_COUNTER;
    /* The record of a throttle goes through the same ring as the samples, and is lost like them. */
    bool may_be_unseen = !reading_has(reading, TALLY_READING_THROTTLES) || reading->lost_samples;
    return traits->can_stop && may_be_unseen ? BASIS_MAYBE_THROTTLED : BASIS_COUNTER;
}

/* The reason why a count is only a lower bound, or BASIS_COUNTER if there is none. */
static enum total_basis shortfall(const struct tally_run *run, const struct tally_reading *reading,
                                  const struct event_traits *traits, bool is_twin, bool is_whole)
{
    if (!is_whole)
        return BASIS_CUT_SHORT;
    enum total_basis doubt = is_twin ? BASIS_COUNTER : throttling_doubt(reading, traits);
    if (doubt == BASIS_THROTTLED)
        return doubt;
    /* perf record reads a counter only at a sample, so it misses what follows the last one. */
    if (reading->flags & TALLY_READING_LOWER_BOUND ||
        (run->origin == TALLY_ORIGIN_PERF_DATA && traits->is_with_sampler))
        return BASIS_PARTIAL;
    return doubt;
}

static double percent_of(uint64_t running_ns, uint64_t reference_ns)
{
    double percent = 100 * (double)running_ns / (double)reference_ns;
    return percent < 99.99 ? percent : 99.99;
}

static void conclude(struct ledger *ledger, enum total_is total_is, enum total_basis basis,
                     struct amount total)
{
    ledger->total_is = total_is;
    ledger->basis = basis;
    ledger->total = total;
}

static void judge_count(struct ledger *ledger, const struct tally_reading *reading,
                        struct source source, enum total_basis short_by)
{
    bool is_foreign = reading->flags & TALLY_READING_ESTIMATE;
    ledger->raw_count = amount_if(!is_foreign, source.value);
    /* A scaled count could be too high, so a lower bound stays unscaled. */
    if (short_by != BASIS_COUNTER && !is_foreign)
        conclude(ledger, TOTAL_AT_LEAST, short_by, amount_of(source.value));
    else if (short_by != BASIS_COUNTER)
        conclude(ledger, TOTAL_AT_LEAST, short_by,
                 amount_of(source.is_multiplexed ? capped_ratio(source.value, source.running_ns,
                                                                reading->reference_ns)
                                                 : source.value));
    else if (is_foreign)
        conclude(ledger, TOTAL_ESTIMATED, BASIS_FOREIGN, amount_of(source.value));
    else if (source.is_multiplexed && source.running_ns)
        conclude(ledger, TOTAL_ESTIMATED, BASIS_SCALED,
                 amount_of(capped_ratio(source.value, reading->reference_ns, source.running_ns)));
    else if (source.is_multiplexed)
        conclude(ledger, TOTAL_AT_LEAST, BASIS_PARTIAL, amount_of(source.value));
    else
        conclude(ledger, TOTAL_EXACT, BASIS_COUNTER, amount_of(source.value));
}

void ledger_judge_total(struct ledger *ledger, const struct tally_run *run, size_t event,
                        const struct tally_reading *reading, bool is_whole)
{
    const struct amount none = {0};
    uint32_t flags = run->events[event]->flags;
    struct event_traits traits = event_traits_of(run, event);
    struct source source = best_source(reading, &traits);
    bool has_value = source.is_twin || reading_has(reading, TALLY_READING_VALUE);
    ledger->evidence.has_twin = source.is_twin;
    ledger->evidence.had_to_wait = source.is_multiplexed;
    ledger->evidence.running_ns = source.running_ns;

    if (flags & TALLY_EVENT_NOT_SUPPORTED) {
        /* Every kernel has these events, so the recorder was only kept from seeing them. */
        if (traits.is_kernel_only && run->origin == TALLY_ORIGIN_RECORDED)
            conclude(ledger, TOTAL_NOT_COUNTED, BASIS_KERNEL_ONLY, none);
        else
            conclude(ledger, TOTAL_NOT_SUPPORTED, BASIS_NOT_SUPPORTED, none);
    } else if (flags & TALLY_EVENT_FROM_RUSAGE) {
        if (!has_value)
            conclude(ledger, TOTAL_UNKNOWN, is_whole ? BASIS_NO_COUNTER : BASIS_CUT_SHORT, none);
        else
            judge_count(ledger, reading, (struct source){.value = source.value},
                        shortfall(run, reading, &traits, false, is_whole));
        if (ledger->basis == BASIS_COUNTER)
            ledger->basis = BASIS_RUSAGE;
    } else if (traits.is_kernel_only && traits.excludes_kernel && !source.value) {
        conclude(ledger, TOTAL_NOT_COUNTED, BASIS_KERNEL_ONLY, none);
    } else if (source.running_known && !source.running_ns && !source.value &&
               (is_whole || !traits.is_sampled)) {
        conclude(ledger, TOTAL_NOT_COUNTED, BASIS_NEVER_RAN, none);
        ledger->running_known = true;
        ledger->evidence.had_no_work =
            run->origin == TALLY_ORIGIN_RECORDED && !reading->flags && !reading->reference_ns;
    } else if (!has_value) {
        conclude(ledger, TOTAL_UNKNOWN, is_whole ? BASIS_NO_COUNTER : BASIS_CUT_SHORT, none);
    } else {
        judge_count(ledger, reading, source,
                    shortfall(run, reading, &traits, source.is_twin, is_whole));
        ledger->running_known =
            source.running_known && reading_has(reading, TALLY_READING_REFERENCE);
        if (ledger->running_known)
            ledger->percent_running =
                source.is_multiplexed ? percent_of(source.running_ns, reading->reference_ns) : 100;
    }
}
