#include "cmd/html/data.h"
#include "support/memory.h"

#include <math.h>

/* Shared among the sampled events. With the rest of the page they come to under 5 MB. */
#define TOP_DOWN_BYTES 1500000
#define BOTTOM_UP_BYTES 1000000
#define TABLE_BYTES 900000
#define ROW_BYTES 64

/* Enough digits that rounding again to 0.1% nearly never differs from rounding once. */
static void write_share(struct json *json, double share)
{
    double rounded = round(share * 1e9) / 1e9;
    json_double(json, NULL, rounded > 0 && rounded < 1 ? rounded : share);
}

static size_t rows_that_fit(const struct profile_table *table, size_t most_bytes)
{
    size_t count = 0;
    for (size_t bytes = 0; count < table->rows.count; count++) {
        struct tree_label label = tree_label_of(&table->rows.items[count].frame);
        bytes += ROW_BYTES + data_label_bytes(&label);
        if (bytes > most_bytes)
            break;
    }
    return count;
}

static void write_functions(struct page_data *data, struct profile_table *table, size_t most_bytes)
{
    struct json *json = &data->json;
    /* By inclusive weight, so that a function left out is small by either measure. */
    profile_table_sort(table, true);
    size_t count = rows_that_fit(table, most_bytes);
    json_unsigned(json, "function_count", table->rows.count);
    json_begin_array(json, "functions");
    for (size_t i = 0; i < count; i++) {
        const struct profile_row *row = &table->rows.items[i];
        struct tree_label label = tree_label_of(&row->frame);
        struct share share = share_of(&row->self, &table->total);
        json_begin_array(json, NULL);
        data_write_frame_number(data, &label);
        json_unsigned(json, NULL, row->self.samples);
        json_unsigned(json, NULL, row->self.sampled);
        json_unsigned(json, NULL,
                      table->total.sampled ? row->inclusive.sampled : row->inclusive.samples);
        write_share(json, share.value);
        write_share(json, share.low);
        write_share(json, share.high);
        json_end_array(json);
    }
    json_end_array(json);
}

static const char *why_no_gaps(const struct surveyed_event *event, const char *filter)
{
    if (*filter)
        return "Under a filter on samples there is no true total.";
    if (!event->profile.total.sampled)
        return "The samples have no periods to set against a total.";
    if (event->profile.gaps)
        return "";
    return event->doubts.unknown ? "The true total is unknown." : "There are no gaps.";
}

/* What the graph's width is once the gaps are added. */
static const char *whole_with_gaps(const struct gap_doubts *doubts)
{
    if (doubts->unknown)
        return "the samples and the known gaps (the true total is unknown)";
    if (doubts->excess)
        return "the samples and the gaps (more than the true total, as periods can overshoot)";
    if (doubts->at_least)
        return "the lower bound on the total";
    return doubts->estimated ? "the estimated total" : "the true total";
}

static void write_warnings(struct json *json, const struct profile_table *table)
{
    struct trust trust;
    trust_judge(&trust, table, NULL); /* the ledger above the graph has dealt with coverage */
    json_begin_array(json, "warnings");
    for (size_t i = 0; i < trust.count; i++)
        json_string(json, NULL, trust.warnings[i].text);
    json_end_array(json);
}

static void write_profile(struct page_data *data, const struct surveyed_event *event,
                          const char *filter, size_t profiles)
{
    struct json *json = &data->json;
    json_begin_object(json, NULL);
    data_write_text(json, "event", event->name);
    data_write_text(json, "unit", event->unit);
    json_double(json, "scale", event->sampled_runs.ledger.scale);
    json_unsigned(json, "samples", event->profile.total.samples);
    json_unsigned(json, "sampled", event->profile.total.sampled);
    json_unsigned(json, "runs", event->sampled_runs.runs);
    json_string(json, "no_gaps", why_no_gaps(event, filter));
    json_string(json, "whole", whole_with_gaps(&event->doubts));

    struct call_tree tree = {0};
    call_tree_add(&tree, &event->profile, SIDE_MAIN);
    data_write_flame(data, "down", &tree, false, TOP_DOWN_BYTES / profiles);
    data_write_flame(data, "up", &tree, true, BOTTOM_UP_BYTES / profiles);
    call_tree_free(&tree);

    struct profile_table table = {.by = PROFILE_BY_FUNCTION};
    profile_table_add(&table, &event->profile);
    write_warnings(json, &table);
    write_functions(data, &table, TABLE_BYTES / profiles);
    profile_table_free(&table);
    json_end_object(json);
}

void data_write_profiles(struct page_data *data, const struct survey *survey, const char *filter)
{
    size_t profiles = 0;
    for (size_t i = 0; i < survey->events.count; i++)
        profiles += survey->events.items[i].profile.total.samples > 0;
    json_begin_array(&data->json, "profiles");
    for (size_t i = 0; profiles && i < survey->events.count; i++)
        if (survey->events.items[i].profile.total.samples)
            write_profile(data, &survey->events.items[i], filter, profiles);
    json_end_array(&data->json);
}
