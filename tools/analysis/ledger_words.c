#include "analysis/ledger_words.h"

#include "analysis/ledger_verdict.h"
#include "support/number.h"

#include <stdio.h>

#define FEW_SAMPLES 100
#define ENOUGH_SAMPLES 1000
#define SHORTEST_HARDWARE_PERIOD 10000
#define WORTH_ADVICE 0.01 /* of the total */

/* "1 sample", "2,001 tasks" */
static void say_count(char text[LEDGER_TEXT_SIZE], uint64_t count, const char *noun)
{
    say(text, "%s %s%s", number_grouped(count).text, noun, count == 1 ? "" : "s");
}

static struct number_text duration(uint64_t ns)
{
    return number_duration(ns > INT64_MAX ? INT64_MAX : (int64_t)ns);
}

const char *ledger_size(const struct ledger *ledger, struct amount amount,
                        char text[AMOUNT_TEXT_SIZE])
{
    const char *sign = amount.negative ? "-" : "";
    if (!amount.known)
        snprintf(text, AMOUNT_TEXT_SIZE, "unknown");
    else if (ledger->scale != 1)
        snprintf(text, AMOUNT_TEXT_SIZE, "%s",
                 number_decimal(amount_scaled(amount, ledger->scale), 2).text);
    else if (ledger->evidence.is_clock && amount.value && amount.value < 10000)
        snprintf(text, AMOUNT_TEXT_SIZE, "%s%.40s ns", sign, number_grouped(amount.value).text);
    else if (ledger->evidence.is_clock)
        snprintf(text, AMOUNT_TEXT_SIZE, "%s%.40s ms", sign,
                 number_decimal((double)amount.value / 1e6, 2).text);
    else
        snprintf(text, AMOUNT_TEXT_SIZE, "%s%.40s", sign, number_grouped(amount.value).text);
    return text;
}

/* The greatest power of ten up to `period`, and at least 1. */
static uint64_t round_period(uint64_t period)
{
    uint64_t round = 1;
    while (round <= period / 10)
        round *= 10;
    return round;
}

/* A period that gives enough samples, and leaves little behind in each task. */
static uint64_t better_period(const struct ledger *ledger)
{
    const struct ledger_evidence *evidence = &ledger->evidence;
    uint64_t counters = capped_product(evidence->tasks, evidence->cpus ? evidence->cpus : 1);
    uint64_t wanted = capped_product(counters, 10);
    uint64_t period = ledger->total.value / (wanted > ENOUGH_SAMPLES ? wanted : ENOUGH_SAMPLES);
    bool would_throttle = evidence->is_hardware && period < SHORTEST_HARDWARE_PERIOD;
    return would_throttle ? SHORTEST_HARDWARE_PERIOD : round_period(period);
}

/* Whether a hardware counter seems to have overflowed faster than it could interrupt. */
static bool is_overrun(const struct ledger *ledger)
{
    const struct ledger_evidence *evidence = &ledger->evidence;
    return evidence->is_hardware && evidence->period &&
           evidence->period < SHORTEST_HARDWARE_PERIOD &&
           ledger->unsampled_cause == CAUSE_UNEXPLAINED && !ledger->terms[TERM_UNSAMPLED].negative;
}

static void say_more_samples(char text[LEDGER_TEXT_SIZE], const struct ledger *ledger)
{
    const struct ledger_evidence *evidence = &ledger->evidence;
    uint64_t period = better_period(ledger);
    if (evidence->is_clock)
        say(text, "Raise -F, or run for longer.");
    else if (ledger->total.known && (!evidence->period || period < evidence->period))
        say(text, "Try -c %s.", number_plain(period).text);
    else
        say(text, "Run for longer.");
}

static void explain_sampled(const struct ledger *ledger, struct ledger_line *line)
{
    char size[AMOUNT_TEXT_SIZE];
    say_count(line->cause, ledger->samples.value, "sample");
    if (ledger->evidence.frequency)
        say(line->cause, " at %s Hz", number_grouped(ledger->evidence.frequency).text);
    else if (ledger->evidence.period)
        say(line->cause, ", period %s",
            ledger->evidence.is_clock
                ? duration(ledger->evidence.period).text
                : ledger_size(ledger, amount_of(ledger->evidence.period), size));
    if (ledger->evidence.merged_samples) {
        say(line->cause, ", whose periods include ");
        say_count(line->cause, ledger->evidence.merged_samples, "skipped tick");
    }
}

static void say_loss(struct ledger_line *line, uint64_t samples, const char *what)
{
    if (!samples)
        return;
    say(line->cause, "%s", line->cause[0] ? "; " : "");
    say_count(line->cause, samples, "sample");
    say(line->cause, " %s", what);
}

static void explain_lost(const struct ledger *ledger, struct ledger_line *line)
{
    const struct ledger_evidence *evidence = &ledger->evidence;
    uint64_t in_kernel = evidence->kernel_lost_samples - evidence->merged_samples;
    say_loss(line, in_kernel, "did not fit in the kernel's buffer");
    if (in_kernel && evidence->lost_is_estimate && line->amount.known)
        say(line->cause, " (their size is an estimate)");
    say_loss(line, evidence->dropped_samples, "came faster than the recorder could write");
    say_loss(line, evidence->damaged_samples, "cannot be read, since the file is damaged");
    if (in_kernel)
        say(line->advice, "Raise -m, or sample less often.");
    else if (evidence->dropped_samples)
        say(line->advice, "Sample less often, or record to a faster disk.");
}

static void explain_throttled(const struct ledger *ledger, struct ledger_line *line)
{
    say(line->cause, "samples came too fast, so the kernel paused sampling");
    if (ledger->throttles.value > 1)
        say(line->cause, " %s times", number_grouped(ledger->throttles.value).text);
    say(line->advice, "%s, or raise kernel.perf_event_max_sample_rate.",
        ledger->evidence.frequency ? "Lower -F" : "Raise -c");
}

static void explain_the_unexplained(const struct ledger *ledger, struct ledger_line *line)
{
    const struct ledger_evidence *evidence = &ledger->evidence;
    say(line->cause, "unexplained");
    if (evidence->twin_skew > line->amount.value / 2)
        say(line->cause, ": the sampling and the counting counter differ by about this much, as "
                         "when they are stopped a moment apart");
    else if (line->amount.negative)
        say(line->cause, ": the other terms add up to more than the total");
    else if (evidence->is_clock && evidence->excludes_user)
        say(line->cause, ": perhaps time outside the kernel, which was counted but not sampled");
    else if (ledger->throttles.value)
        say(line->cause, ": perhaps counted while the kernel paused sampling");
    else if (evidence->is_clock && evidence->excludes_kernel)
        say(line->cause, ": perhaps time in the kernel, which was counted but not sampled");
    else if (evidence->is_hardware)
        say(line->cause, ": perhaps counted between an overflow and its interrupt");
    if (is_overrun(ledger))
        say(line->advice, "Hardware cannot interrupt after so few events. Raise -c to %d or more.",
            SHORTEST_HARDWARE_PERIOD);
}

static void explain_unsampled(const struct ledger *ledger, struct ledger_line *line)
{
    uint64_t tasks = ledger->evidence.tasks;
    switch (ledger->unsampled_cause) {
    case CAUSE_PARTIAL_PERIODS:
        if (ledger->evidence.is_machine_wide)
            say(line->cause, "partial periods: each CPU ended short of its next sample");
        else if (tasks > 1)
            say(line->cause, "partial periods: %s tasks each ended short of their next sample",
                number_grouped(tasks).text);
        else
            say(line->cause, "partial periods: the run ended short of its next sample");
        say_more_samples(line->advice, ledger);
        break;
    case CAUSE_KERNEL_EXCLUDED:
        say(line->cause, "kernel excluded: time in the kernel was counted, but not sampled");
        say(line->advice, "To sample it, record without :u, and as root or with "
                          "kernel.perf_event_paranoid at 1 or less.");
        break;
    case CAUSE_FREQUENCY_MODE:
        say(line->cause, "frequency mode: the kernel keeps changing the period, so periods %s",
            line->amount.negative ? "can add up to more than the total" : "need not add up");
        say(line->advice, "For samples that add up, fix the period: try -c %s.",
            number_plain(better_period(ledger)).text);
        break;
    case CAUSE_MISSED_TICKS:
        say(line->cause, "missed ticks: the timer fired late, as on a busy or virtual machine");
        say(line->advice, "Lower -F, or record on a quieter machine.");
        break;
    default:
        explain_the_unexplained(ledger, line);
    }
}

static bool is_worth_a_line(const struct ledger *ledger, enum ledger_term term)
{
    return term == TERM_SAMPLED || ledger->terms[term].value ||
           (term == TERM_LOST && ledger->lost_samples.value > ledger->evidence.merged_samples) ||
           (term == TERM_THROTTLED && ledger->throttles.value) ||
           (term == TERM_MULTIPLEXED && !ledger->terms[term].known && ledger->running_known &&
            ledger->percent_running < 100);
}

static void explain_term(const struct ledger *ledger, enum ledger_term term,
                         struct ledger_line *line)
{
    *line = (struct ledger_line){.term = term, .amount = ledger->terms[term]};
    ledger_size(ledger, line->amount, line->size);
    if (term == TERM_SAMPLED) {
        explain_sampled(ledger, line);
    } else if (term == TERM_LOST) {
        explain_lost(ledger, line);
    } else if (term == TERM_THROTTLED) {
        explain_throttled(ledger, line);
    } else if (term == TERM_MULTIPLEXED) {
        say(line->cause, "the sampler took turns with other events on too few counters");
        say(line->advice, FEWER_EVENTS);
    } else {
        explain_unsampled(ledger, line);
    }

    double share;
    if (!ledger_share(ledger, line->amount, &share))
        return;
    double size = share < 0 ? -share : share;
    struct number_text percent = number_percent(size);
    snprintf(line->share, sizeof line->share, "%s%.40s",
             share < 0 && percent.text[0] != '<' ? "-" : "", percent.text);
    if (size < (term == TERM_UNSAMPLED ? 5 * WORTH_ADVICE : WORTH_ADVICE))
        line->advice[0] = '\0';
}

/* When too many samples were asked for, asking for more would not help. */
static void warn_of_few_samples(const struct ledger *ledger, struct ledger_words *words)
{
    bool is_census = ledger->total.known && ledger->samples.value >= ledger->total.value;
    if (ledger->samples.value >= FEW_SAMPLES || is_census || ledger->basis == BASIS_FILTERED)
        return;
    say(words->warning, "Too few samples to trust a profile.");
    if (is_overrun(ledger) || ledger->throttles.value ||
        ledger->lost_samples.value > ledger->evidence.merged_samples)
        return;
    say(words->warning, " ");
    say_more_samples(words->warning, ledger);
    /* Say it once. */
    struct ledger_line *last = &words->lines[words->line_count - 1];
    if (last->advice[0] && strstr(words->warning, last->advice))
        last->advice[0] = '\0';
}

static const char *gap_name(const struct ledger *ledger, enum ledger_term term)
{
    static const char *const CAUSES[] = {
        "", "partial periods", "kernel excluded", "frequency mode", "missed ticks", "unexplained"};
    return term == TERM_UNSAMPLED ? CAUSES[ledger->unsampled_cause] : ledger_term_name(term);
}

static void summarize(const struct ledger *ledger, struct ledger_words *words)
{
    char *summary = words->summary;
    if (ledger->is_sampled)
        say_count(summary, ledger->samples.value, "sample");
    if (!words->line_count || !words->lines[0].share[0]) {
        say(summary, "%s", summary[0] ? "; " : "");
        if (ledger->total.known)
            say(summary, "a total of %s: ", words->total);
        else if (ledger->total_is != TOTAL_UNKNOWN)
            say(summary, "%s: ", words->total);
        say(summary, "%s", words->verdict);
        return;
    }
    say(summary, " cover%s %s of the %s total, %s", ledger->samples.value == 1 ? "s" : "",
        words->lines[0].share, ledger->total_is == TOTAL_EXACT ? "true" : "estimated",
        words->total);
    const char *separator = " (";
    for (size_t i = 1; i < words->line_count; i++) {
        const struct ledger_line *line = &words->lines[i];
        if (line->amount.known && line->amount.value < ledger->total.value / 100)
            continue;
        say(summary, "%s%s%s%s", separator, line->share, line->share[0] ? " " : "",
            gap_name(ledger, line->term));
        separator = ", ";
    }
    if (separator[0] == ',')
        say(summary, ")");
}

void ledger_explain(const struct ledger *ledger, struct ledger_words *words)
{
    *words = (struct ledger_words){0};
    if (ledger->total_is == TOTAL_NOT_COUNTED)
        snprintf(words->total, sizeof words->total, "not counted");
    else if (ledger->total_is == TOTAL_NOT_SUPPORTED)
        snprintf(words->total, sizeof words->total, "not supported");
    else
        ledger_size(ledger, ledger->total, words->total);
    ledger_explain_total(ledger, words);

    if (ledger->is_sampled) {
        for (enum ledger_term term = TERM_SAMPLED; term < TERM_COUNT; term++)
            if (is_worth_a_line(ledger, term))
                explain_term(ledger, term, &words->lines[words->line_count++]);
        if (ledger->total_is != TOTAL_NOT_COUNTED)
            warn_of_few_samples(ledger, words);
    }
    summarize(ledger, words);
}
