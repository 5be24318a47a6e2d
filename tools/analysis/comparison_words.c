/* A comparison's rows as people read them. */
#include "analysis/comparison.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const char *words;
} VERDICTS[] = {
    [VERDICT_NO_CHANGE] = {"no_significant_change", "no significant change"},
    [VERDICT_INCREASED] = {"increased", "increased"},
    [VERDICT_DECREASED] = {"decreased", "decreased"},
    [VERDICT_TOO_FEW_RUNS] = {"too_few_runs", "too few runs"},
    [VERDICT_NOT_MEASURED] = {"not_measured", "not measured on both sides"},
};

const char *verdict_name(enum verdict verdict)
{
    return VERDICTS[verdict].name;
}

const char *verdict_words(enum verdict verdict)
{
    return VERDICTS[verdict].words;
}

const char *comparison_metric_words(const struct comparison_row *row)
{
    switch (row->kind) {
    case METRIC_WALL_TIME:
        return "wall time";
    case METRIC_CPU_TIME:
        return "CPU time";
    case METRIC_PEAK_MEMORY:
        return "peak memory";
    default:
        return row->metric;
    }
}

struct number_text comparison_median_text(const struct comparison_row *row, size_t side)
{
    struct number_text text = {""};
    double value = row->medians[side];
    if (!row->runs[side])
        return text;
    if (value < 9e18 && strcmp(row->unit, "ns") == 0)
        return number_duration(llround(value));
    if (value < 9e18 && strcmp(row->unit, "bytes") == 0)
        return number_bytes((uint64_t)llround(value));
    int decimals = value == floor(value) ? 0 : 2 * value == floor(2 * value) ? 1 : 3;
    snprintf(text.text, sizeof text.text, "%.31s%s%.15s", number_decimal(value, decimals).text,
             *row->unit ? " " : "", row->unit);
    return text;
}

/* A change that is not 0 never looks like none. */
static struct number_text signed_percent(double fraction)
{
    double size = fabs(fraction) * 100;
    int decimals = 1;
    for (double shown = size * 10; size > 0 && shown < 0.5 && decimals < 9; decimals++)
        shown *= 10;
    struct number_text text;
    snprintf(text.text, sizeof text.text, "%s%.40s%%",
             fraction > 0   ? "+"
             : fraction < 0 ? "-"
                            : "",
             number_decimal(size, decimals).text);
    return text;
}

struct number_text comparison_change_text(const struct comparison_row *row)
{
    if (row->verdict == VERDICT_NOT_MEASURED)
        return (struct number_text){""};
    if (isinf(row->change.value))
        return (struct number_text){"from 0"};
    return signed_percent(row->change.value);
}

struct number_text comparison_interval_text(const struct comparison_row *row)
{
    struct number_text text = {""};
    if (row->change.has_interval)
        snprintf(text.text, sizeof text.text, "%.21s to %.21s",
                 signed_percent(row->change.low).text, signed_percent(row->change.high).text);
    return text;
}

struct number_text comparison_p_text(const struct comparison_row *row)
{
    if (row->verdict == VERDICT_NOT_MEASURED)
        return (struct number_text){""};
    if (row->adjusted_p < 0.001)
        return (struct number_text){"<0.001"};
    /* Rounding must not carry a significant value up to the threshold. */
    return number_decimal(row->adjusted_p < SIGNIFICANCE
                              ? fmin(row->adjusted_p, SIGNIFICANCE - 0.001)
                              : row->adjusted_p,
                          3);
}
