/* How much of the true total a profile's samples cover, and reasons to doubt its shares. */
#ifndef ANALYSIS_TRUST_H
#define ANALYSIS_TRUST_H

#include "analysis/ledger.h"
#include "analysis/profile_table.h"

/* One event's ledgers, summed over the runs of a profile. Zero it, then add each. */
struct coverage {
    uint64_t runs;
    /* Of several runs, only the total, `total_is`, `samples` and the terms describe them all. */
    struct ledger ledger;
};

void coverage_add(struct coverage *coverage, const struct ledger *ledger);

#define TRUST_TEXT_SIZE 240

struct trust_warning {
    /* For programs: few_samples, low_coverage, excess, unnamed, damaged or no_periods. */
    const char *key;
    char text[TRUST_TEXT_SIZE]; /* plain ASCII sentences, with nothing from the recording */
};

struct trust {
    struct trust_warning warnings[6];
    size_t count;
};

/* Judges a table's sums. Give the coverage of whole runs even under a filter, or NULL. */
void trust_judge(struct trust *trust, const struct profile_table *table,
                 const struct coverage *coverage);

#endif
