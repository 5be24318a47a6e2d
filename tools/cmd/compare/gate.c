/* The verdict of --fail-above. A gate that cannot judge must not pass. */
#include "report.h"

#include "cli/text.h"
#include "support/memory.h"

#include <math.h>

static const struct comparison_row *find_row(const struct comparison *comparison,
                                             enum verdict verdict)
{
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (comparison->rows.items[i].verdict == verdict)
            return &comparison->rows.items[i];
    return NULL;
}

char *advice_on_runs(const struct comparison *comparison)
{
    const struct comparison_row *row = find_row(comparison, VERDICT_TOO_FEW_RUNS);
    if (!row)
        return NULL;
    /* Rows that are too tied to count now may count once there are more runs. */
    size_t needed = runs_needed(comparison->rows.count);
    return must_format("too few runs: %zu against %zu cannot show a significant change in %zu "
                       "row%s; record %zu or more a side (tally record -r %zu)",
                       row->runs[0], row->runs[1], comparison->rows.count,
                       plural(comparison->rows.count), needed, needed);
}

static char *describe_regression(const struct comparison *comparison,
                                 const struct comparison_row *row, size_t count, double limit)
{
    struct buffer text = {0};
    buffer_printf(&text, "regression above %g%%: %s", limit * 100, comparison_metric_words(row));
    if (*row->function)
        buffer_printf(&text, " in %s", row->function);
    buffer_printf(&text, " rose from %s to %s", comparison_median_text(row, 0).text,
                  comparison_median_text(row, 1).text);
    if (row->medians[0] > 0)
        buffer_printf(&text, " (%s)", comparison_change_text(row).text);
    if (comparison->sides.count > 2)
        buffer_printf(&text, " with %s", comparison->sides.items[row->candidate].name);
    if (count > 1)
        buffer_printf(&text, "; %zu more row%s rose too", count - 1, plural(count - 1));
    return must_have(buffer_text(&text));
}

static bool has_row_for(const struct comparison *comparison, const char *event)
{
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (event_goes_by(comparison->rows.items[i].metric, event))
            return true;
    return false;
}

/* Why a rise above the limit could have gone unseen, or NULL. The caller frees it. */
static char *find_blind_spot(const struct comparison *comparison, double limit,
                             const name_list *events)
{
    char *advice = advice_on_runs(comparison);
    if (advice)
        return advice;
    for (size_t i = 0; i < events->count; i++)
        if (!has_row_for(comparison, events->items[i]))
            return must_format("%s was %s on neither side", events->items[i],
                               comparison->options.by_function ? "sampled" : "measured");
    const struct comparison_row *row = find_row(comparison, VERDICT_NOT_MEASURED);
    if (row) {
        for (size_t i = 0; i < 2; i++) {
            const struct comparison_side *side = &comparison->sides.items[i ? row->candidate : 0];
            if (!side->runs)
                return must_format("%s has no complete run", side->name);
        }
        return must_format("%s was not measured in %s%s", comparison_metric_words(row),
                           comparison->sides.items[row->runs[0] ? row->candidate : 0].name,
                           events->count ? "" : "; choose the events to judge with -e");
    }
    for (size_t i = 0; i < comparison->rows.count; i++) {
        row = &comparison->rows.items[i];
        if (fabs(row->bias) > limit)
            return must_format("%s missed more of its %s samples than the other side; tally stat "
                               "says why. Record again, or leave out --by function to judge totals",
                               comparison->sides.items[row->bias < 0 ? row->candidate : 0].name,
                               row->metric);
    }
    return NULL;
}

struct gate gate_judge(const struct comparison *comparison, double limit, const name_list *events)
{
    size_t first = 0, regressions = 0;
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (comparison_rose_above(&comparison->rows.items[i], limit) && !regressions++)
            first = i;
    if (regressions)
        return (struct gate){
            GATE_REGRESSION, limit,
            describe_regression(comparison, &comparison->rows.items[first], regressions, limit)};

    char *blind_spot = find_blind_spot(comparison, limit, events);
    if (!blind_spot)
        return (struct gate){GATE_PASSED, limit,
                             must_format("passed: no significant rise above %g%%", limit * 100)};
    char *reason = must_format("no verdict: %s", blind_spot);
    free(blind_spot);
    return (struct gate){GATE_NO_VERDICT, limit, reason};
}
