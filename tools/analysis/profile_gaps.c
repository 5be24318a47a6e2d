#include "analysis/profile_gaps.h"

static struct weight taken_by_damage(const struct tally_summary *summary, size_t event)
{
    const struct tally_sum *recorded = summary->recorded[event],
                           *readable = summary->readable[event];
    struct weight taken = {capped_difference(recorded->samples, readable->samples),
                           capped_difference(recorded->sampled, readable->sampled)};
    /* Only the sum of their periods is left, so they are taken as equal. */
    if (taken.samples)
        taken.squares = (double)taken.sampled * (double)taken.sampled / (double)taken.samples;
    return taken;
}

void profile_add_damaged(struct profile *profile, const struct tally_summary *summary, size_t event)
{
    profile_add_outside(profile, FRAME_DAMAGED, taken_by_damage(summary, event));
}

static void add_gap(struct profile *profile, enum frame_kind kind, uint64_t events)
{
    profile_add_outside(profile, kind, (struct weight){.sampled = events});
}

void profile_add_gaps(struct profile *profile, const struct tally_run *run,
                      const struct tally_summary *summary, size_t event, struct gap_doubts *doubts)
{
    struct ledger ledger = ledger_of(run, event, summary);
    /* The ledger counts what damage took as lost, but here it has a frame of its own. */
    add_gap(
        profile, FRAME_LOST,
        capped_difference(ledger.terms[TERM_LOST].value, taken_by_damage(summary, event).sampled));
    add_gap(profile, FRAME_THROTTLED, ledger.terms[TERM_THROTTLED].value);
    add_gap(profile, FRAME_MULTIPLEXED, ledger.terms[TERM_MULTIPLEXED].value);

    struct amount rest = ledger.terms[TERM_UNSAMPLED];
    if (rest.negative)
        doubts->excess = capped_sum(doubts->excess, rest.value);
    else
        add_gap(profile, FRAME_UNSAMPLED, rest.value);
    doubts->unknown += !rest.known;
    doubts->estimated += rest.known && ledger.total_is == TOTAL_ESTIMATED;
    doubts->at_least += rest.known && ledger.total_is == TOTAL_AT_LEAST;
}
