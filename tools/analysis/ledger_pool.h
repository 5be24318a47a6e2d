/* One event's ledgers over any number of runs, and their sum in words. Zero it, then add each. */
#ifndef ANALYSIS_LEDGER_POOL_H
#define ANALYSIS_LEDGER_POOL_H

#include "analysis/ledger_words.h"
#include "analysis/trust.h"

struct ledger_pool {
    struct coverage coverage;
    /* Per term, the run in which it is largest: that run's cause is the one to give. */
    struct pooled_term {
        uint64_t run_number;
        struct ledger ledger;
    } largest[TERM_COUNT];
};

void ledger_pool_add(struct ledger_pool *pool, const struct ledger *ledger, uint64_t run_number);

/* Of a single run, these are the words of ledger_explain. */
void ledger_pool_explain(const struct ledger_pool *pool, struct ledger_words *words);

#endif
