/* Every run's labels and metrics, as columns. */
#include "cmd/html/data.h"
#include "support/memory.h"

#include <math.h>

#define MOST_LABELS 32 /* to group by */

/* How far a value can be trusted, as a letter in the string "kinds". */
enum value_kind { EXACT = '=', ESTIMATED = '~', AT_LEAST = '>' };

struct measure {
    double value; /* NAN if unknown */
    enum value_kind kind;
};

enum outcome_metric { WALL_TIME, CPU_TIME, PEAK_MEMORY, OUTCOME_METRICS };

static struct measure measure_if(bool known, double value)
{
    return (struct measure){known ? value : NAN, EXACT};
}

/* The metrics are those of the outcome, and then the survey's events. */
static struct measure measure_of(const struct surveyed_run *run, size_t metric)
{
    const struct tally_outcome *outcome = &run->outcome;
    if (metric == WALL_TIME)
        return measure_if(outcome->known & TALLY_OUTCOME_WALL, (double)outcome->wall_ns);
    if (metric == CPU_TIME)
        return measure_if(outcome->known & TALLY_OUTCOME_CPU,
                          (double)outcome->user_ns + (double)outcome->system_ns);
    if (metric == PEAK_MEMORY)
        return measure_if(outcome->known & TALLY_OUTCOME_MAX_RSS, (double)outcome->max_rss_bytes);

    for (size_t i = 0; i < run->totals.count; i++) {
        const struct surveyed_total *total = &run->totals.items[i];
        if (total->event != metric - OUTCOME_METRICS)
            continue;
        if (total->total_is == TOTAL_ESTIMATED)
            return (struct measure){total->value, ESTIMATED};
        if (total->total_is == TOTAL_AT_LEAST)
            return (struct measure){total->value, AT_LEAST};
        return measure_if(total->total_is == TOTAL_EXACT, total->value);
    }
    return measure_if(false, 0);
}

static void write_metric(struct json *json, const struct survey *survey, size_t metric,
                         const char *name, const char *unit)
{
    bool is_known = false;
    for (size_t i = 0; i < survey->runs.count && !is_known; i++)
        is_known = !isnan(measure_of(&survey->runs.items[i], metric).value);
    if (!is_known)
        return;

    char *kinds = must_alloc(survey->runs.count + 1, 1);
    json_begin_object(json, NULL);
    data_write_text(json, "name", name);
    data_write_text(json, "unit", unit);
    json_begin_array(json, "values");
    for (size_t i = 0; i < survey->runs.count; i++) {
        struct measure measure = measure_of(&survey->runs.items[i], metric);
        json_double(json, NULL, measure.value);
        kinds[i] = (char)measure.kind;
    }
    json_end_array(json);
    json_string(json, "kinds", kinds);
    json_end_object(json);
    free(kinds);
}

static void write_labels(struct json *json, const struct survey *survey)
{
    const struct surveyed_run *runs = survey->runs.items;
    struct interner keys = {0};
    for (size_t i = 0; i < survey->runs.count; i++) {
        for (size_t k = 0; k < runs[i].label_count; k++) {
            uint32_t number;
            must(
                interner_add(&keys, runs[i].labels[k].key, strlen(runs[i].labels[k].key), &number));
        }
    }
    json_begin_array(json, "labels");
    for (uint32_t k = 0; k < keys.keys.count && k < MOST_LABELS; k++) {
        const char *key = interner_key(&keys, k);
        json_begin_object(json, NULL);
        data_write_text(json, "key", key);
        json_begin_array(json, "values");
        for (size_t i = 0; i < survey->runs.count; i++)
            data_write_text(json, NULL, tally_pair_find(runs[i].labels, runs[i].label_count, key));
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    interner_free(&keys);
}

void data_write_archive(struct json *json, const struct survey *survey)
{
    json_begin_object(json, "archive");
    json_begin_array(json, "numbers");
    for (size_t i = 0; i < survey->runs.count; i++)
        json_unsigned(json, NULL, survey->runs.items[i].number);
    json_end_array(json);
    json_begin_array(json, "statuses");
    for (size_t i = 0; i < survey->runs.count; i++)
        json_string(json, NULL, run_status_name(survey->runs.items[i].outcome.status));
    json_end_array(json);
    write_labels(json, survey);

    json_begin_array(json, "metrics");
    write_metric(json, survey, WALL_TIME, "wall time", "ns");
    write_metric(json, survey, CPU_TIME, "CPU time", "ns");
    write_metric(json, survey, PEAK_MEMORY, "peak memory", "bytes");
    for (size_t i = 0; i < survey->events.count; i++)
        write_metric(json, survey, OUTCOME_METRICS + i, survey->events.items[i].name,
                     survey->events.items[i].unit);
    json_end_array(json);
    json_end_object(json);
}
