#include "analysis/ledger_words.h"
#include "cli/run_text.h"
#include "cmd/stat/print.h"

static void json_amount(struct json *json, const char *key, struct amount amount, double scale)
{
    if (!amount.known)
        json_null(json, key);
    else if (scale != 1 || (amount.negative && amount.value > INT64_MAX))
        json_double(json, key, amount_scaled(amount, scale));
    else if (amount.negative)
        json_signed(json, key, -(int64_t)amount.value);
    else
        json_unsigned(json, key, amount.value);
}

static void write_explanation(struct json *json, const struct ledger *ledger)
{
    struct ledger_words words;
    ledger_explain(ledger, &words);
    json_begin_object(json, "explanation");
    json_string(json, "total", words.verdict);
    for (size_t i = 0; i < words.line_count; i++)
        json_string(json, ledger_term_name(words.lines[i].term), words.lines[i].cause);
    json_end_object(json);

    json_begin_array(json, "advice");
    if (*words.advice)
        json_string(json, NULL, words.advice);
    for (size_t i = 0; i < words.line_count; i++)
        if (*words.lines[i].advice && strcmp(words.lines[i].advice, words.advice) != 0)
            json_string(json, NULL, words.lines[i].advice);
    if (*words.warning)
        json_string(json, NULL, words.warning);
    json_end_array(json);
}

static void write_derived(struct json *json, struct derived derived)
{
    if (derived.kind == DERIVED_NONE) {
        json_null(json, "derived");
        return;
    }
    json_begin_object(json, "derived");
    json_double(json, "value", derived.value);
    json_bool(json, "is_percent", derived.kind == DERIVED_PERCENT);
    json_string(json, "unit", derived.unit);
    json_end_object(json);
}

/* The keys are the columns of the totals table, in their order. */
static void write_ledger(struct json *json, const struct ledger *ledger, struct derived derived)
{
    json_amount(json, "total", ledger->total, ledger->scale);
    json_string(json, "total_is", total_is_name(ledger->total_is));
    json_amount(json, "raw_count", ledger->raw_count, 1);
    if (ledger->running_known)
        json_double(json, "percent_running", ledger->percent_running);
    else
        json_null(json, "percent_running");
    for (enum ledger_term term = TERM_SAMPLED; term < TERM_COUNT; term++) {
        if (term == TERM_SAMPLED)
            json_amount(json, "samples", ledger->samples, 1);
        if (term == TERM_LOST)
            json_amount(json, "lost_samples", ledger->lost_samples, 1);
        if (term == TERM_THROTTLED)
            json_amount(json, "throttles", ledger->throttles, 1);
        json_amount(json, ledger_term_name(term), ledger->terms[term], ledger->scale);
    }
    json_string_or_null(json, "unsampled_cause", unsampled_cause_name(ledger->unsampled_cause));
    write_derived(json, derived);
    write_explanation(json, ledger);
}

static void begin_if_first(struct json *json, const struct grouping *grouping)
{
    if (grouping->groups.count)
        return;
    json_begin_object(json, NULL);
    json_string_or_null(json, "filter", grouping->filter);
    json_begin_array(json, "runs");
}

void print_run_json(struct json *json, const struct input_item *end, const struct run_view *view,
                    const struct grouping *grouping)
{
    begin_if_first(json, grouping);
    json_begin_object(json, NULL);
    json_run_heading(json, end);
    json_begin_array(json, "events");
    for (size_t i = 0; i < view->event_count; i++) {
        const struct event_view *event = &view->events[i];
        if (!event->is_selected)
            continue;
        json_begin_object(json, NULL);
        json_string(json, "event", event->name);
        json_string(json, "unit", event->unit);
        json_bool(json, "kernel_denied", event->ledger.evidence.was_denied_kernel);
        if (end->matched) {
            struct ledger filtered = ledger_of_filtered(end->run, i, event->matched);
            write_ledger(json, &filtered, (struct derived){0});
            json_begin_object(json, "whole_run");
        }
        write_ledger(json, &event->ledger, event->derived);
        if (end->matched)
            json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_series(struct json *json, const char *key, const struct series *series)
{
    struct description description = series_describe(series);
    if (!description.count) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_unsigned(json, "count", description.count);
    json_double(json, "mean", description.mean);
    if (description.count > 1)
        json_double(json, "deviation", description.deviation);
    else
        json_null(json, "deviation");
    json_double(json, "median", description.median);
    json_double(json, "min", description.minimum);
    json_double(json, "max", description.maximum);
    json_begin_array(json, "outlier_runs");
    for (size_t i = 0; i < description.count; i++)
        if (is_outlier(&description, series->values.items[i]))
            json_unsigned(json, NULL, series->runs.items[i]);
    json_end_array(json);
    json_end_object(json);
}

static void write_group(struct json *json, const struct group *group, bool is_filtered)
{
    static const char *const USAGE[USAGE_COUNT] = {"wall_ns", "user_ns", "system_ns",
                                                   "max_rss_bytes"};
    json_begin_object(json, NULL);
    json_strings(json, "command", group->names->command, group->names->command_count);
    json_pairs(json, "labels", group->names->labels, group->names->label_count);
    json_string(json, "status", run_status_name(group->first->outcome.status));
    json_begin_array(json, "runs");
    for (size_t i = 0; i < group->runs.count; i++)
        json_unsigned(json, NULL, group->runs.items[i]);
    json_end_array(json);
    for (int usage = 0; usage < USAGE_COUNT; usage++)
        write_series(json, USAGE[usage], &group->usage[usage]);
    json_begin_array(json, "events");
    for (size_t i = 0; i < group->events.count; i++) {
        const struct event_series *event = &group->events.items[i];
        if (!event->is_selected)
            continue;
        json_begin_object(json, NULL);
        json_string(json, "event", event->name);
        json_string(json, "unit", event->unit);
        json_bool(json, "kernel_denied", event->was_denied_kernel);
        json_string(json, "total_is", total_is_name(event->total_is));
        if (is_filtered)
            json_null(json, "total");
        write_series(json, is_filtered ? "sampled" : "total", &event->totals);
        write_derived(json, event->derived);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void print_groups_json(struct json *json, struct grouping *grouping)
{
    begin_if_first(json, grouping);
    json_end_array(json);
    json_begin_array(json, "groups");
    for (size_t i = 0; i < grouping->groups.count; i++) {
        struct group *group = &grouping->groups.items[i];
        group_gather(grouping, group);
        write_group(json, group, *grouping->filter);
        group_release(group);
    }
    json_end_array(json);
    json_end_object(json);
}
