#include "analysis/ledger_pool.h"

#include "support/number.h"

#include <stdio.h>
#include <string.h>

void ledger_pool_add(struct ledger_pool *pool, const struct ledger *ledger, uint64_t run_number)
{
    for (int term = 0; term < TERM_COUNT; term++) {
        struct pooled_term *largest = &pool->largest[term];
        if (!pool->coverage.runs || ledger->terms[term].value > largest->ledger.terms[term].value)
            *largest = (struct pooled_term){run_number, *ledger};
    }
    coverage_add(&pool->coverage, ledger);
}

static const char *verdict_on_sum(const struct ledger *sum)
{
    switch (sum->total_is) {
    case TOTAL_EXACT:
        return "true total (exact)";
    case TOTAL_ESTIMATED:
        return "estimated total";
    case TOTAL_AT_LEAST:
        return "lower bound";
    default:
        return sum->basis == BASIS_FILTERED ? "no true total under a filter" : "no true total";
    }
}

/* Adds the term's line if the run in which it is largest has one. */
static void explain_term(const struct ledger_pool *pool, enum ledger_term term,
                         struct ledger_words *words)
{
    const struct ledger *sum = &pool->coverage.ledger;
    struct ledger_words own;
    ledger_explain(&pool->largest[term].ledger, &own);
    for (size_t i = 0; i < own.line_count; i++) {
        if (own.lines[i].term != term)
            continue;
        struct ledger_line *line = &words->lines[words->line_count++];
        *line = (struct ledger_line){term, sum->terms[term]};
        ledger_size(sum, line->amount, line->size);
        double share;
        if (ledger_share(sum, line->amount, &share))
            snprintf(line->share, sizeof line->share, "%s", number_percent(share).text);
        if (term == TERM_SAMPLED)
            snprintf(line->cause, sizeof line->cause, "%s sample%s",
                     number_grouped(sum->samples.value).text, sum->samples.value == 1 ? "" : "s");
        else
            snprintf(line->cause, sizeof line->cause, "largest in run %s: %.250s",
                     number_plain(pool->largest[term].run_number).text, own.lines[i].cause);
        memcpy(line->advice, own.lines[i].advice, sizeof line->advice);
    }
}

void ledger_pool_explain(const struct ledger_pool *pool, struct ledger_words *words)
{
    const struct ledger *sum = &pool->coverage.ledger;
    ledger_explain(sum, words);
    if (pool->coverage.runs < 2)
        return;
    struct number_text runs = number_grouped(pool->coverage.runs);
    snprintf(words->verdict, sizeof words->verdict, "%s over %s runs", verdict_on_sum(sum),
             runs.text);
    words->advice[0] = words->warning[0] = '\0';
    words->line_count = 0;
    for (enum ledger_term term = 0; sum->is_sampled && term < TERM_COUNT; term++)
        explain_term(pool, term, words);

    if (words->line_count && words->lines[0].share[0])
        snprintf(words->summary, sizeof words->summary, "%.48s, covering %s of %s, the %.100s",
                 words->lines[0].cause, words->lines[0].share, words->total, words->verdict);
    else
        snprintf(words->summary, sizeof words->summary, "%s: %.100s", words->total, words->verdict);
}
