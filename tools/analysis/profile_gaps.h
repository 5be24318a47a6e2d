/* What a profile lacks of the true total. Call these at a run's end, never under a sample filter.
 */
#ifndef ANALYSIS_PROFILE_GAPS_H
#define ANALYSIS_PROFILE_GAPS_H

#include "analysis/ledger.h"
#include "analysis/profile.h"

/* Adds the samples that were recorded but can no longer be read, as a [damaged] under the root. */
void profile_add_damaged(struct profile *profile, const struct tally_summary *summary,
                         size_t event);

/* Why a profile with gaps is not the exact total. Zero it; it adds up over runs. */
struct gap_doubts {
    uint64_t excess;    /* by which the weights pass the total, as they can in frequency mode */
    uint64_t unknown;   /* runs whose rest is unknown, so that their weights may fall short */
    uint64_t estimated; /* runs whose total is an estimate */
    uint64_t at_least;  /* runs whose total is a lower bound */
};

/*
 * Adds the ledger's terms as gap frames. After this and profile_add_damaged, the run's weights add
 * up to its total, but for what `doubts` says. Nothing is ever rescaled.
 */
void profile_add_gaps(struct profile *profile, const struct tally_run *run,
                      const struct tally_summary *summary, size_t event, struct gap_doubts *doubts);

#endif
