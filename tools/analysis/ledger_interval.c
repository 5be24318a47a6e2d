#include "analysis/ledger_total.h"

/* Readings are cumulative, so a field that went down is no longer to be trusted. */
static uint64_t growth(uint32_t *known, uint32_t field, uint64_t earlier, uint64_t later)
{
    if (later < earlier)
        *known &= ~field;
    return *known & field ? later - earlier : 0;
}

static struct tally_reading difference(const struct tally_reading *a, const struct tally_reading *b)
{
    /* Before the first reading, everything is known to be 0. */
    struct tally_reading step = {.known = a->size ? a->known & b->known : b->known,
                                 .flags = a->flags | b->flags};
    uint32_t *known = &step.known;
    step.value = growth(known, TALLY_READING_VALUE, a->value, b->value);
    step.reference_ns = growth(known, TALLY_READING_REFERENCE, a->reference_ns, b->reference_ns);
    step.running_ns = growth(known, TALLY_READING_RUNNING, a->running_ns, b->running_ns);
    step.twin_value = growth(known, TALLY_READING_TWIN, a->twin_value, b->twin_value);
    step.twin_running_ns =
        growth(known, TALLY_READING_TWIN, a->twin_running_ns, b->twin_running_ns);
    step.lost_samples = growth(known, TALLY_READING_LOST, a->lost_samples, b->lost_samples);
    step.throttles = growth(known, TALLY_READING_THROTTLES, a->throttles, b->throttles);
    step.dropped_samples =
        growth(known, TALLY_READING_DROPPED, a->dropped_samples, b->dropped_samples);
    return step;
}

struct ledger_interval ledger_between(const struct tally_run *run, size_t event,
                                      const struct tally_reading *earlier,
                                      const struct tally_reading *later)
{
    static const struct tally_reading START = {0};
    earlier = earlier ? earlier : &START;
    struct tally_reading step = difference(earlier, later);
    struct event_traits traits = event_traits_of(run, event);
    struct ledger_interval interval = {
        .samples = amount_if(traits.is_sampled, later->samples - earlier->samples),
        .sampled = amount_if(traits.is_sampled, later->sampled - earlier->sampled),
        .lost_samples = amount_if(traits.is_sampled && reading_has(&step, TALLY_READING_LOST),
                                  capped_sum(step.lost_samples, step.dropped_samples)),
        .throttles = amount_if(traits.is_sampled && reading_has(&step, TALLY_READING_THROTTLES),
                               step.throttles),
    };

    /* A sampler can stay stopped long after it was throttled. */
    step.throttles = later->throttles;
    struct ledger ledger = {0};
    ledger_judge_total(&ledger, run, event, &step, true);
    interval.count = ledger.total;
    interval.count_is = ledger.total_is;

    bool slept = reading_has(&step, TALLY_READING_VALUE | TALLY_READING_REFERENCE) &&
                 (!step.reference_ns || !traits.can_multiplex);
    if (ledger.basis == BASIS_NEVER_RAN && slept) {
        interval.count = amount_of(0);
        interval.count_is = TOTAL_EXACT;
    }
    return interval;
}
