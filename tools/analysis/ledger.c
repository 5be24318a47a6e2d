#include "analysis/ledger.h"

#include "analysis/ledger_total.h"

#include <string.h>

#define LONGEST_TICK_NS UINT64_C(10000000)

static const struct tally_reading NO_READING = {.size = sizeof NO_READING};

/* All that the terms are worked out from. */
struct account {
    const struct tally_reading *reading;
    const struct tally_outcome *outcome;
    struct event_traits traits;
    struct tally_sum recorded;
    struct tally_sum readable;
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Samples that came without periods stand for an unknown number of events, not for none. */
static struct amount sum_of_periods(struct tally_sum sum)
{
    return amount_if(sum.sampled || !sum.samples, sum.sampled);
}

static struct ledger blank_ledger(const struct tally_run *run, size_t event,
                                  const struct event_traits *traits)
{
    double scale = run->events[event]->scale;
    const char *target = tally_pair_find(run->facts, run->fact_count, "target");
    return (struct ledger){
        .is_sampled =
            traits->is_sampled && !(run->events[event]->flags & TALLY_EVENT_NOT_SUPPORTED),
        .scale = scale == 0 ? 1 : scale,
        .evidence = {.period = traits->period,
                     .frequency = traits->frequency,
                     .origin = run->origin,
                     .is_clock = traits->is_clock,
                     .is_hardware = traits->is_hardware,
                     .is_machine_wide = target && strcmp(target, "machine") == 0,
                     .excludes_kernel = traits->excludes_kernel,
                     .excludes_user = traits->excludes_user,
                     .was_denied_kernel = traits->was_denied_kernel},
    };
}

/* What the samples that the kernel could not deliver stood for. */
static struct amount kernel_loss(struct ledger_evidence *evidence, const struct account *account)
{
    const struct tally_reading *reading = account->reading;
    uint64_t period = account->traits.period;
    uint64_t delivered = capped_sum(account->recorded.samples, reading->dropped_samples);
    uint64_t delivered_sum = capped_sum(account->recorded.sampled, reading->dropped_sampled);
    uint64_t lost = reading->lost_samples;
    if (!lost)
        return amount_of(0);

    if (account->traits.is_clock && period) {
        /* Some kernels count a tick as lost and yet add its time to the next sample. */
        uint64_t ticks = capped_ratio(delivered_sum, 1, period);
        evidence->merged_samples = smaller(lost, capped_difference(ticks, delivered));
        evidence->lost_is_estimate = true;
        return amount_of(capped_product(lost - evidence->merged_samples, period));
    }
    if (period && delivered_sum == capped_product(delivered, period)) {
        evidence->lost_is_estimate = reading->flags & TALLY_READING_LOSS_INEXACT ||
                                     reading->throttles; /* whose records are lost too */
        return amount_of(capped_product(lost, period));
    }
    evidence->lost_is_estimate = true;
    return delivered && delivered_sum ? amount_of(capped_ratio(delivered_sum, lost, delivered))
                                      : (struct amount){0};
}

static void settle_lost(struct ledger *ledger, const struct account *account)
{
    const struct tally_reading *reading = account->reading;
    struct ledger_evidence *evidence = &ledger->evidence;
    evidence->kernel_lost_samples = reading->lost_samples;
    evidence->dropped_samples = reading->dropped_samples;
    evidence->damaged_samples =
        capped_difference(account->recorded.samples, account->readable.samples);
    uint64_t taken_samples = capped_sum(evidence->dropped_samples, evidence->damaged_samples);
    uint64_t taken =
        capped_sum(reading->dropped_sampled,
                   capped_difference(account->recorded.sampled, account->readable.sampled));

    struct amount in_kernel = kernel_loss(evidence, account);
    /* An estimate must not claim more than the sampler counted. */
    if (evidence->lost_is_estimate && reading_has(reading, TALLY_READING_VALUE)) {
        uint64_t delivered = capped_sum(account->readable.sampled, taken);
        in_kernel.value = smaller(in_kernel.value, capped_difference(reading->value, delivered));
    }
    bool known = reading_has(reading, TALLY_READING_LOST) || taken_samples;
    ledger->lost_samples = amount_if(known, capped_sum(reading->lost_samples, taken_samples));
    ledger->terms[TERM_LOST] =
        amount_if(known && (in_kernel.known || taken), capped_sum(in_kernel.value, taken));
}

/* Divides what the sampler did not count between multiplexing and throttling. */
static void settle_uncounted(struct ledger *ledger, const struct account *account)
{
    const struct tally_reading *reading = account->reading;
    bool has_twin = ledger->evidence.has_twin;
    bool has_gap = ledger->total.known && reading_has(reading, TALLY_READING_VALUE);
    uint64_t total = ledger->total.value;
    uint64_t gap = capped_difference(total, reading->value);

    struct amount multiplexed = {0};
    if (!reading_is_multiplexed(reading, &account->traits)) {
        multiplexed.known = !account->traits.can_multiplex ||
                            reading_has(reading, TALLY_READING_RUNNING | TALLY_READING_REFERENCE);
    } else if (has_twin && reading->throttles) {
        uint64_t waited_ns = reading->reference_ns - reading->running_ns;
        multiplexed =
            amount_if(has_gap, smaller(gap, capped_ratio(total, waited_ns, reading->reference_ns)));
    } else {
        multiplexed = amount_if(has_gap && (has_twin || ledger->total_is == TOTAL_ESTIMATED), gap);
    }

    struct amount throttled = amount_if(has_gap && has_twin, gap - multiplexed.value);
    if (!reading->throttles)
        throttled = amount_if(ledger->throttles.known && ledger->basis != BASIS_MAYBE_THROTTLED, 0);

    ledger->terms[TERM_MULTIPLEXED] = multiplexed;
    ledger->terms[TERM_THROTTLED] = throttled;
    /* Sampler and twin cannot be started or stopped at one instant. That is not throttling. */
    if (has_gap && has_twin)
        ledger->evidence.twin_skew = total < reading->value
                                         ? reading->value - total
                                         : gap - multiplexed.value - throttled.value;
}

/* The sum of the terms before `unsampled`. False if that is past the range of a count. */
static bool sum_terms(const struct ledger *ledger, uint64_t *sum)
{
    bool fits = true;
    *sum = 0;
    for (int term = 0; term < TERM_UNSAMPLED; term++) {
        fits = fits && ledger->terms[term].value <= UINT64_MAX - *sum;
        *sum = capped_sum(*sum, ledger->terms[term].value);
    }
    return fits;
}

/* With a fixed period, samples vouch for events that no reading has seen. */
static void bound_by_samples(struct ledger *ledger, const struct account *account)
{
    if (!account->traits.period || !account->recorded.samples)
        return;
    uint64_t bound = account->recorded.sampled;
    if (!ledger->evidence.lost_is_estimate)
        bound = capped_sum(account->readable.sampled, ledger->terms[TERM_LOST].value);
    if (ledger->total.known)
        bound = capped_sum(bound, ledger->terms[TERM_THROTTLED].value);
    if (bound > ledger->total.value) {
        ledger->total = amount_of(bound);
        ledger->total_is = TOTAL_AT_LEAST;
    }
}

/* System time is itself a sample, taken at each tick: this allows it three standard deviations. */
static bool could_be_chance(uint64_t shortfall_ns, uint64_t expected_ns)
{
    double deviation_squared = (double)expected_ns * (double)LONGEST_TICK_NS;
    return (double)shortfall_ns * (double)shortfall_ns <= 9 * deviation_squared;
}

static enum unsampled_cause cause_of(const struct ledger *ledger, const struct account *account)
{
    const struct ledger_evidence *evidence = &ledger->evidence;
    struct amount rest = ledger->terms[TERM_UNSAMPLED];
    if (!rest.value)
        return CAUSE_NONE;
    if (evidence->frequency && !evidence->period)
        return CAUSE_FREQUENCY_MODE;
    if (rest.negative || !evidence->period)
        return CAUSE_UNEXPLAINED;

    /* A clock counts time in the kernel even where it may not sample there. */
    bool hides_kernel = evidence->is_clock && evidence->excludes_kernel;
    bool knows_system = (account->outcome->known & TALLY_OUTCOME_CPU) && !evidence->is_machine_wide;
    uint64_t system_ns = account->outcome->system_ns;
    if (hides_kernel && knows_system && system_ns >= rest.value - rest.value / 2)
        return CAUSE_KERNEL_EXCLUDED;

    /* Each task leaves less than a period on each CPU. Unknown counts are taken as the least. */
    uint64_t counters =
        capped_product(evidence->tasks ? evidence->tasks : 1, evidence->cpus ? evidence->cpus : 1);
    if (rest.value <= capped_product(evidence->period - 1, counters))
        return CAUSE_PARTIAL_PERIODS;

    if (!evidence->is_clock || evidence->excludes_user || ledger->throttles.value ||
        evidence->twin_skew > rest.value / 2)
        return CAUSE_UNEXPLAINED;
    uint64_t beyond_system = capped_difference(rest.value, system_ns);
    if (hides_kernel && (!knows_system || beyond_system <= 2 * LONGEST_TICK_NS))
        return CAUSE_KERNEL_EXCLUDED;
    if (hides_kernel && could_be_chance(beyond_system, rest.value))
        return CAUSE_UNEXPLAINED;
    return rest.value <= ledger->total.value / 2 ? CAUSE_MISSED_TICKS : CAUSE_UNEXPLAINED;
}

static void settle_terms(struct ledger *ledger, const struct account *account)
{
    const struct tally_reading *reading = account->reading;
    ledger->samples = amount_of(account->readable.samples);
    ledger->throttles =
        amount_if(reading_has(reading, TALLY_READING_THROTTLES), reading->throttles);
    ledger->terms[TERM_SAMPLED] = sum_of_periods(account->readable);
    settle_lost(ledger, account);
    settle_uncounted(ledger, account);

    /* Samples made after the last reading are in no counter's total, so there is no rest. */
    bool is_behind =
        ledger->basis == BASIS_CUT_SHORT && account->recorded.samples > reading->samples;
    if (is_behind || ledger->total_is == TOTAL_UNKNOWN) {
        bound_by_samples(ledger, account);
        return;
    }
    uint64_t sum;
    if (!ledger->total.known || !ledger->terms[TERM_SAMPLED].known || !sum_terms(ledger, &sum))
        return;
    uint64_t total = ledger->total.value;
    ledger->terms[TERM_UNSAMPLED] = (struct amount){
        .value = total < sum ? sum - total : total - sum, .known = true, .negative = total < sum};
    ledger->unsampled_cause = cause_of(ledger, account);
}

/* Throttling a sampler stops the counters of its whole group, from Linux 6.16 on. */
static uint64_t throttles_in_group(const struct tally_run *run, size_t event,
                                   const struct tally_checkpoint *checkpoint)
{
    struct event_range group = group_around(run, event);
    uint64_t throttles = 0;
    for (size_t i = group.first; i < group.end; i++)
        if (checkpoint->readings[i])
            throttles = capped_sum(throttles, checkpoint->readings[i]->throttles);
    return throttles;
}

/* A twin starts first and stops last, and counts what software counts just as its sampler does. */
static bool twin_missed_some(const struct tally_reading *reading, const struct event_traits *traits)
{
    return !traits->is_clock && !traits->is_hardware &&
           reading_has(reading, TALLY_READING_VALUE | TALLY_READING_TWIN) &&
           reading->twin_value < reading->value;
}

/* As on a hybrid CPU, when the run stays on the other kind of core. */
static bool ran_elsewhere(const struct tally_run *run, const struct tally_reading *reading,
                          const struct tally_checkpoint *checkpoint)
{
    if (!reading_has(reading, TALLY_READING_VALUE | TALLY_READING_REFERENCE) ||
        reading->reference_ns || reading->flags || run->origin != TALLY_ORIGIN_RECORDED)
        return false;
    for (size_t i = 0; i < run->event_count; i++)
        if (checkpoint->readings[i] && checkpoint->readings[i]->running_ns)
            return true;
    return false;
}

struct ledger ledger_of(const struct tally_run *run, size_t event,
                        const struct tally_summary *summary)
{
    const struct tally_checkpoint *last = summary->checkpoint;
    const struct tally_reading *reading =
        last && last->readings[event] ? last->readings[event] : &NO_READING;
    struct account account = {.reading = reading,
                              .outcome = summary->outcome,
                              .traits = event_traits_of(run, event),
                              .recorded = {reading->samples, reading->sampled}};
    if (summary->recorded)
        account.recorded = *summary->recorded[event];
    account.readable = summary->readable ? *summary->readable[event] : account.recorded;

    uint32_t status = summary->outcome->status;
    bool is_whole = status != TALLY_RUN_INCOMPLETE &&
                    (last ? last->flags & TALLY_CHECKPOINT_FINAL : status != TALLY_RUN_DAMAGED);

    struct ledger ledger = blank_ledger(run, event, &account.traits);
    ledger.evidence.tasks = ledger.evidence.is_machine_wide ? 1 : reading->tasks;
    ledger.evidence.cpus = reading->cpus;
    ledger.evidence.as_of_ns = last ? last->time_ns : 0;
    struct tally_reading in_group = *reading;
    in_group.throttles = last ? throttles_in_group(run, event, last) : 0;
    if (twin_missed_some(reading, &account.traits)) {
        in_group.known &= ~(uint32_t)TALLY_READING_TWIN;
        in_group.flags |= TALLY_READING_LOWER_BOUND;
    }
    ledger_judge_total(&ledger, run, event, &in_group, is_whole);
    if (ledger.basis == BASIS_NEVER_RAN && last && is_whole && ran_elsewhere(run, reading, last)) {
        ledger.total = ledger.raw_count = amount_of(0);
        ledger.total_is = TOTAL_EXACT;
        ledger.basis = BASIS_UNVISITED;
        ledger.running_known = false;
    }
    if (ledger.is_sampled)
        settle_terms(&ledger, &account);
    return ledger;
}

struct ledger ledger_of_filtered(const struct tally_run *run, size_t event,
                                 struct tally_sum matched)
{
    struct event_traits traits = event_traits_of(run, event);
    struct ledger ledger = blank_ledger(run, event, &traits);
    ledger.basis = BASIS_FILTERED;
    ledger.samples = amount_if(ledger.is_sampled, matched.samples);
    if (ledger.is_sampled)
        ledger.terms[TERM_SAMPLED] = sum_of_periods(matched);
    return ledger;
}

bool ledger_share(const struct ledger *ledger, struct amount amount, double *share)
{
    bool adds_up = !ledger->is_sampled || ledger->terms[TERM_UNSAMPLED].known;
    if (!amount.known || !ledger->total.value || !total_is_usable(ledger->total_is) || !adds_up)
        return false;
    *share = amount_scaled(amount, 1) / (double)ledger->total.value;
    return true;
}

const char *total_is_name(enum total_is total_is)
{
    static const char *const NAMES[] = {"unknown",  "exact",       "estimated",
                                        "at_least", "not_counted", "not_supported"};
    return NAMES[total_is];
}

const char *unsampled_cause_name(enum unsampled_cause cause)
{
    static const char *const NAMES[] = {
        "", "partial_periods", "kernel_excluded", "frequency_mode", "missed_ticks", "unexplained"};
    return NAMES[cause];
}

const char *ledger_term_name(enum ledger_term term)
{
    static const char *const NAMES[] = {"sampled", "lost", "throttled", "multiplexed", "unsampled"};
    return NAMES[term];
}
