/* Repeated runs: a row of statistics for each total, and under a sampled event its ledgers. */
#include "analysis/ledger_words.h"
#include "cli/table.h"
#include "cli/text.h"
#include "cmd/stat/print.h"
#include "support/memory.h"

#include <math.h>

#define BYTES_PER_MIB (1024.0 * 1024.0)
#define NS_PER_MS 1e6

/* How the values of one row are shown. */
struct measure {
    const char *name;
    const char *unit; /* "" for a count */
    double divisor;
};

static void add_value(struct table *table, const char *prefix, double value, struct measure measure)
{
    value /= measure.divisor;
    int decimals = *measure.unit ? 2 : value == floor(value) || value >= 1000 ? 0 : 1;
    table_cellf(table, "%s%s", prefix, number_decimal(value, decimals).text);
}

static void add_outliers(struct table *table, const struct series *series,
                         const struct description *description)
{
    ARRAY(uint64_t) runs = {0};
    for (size_t i = 0; i < series->values.count; i++)
        if (is_outlier(description, series->values.items[i]))
            must(array_push(&runs, series->runs.items[i]));
    char *numbers = run_numbers_text(runs.items, runs.count);
    table_line(table, "  %s outlier%s: %s", number_grouped(runs.count).text, plural(runs.count),
               numbers);
    free(numbers);
    array_free(&runs);
}

static void add_row(struct table *table, const struct series *series, struct measure measure,
                    const char *remark)
{
    struct description description = series_describe(series);
    table_cellf(table, "%s%s%s%s", measure.name, *measure.unit ? " (" : "", measure.unit,
                *measure.unit ? ")" : "");
    add_value(table, "", description.mean, measure);
    if (description.count > 1)
        add_value(table, "\u00b1 ", description.deviation, measure);
    else
        table_cell(table, "");
    add_value(table, "", description.median, measure);
    add_value(table, "", description.minimum, measure);
    add_value(table, "", description.maximum, measure);
    table_cell(table, remark);
    table_end_row(table);
    if (description.outliers)
        add_outliers(table, series, &description);
}

static void add_term(struct table *table, const struct event_series *event, enum ledger_term term)
{
    const struct term_sum *sum = &event->terms[term];
    double share = sum->sum / event->sampled_total;
    struct number_text percent = number_percent(fabs(share));
    const char *sign = share < 0 && percent.text[0] != '<' ? "-" : "";
    if (term == TERM_SAMPLED) {
        table_line(table, "  sampled %s, in %s samples a run", percent.text,
                   number_decimal(event->samples / (double)event->sampled_runs, 0).text);
        return;
    }
    struct ledger_words words;
    ledger_explain(&sum->worst, &words);
    for (size_t i = 0; i < words.line_count; i++)
        if (words.lines[i].term == term)
            table_line(table, "  %s %s%s, largest in run %s: %s", ledger_term_name(term), sign,
                       percent.text, number_plain(sum->worst_run).text, words.lines[i].cause);
}

static void add_event(struct table *table, const struct group *group,
                      const struct event_series *event, bool is_filtered)
{
    static const char *const WORDS[] = {
        [TOTAL_UNKNOWN] = "unknown",         [TOTAL_EXACT] = "exact",
        [TOTAL_ESTIMATED] = "estimates",     [TOTAL_AT_LEAST] = "lower bounds",
        [TOTAL_NOT_COUNTED] = "not counted", [TOTAL_NOT_SUPPORTED] = "not supported"};
    size_t count = event->totals.values.count;
    if (!count) {
        table_cell(table, event->name);
        table_cell(table, WORDS[event->total_is]);
        table_end_row(table);
    } else {
        bool is_time = strcmp(event->unit, "ns") == 0;
        struct measure measure = {event->name, is_time ? "ms" : event->unit,
                                  is_time ? NS_PER_MS : 1};
        struct buffer remark = {0};
        buffer_add_text(&remark, is_filtered ? "sampled" : WORDS[event->total_is]);
        if (event->was_denied_kernel)
            buffer_add_text(&remark, ", " LEDGER_USER_MODE);
        if (count < group->runs.count)
            buffer_printf(&remark, ", from %s of the runs", number_grouped(count).text);
        struct number_text derived = derived_text(event->derived);
        buffer_printf(&remark, "%s%s", *derived.text ? "; " : "", derived.text);
        add_row(table, &event->totals, measure, must_have(buffer_text(&remark)));
        buffer_free(&remark);
    }
    if (event->terms && event->sampled_total > 0 && total_is_usable(event->total_is)) {
        for (enum ledger_term term = TERM_SAMPLED; term < TERM_COUNT; term++)
            if (event->terms[term].runs)
                add_term(table, event, term);
    } else if (event->sampled_runs) {
        table_line(table, "  %s samples a run",
                   number_decimal(event->samples / (double)event->sampled_runs, 0).text);
    }
}

void print_group_figures(struct output *output, const struct group *group, const char *filter)
{
    static const struct measure USAGE[USAGE_COUNT] = {{"elapsed", "ms", NS_PER_MS},
                                                      {"user", "ms", NS_PER_MS},
                                                      {"system", "ms", NS_PER_MS},
                                                      {"peak memory", "MiB", BYTES_PER_MIB}};
    struct table table = {.layout = "lrlrrrl"};
    if (*filter)
        table_line(&table, "Samples with %s, for which there is no true total:", filter);
    table_heading(&table, "\tmean\t\u00b1 deviation\tmedian\tmin\tmax");
    for (size_t i = 0; i < group->events.count; i++)
        if (group->events.items[i].is_selected)
            add_event(&table, group, &group->events.items[i], *filter);

    bool is_set_off = !group->events.count;
    for (int usage = 0; usage < USAGE_COUNT; usage++) {
        size_t count = group->usage[usage].values.count;
        if (count && !is_set_off)
            table_line(&table, "%s", *filter ? "The whole runs, without the filter:" : "");
        is_set_off |= count != 0;
        if (count)
            add_row(&table, &group->usage[usage], USAGE[usage],
                    count < group->runs.count ? "from some of the runs" : "");
    }
    table_print(&table, output);
}
