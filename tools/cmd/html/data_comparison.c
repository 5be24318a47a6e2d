#include "cmd/html/data.h"

#define TREE_BYTES 2400000 /* shared among the sampled events */

static void write_rows(struct json *json, const char *key, const struct comparison *comparison)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct comparison_row *row = &comparison->rows.items[i];
        bool has_interval = row->change.has_interval && row->verdict != VERDICT_NOT_MEASURED;
        json_begin_object(json, NULL);
        data_write_text(json, "metric", comparison_metric_words(row));
        data_write_text(json, "name", row->function);
        json_string(json, "before", comparison_median_text(row, 0).text);
        json_string(json, "after", comparison_median_text(row, 1).text);
        json_string(json, "change", comparison_change_text(row).text);
        json_string(json, "interval", comparison_interval_text(row).text);
        json_string(json, "p", comparison_p_text(row).text);
        json_string(json, "verdict", verdict_name(row->verdict));
        json_string(json, "words", verdict_words(row->verdict));
        json_begin_array(json, "range");
        if (has_interval) {
            json_double(json, NULL, row->change.low);
            json_double(json, NULL, row->change.value);
            json_double(json, NULL, row->change.high);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_warnings(struct json *json, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->warnings.count; i++)
        data_write_text(json, NULL, comparison->warnings.items[i]);
}

static bool is_on_both_sides(const struct contrasted_event *event)
{
    return event->tree.total[SIDE_MAIN].sampled && event->tree.total[SIDE_BASELINE].sampled;
}

static void write_trees(struct page_data *data, const struct contrast *contrast)
{
    struct json *json = &data->json;
    size_t trees = 0;
    for (size_t i = 0; i < contrast->events.count; i++)
        trees += is_on_both_sides(&contrast->events.items[i]);
    json_begin_array(json, "trees");
    for (size_t i = 0; trees && i < contrast->events.count; i++) {
        const struct contrasted_event *event = &contrast->events.items[i];
        if (!is_on_both_sides(event))
            continue;
        json_begin_object(json, NULL);
        data_write_text(json, "event", event->name);
        data_write_text(json, "unit", event->unit);
        json_double(json, "scale", event->scale);
        json_unsigned(json, "runs", event->runs[SIDE_MAIN]);
        json_unsigned(json, "baseline_runs", event->runs[SIDE_BASELINE]);
        data_write_flame(data, "down", &event->tree, false, TREE_BYTES / 2 / trees);
        data_write_flame(data, "up", &event->tree, true, TREE_BYTES / 2 / trees);
        json_end_object(json);
    }
    json_end_array(json);
}

void data_write_comparison(struct page_data *data, const struct contrast *contrast)
{
    struct json *json = &data->json;
    json_begin_object(json, "comparison");
    json_begin_array(json, "sides");
    for (size_t i = 0; i < contrast->totals.sides.count; i++) {
        json_begin_object(json, NULL);
        data_write_text(json, "name", contrast->totals.sides.items[i].name);
        json_unsigned(json, "runs", contrast->totals.sides.items[i].runs);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "warnings");
    write_warnings(json, &contrast->totals);
    write_warnings(json, &contrast->functions);
    json_end_array(json);
    write_rows(json, "totals", &contrast->totals);
    write_rows(json, "functions", &contrast->functions);
    write_trees(data, contrast);
    json_end_object(json);
}
