/* Makes the rows, tests each, and corrects for their number. */
#include "analysis/comparison_work.h"

#include "analysis/describe.h"
#include "support/memory.h"

#include <math.h>

typedef ARRAY(double) value_list;

struct judge {
    struct comparison *comparison;
    size_t candidate;
    double *by_run; /* a function's costs, spread out; all 0 between rows */
    value_list values[2];
};

/* With `costs`, a row holds those in place of the metric's own values. */
static void collect(struct judge *judge, const struct metric *metric, const double *costs)
{
    judge->values[0].count = judge->values[1].count = 0;
    for (size_t i = 0; i < metric->values.count; i++) {
        struct measurement each = metric->values.items[i];
        size_t side = judge->comparison->work->run_sides.items[each.run];
        value_list *list = &judge->values[side != 0];
        if (side == 0 || side == judge->candidate)
            must(array_push(list, costs ? costs[each.run] : each.value));
    }
}

static double part_kept(const struct metric_side *side)
{
    return side->missed > 0 ? side->costs / (side->costs + side->missed) : 1;
}

static double bias_of(const struct metric *metric, size_t candidate)
{
    double before = part_kept(&metric->sides.items[0]);
    double bias = before > 0 ? part_kept(&metric->sides.items[candidate]) / before - 1 : INFINITY;
    return fabs(bias) > COVERAGE_TOLERANCE ? bias : 0;
}

static void add_row(struct judge *judge, const struct metric *metric, const char *function,
                    const char *modules)
{
    struct comparison_row row = {metric->kind, metric->name, metric->unit,
                                 function,     modules,      judge->candidate};
    struct sorted_values sides[2];
    for (size_t i = 0; i < 2; i++) {
        value_list *list = &judge->values[i];
        sides[i] = (struct sorted_values){list->items, list->count};
        row.runs[i] = list->count;
        if (list->count) {
            sort_ascending(list->items, list->count);
            row.medians[i] = quantile_of_sorted(list->items, list->count, 0.5);
        }
    }
    if (row.runs[0] && row.runs[1]) {
        struct rank_test test = rank_test(sides[0], sides[1]);
        row.change = change_between(sides[0], sides[1]);
        row.bias = bias_of(metric, judge->candidate);
        row.p = test.p;
        row.exact = test.exact;
        /* Until the correction, this marks the rows that take part in it. */
        row.adjusted_p = test.least_p < SIGNIFICANCE ? test.p : NAN;
    } else if (row.runs[0] || row.runs[1]) {
        row.verdict = VERDICT_NOT_MEASURED;
        row.p = row.adjusted_p = row.change.value = NAN;
    } else {
        return;
    }
    must(array_push(&judge->comparison->rows, row));
}

static const char *join_modules(struct names *names, const struct function_costs *function)
{
    struct buffer text = {0};
    for (size_t i = 0; i < function->module_count; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "",
                      i < MAX_SHOWN_MODULES ? function->modules[i] : "...");
    const char *kept = names_keep(names, must_have(buffer_text(&text)));
    buffer_free(&text);
    return kept;
}

static void spread(struct judge *judge, const measurement_list *costs)
{
    for (size_t i = 0; i < costs->count; i++)
        judge->by_run[costs->items[i].run] += costs->items[i].value;
}

static void add_spread_row(struct judge *judge, const struct metric *metric, const char *function,
                           const char *modules)
{
    collect(judge, metric, judge->by_run);
    add_row(judge, metric, function, modules);
    memset(judge->by_run, 0, judge->comparison->work->run_sides.count * sizeof *judge->by_run);
}

static int by_size_of_change(const void *first, const void *second)
{
    const struct comparison_row *a = first;
    const struct comparison_row *b = second;
    double moved[] = {fabs(a->medians[1] - a->medians[0]), fabs(b->medians[1] - b->medians[0])};
    if (moved[0] != moved[1])
        return moved[0] < moved[1] ? 1 : -1;
    if (a->medians[0] != b->medians[0])
        return a->medians[0] < b->medians[0] ? 1 : -1;
    int order = strcmp(a->function, b->function);
    return order ? order : strcmp(a->modules, b->modules);
}

/* Which functions are pooled must not depend on the sides, or the choice would bias the tests. */
static void add_function_rows(struct judge *judge, const struct metric *metric)
{
    struct comparison *comparison = judge->comparison;
    double least = 0;
    for (size_t i = 0; i < metric->values.count; i++)
        least += metric->values.items[i].value * comparison->options.min_share;

    size_t first_row = comparison->rows.count;
    bool pooled = false;
    for (size_t i = 0; i < metric->functions.count; i++) {
        if (metric->functions.items[i].sum < least) {
            spread(judge, &metric->functions.items[i].costs);
            pooled = true;
        }
    }
    if (pooled)
        add_spread_row(judge, metric, "[other]", "");
    for (size_t i = 0; i < metric->functions.count; i++) {
        const struct function_costs *function = &metric->functions.items[i];
        if (function->sum >= least) {
            spread(judge, &function->costs);
            add_spread_row(judge, metric, function->name,
                           join_modules(&comparison->work->names, function));
        }
    }
    if (comparison->rows.count > first_row)
        qsort(comparison->rows.items + first_row, comparison->rows.count - first_row,
              sizeof *comparison->rows.items, by_size_of_change);
}

static enum verdict verdict_of(const struct comparison_row *row, size_t tests)
{
    if (row->adjusted_p < SIGNIFICANCE && row->change.value != 0)
        return row->change.value > 0 ? VERDICT_INCREASED : VERDICT_DECREASED;
    double least_p = rank_test_least_p(row->runs[0], row->runs[1]) * (double)(tests ? tests : 1);
    return least_p < SIGNIFICANCE ? VERDICT_NO_CHANGE : VERDICT_TOO_FEW_RUNS;
}

/*
 * A row whose values are so tied that no split of them is significant can raise no false alarm, so
 * it does not count against the others (Tarone).
 */
static void correct(struct comparison *comparison)
{
    value_list adjusted = {0};
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (!isnan(comparison->rows.items[i].adjusted_p))
            must(array_push(&adjusted, comparison->rows.items[i].p));
    holm_adjust(adjusted.items, adjusted.count);
    comparison->tests = adjusted.count;

    for (size_t i = 0, next = 0; i < comparison->rows.count; i++) {
        struct comparison_row *row = &comparison->rows.items[i];
        if (row->verdict == VERDICT_NOT_MEASURED)
            continue;
        if (!isnan(row->adjusted_p) && next < adjusted.count)
            row->adjusted_p = adjusted.items[next++];
        else
            row->adjusted_p = fmin(1, row->p * (double)(adjusted.count + 1));
        row->verdict = verdict_of(row, comparison->tests);
    }
    array_free(&adjusted);
}

void comparison_judge(struct comparison *comparison)
{
    struct comparison_work *work = comparison->work;
    struct judge judge = {comparison, 1, must_alloc(work->run_sides.count + 1, sizeof(double))};
    for (size_t i = 0; i < work->metrics.count; i++)
        must(array_resize(&work->metrics.items[i].sides, comparison->sides.count));
    for (; judge.candidate < comparison->sides.count; judge.candidate++) {
        for (size_t i = 0; i < work->metrics.count; i++) {
            const struct metric *metric = &work->metrics.items[i];
            if (metric->kind == METRIC_FUNCTION) {
                add_function_rows(&judge, metric);
            } else {
                collect(&judge, metric, NULL);
                add_row(&judge, metric, "", "");
            }
        }
    }
    free(judge.by_run);
    array_free(&judge.values[0]);
    array_free(&judge.values[1]);
    correct(comparison);
    comparison_warn(comparison);
}

bool comparison_rose_above(const struct comparison_row *row, double limit)
{
    double least = row->bias > 0 ? (1 + limit) * (1 + row->bias) - 1 : limit;
    /* A rise of just the limit is not above it, however the two were rounded. */
    return row->verdict == VERDICT_INCREASED && row->change.value > least * (1 + 1e-12);
}
