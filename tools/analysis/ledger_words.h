/*
 * A ledger in words, the same for every command. The texts are plain ASCII on one line and hold
 * nothing that came from a recording but numbers, so they need no escaping on a terminal.
 */
#ifndef ANALYSIS_LEDGER_WORDS_H
#define ANALYSIS_LEDGER_WORDS_H

#include "analysis/ledger.h"

#define LEDGER_TEXT_SIZE 320
#define LEDGER_USER_MODE "user mode only" /* see was_denied_kernel */

struct ledger_line {
    enum ledger_term term;
    struct amount amount;
    char size[AMOUNT_TEXT_SIZE];   /* "139,964", "12.50 ms" for a clock, or "unknown" */
    char share[AMOUNT_TEXT_SIZE];  /* of the total: "99.9%", "<0.1%", or "" if there is none */
    char cause[LEDGER_TEXT_SIZE];  /* "partial periods: 2,001 tasks each ended short of ..." */
    char advice[LEDGER_TEXT_SIZE]; /* what to change, as a sentence; "" if not worth changing */
};

struct ledger_words {
    char total[AMOUNT_TEXT_SIZE];   /* as `size`, or "not counted" or "not supported" */
    char verdict[LEDGER_TEXT_SIZE]; /* "true total (exact)", "lower bound: ..." */
    char advice[LEDGER_TEXT_SIZE];  /* how to get a better total, as a sentence; or "" */
    /* None for a counted event. Else `sampled`, then each term that is seen not to be 0. */
    struct ledger_line lines[TERM_COUNT];
    size_t line_count;
    char warning[LEDGER_TEXT_SIZE]; /* "Too few samples to trust a profile. Try -c 1."; or "" */
    /* All in brief: "1 sample covers 0.1% of the true total, 140,064 (99.9% lost)" */
    char summary[LEDGER_TEXT_SIZE];
};

void ledger_explain(const struct ledger *ledger, struct ledger_words *words);

/* Any amount of the ledger's event in the form of `size`. Returns `text`. */
const char *ledger_size(const struct ledger *ledger, struct amount amount,
                        char text[AMOUNT_TEXT_SIZE]);

#endif
