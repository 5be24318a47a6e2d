#include "analysis/trust.h"

#include "support/number.h"

#include <stdio.h>

#define FEW_SAMPLES 100 /* which leave a share of 50% uncertain by 10 points either way */
#define LOW_COVERAGE 0.8
#define HIGH_COVERAGE 1.2

static struct amount sum_of(struct amount one, struct amount other)
{
    if (!one.known || !other.known)
        return (struct amount){0};
    if (one.negative == other.negative)
        return (struct amount){capped_sum(one.value, other.value), true, one.negative};
    struct amount larger = one.value > other.value ? one : other;
    larger.value -= one.value > other.value ? other.value : one.value;
    larger.negative = larger.negative && larger.value;
    return larger;
}

static enum total_is total_is_of_sum(const struct ledger *one, const struct ledger *other)
{
    if (one->total_is == other->total_is)
        return one->total_is;
    if (!one->total.known || !other->total.known)
        return TOTAL_UNKNOWN;
    return one->total_is == TOTAL_AT_LEAST || other->total_is == TOTAL_AT_LEAST ? TOTAL_AT_LEAST
                                                                                : TOTAL_ESTIMATED;
}

void coverage_add(struct coverage *coverage, const struct ledger *ledger)
{
    struct ledger *sum = &coverage->ledger;
    if (!coverage->runs++) {
        *sum = *ledger;
        return;
    }
    sum->total_is = total_is_of_sum(sum, ledger);
    sum->total = sum_of(sum->total, ledger->total);
    sum->samples = sum_of(sum->samples, ledger->samples);
    for (int term = 0; term < TERM_COUNT; term++)
        sum->terms[term] = sum_of(sum->terms[term], ledger->terms[term]);
}

static PRINTF_LIKE(3, 4) void warn(struct trust *trust, const char *key, const char *format, ...)
{
    struct trust_warning *warning = &trust->warnings[trust->count++];
    warning->key = key;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->text, sizeof warning->text, format, arguments);
    va_end(arguments);
}

static void judge_count(struct trust *trust, const struct weight *total)
{
    double effective = weight_effective_samples(total);
    if (total->samples < FEW_SAMPLES)
        warn(trust, "few_samples",
             "Too few samples (%s) to trust the shares. Record for longer, or sample more often "
             "with a higher -F or a lower -c.",
             number_grouped(total->samples).text);
    else if (effective + 0.5 < FEW_SAMPLES)
        warn(trust, "few_samples",
             "Too few samples to trust the shares: their periods vary so much that %s are worth "
             "about %s. Record with a fixed period (-c).",
             number_grouped(total->samples).text, number_decimal(effective, 0).text);
}

static void judge_coverage(struct trust *trust, const struct ledger *ledger)
{
    double covered;
    if (ledger->total_is == TOTAL_AT_LEAST && ledger->terms[TERM_SAMPLED].known &&
        (double)ledger->terms[TERM_SAMPLED].value < LOW_COVERAGE * (double)ledger->total.value)
        warn(trust, "low_coverage",
             "Low coverage: the recorded samples fall well short even of the total's lower bound, "
             "and the rest may have fallen elsewhere. tally stat says why, and what to change.");
    if (!ledger_share(ledger, ledger->terms[TERM_SAMPLED], &covered))
        return;
    if (covered < LOW_COVERAGE)
        warn(trust, "low_coverage",
             "Low coverage: the recorded samples stand for only %s of the true total, and the rest "
             "may have fallen elsewhere. tally stat says why, and what to change.",
             number_percent(covered).text);
    else if (covered > HIGH_COVERAGE)
        warn(trust, "excess",
             "The samples' periods add up to %s of the true total, so some weigh too much. Record "
             "with a fixed period (-c).",
             number_percent(covered).text);
}

void trust_judge(struct trust *trust, const struct profile_table *table,
                 const struct coverage *coverage)
{
    double samples = (double)table->total.samples;
    trust->count = 0;
    judge_count(trust, &table->total);
    if (coverage && coverage->runs)
        judge_coverage(trust, &coverage->ledger);
    if (table->unnamed > table->total.samples / 2)
        warn(trust, "unnamed",
             "Most samples (%s) have no function name. tally symbolize adds names from binaries "
             "or debug files with the same build ID.",
             number_percent((double)table->unnamed / samples).text);
    if (table->damaged)
        warn(trust, "damaged",
             "Damage hides where %s of the samples fell. They count under [damaged], so other "
             "shares may be too low.",
             number_percent((double)table->damaged / samples).text);
    if (table->without_period && table->total.sampled)
        warn(trust, "no_periods", "%s of the samples have no period, and add nothing to a share.",
             number_percent((double)table->without_period / samples).text);
    else if (table->without_period)
        warn(trust, "no_periods", "The samples have no periods, so shares go by their number.");
}
