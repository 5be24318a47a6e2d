#include "cli/text.h"
#include "cli/vocabulary.h"
#include "cmd/html/data.h"
#include "support/number.h"

#include <stdio.h>

static void write_ledger(struct json *json, const char *event, const struct ledger *ledger,
                         const struct ledger_words *words)
{
    json_begin_object(json, NULL);
    data_write_text(json, "event", event);
    json_string(json, "size", words->total);
    json_string(json, "verdict", words->verdict);
    json_string(json, "advice", words->advice);
    json_string(json, "warning", words->warning);
    json_begin_array(json, "lines");
    for (const struct ledger_line *line = words->lines; line < words->lines + words->line_count;
         line++) {
        double fraction;
        json_begin_object(json, NULL);
        json_string(json, "term", ledger_term_name(line->term));
        json_double(json, "fraction", ledger_share(ledger, line->amount, &fraction) ? fraction : 0);
        json_string(json, "size", line->size);
        json_string(json, "share", line->share);
        json_string(json, "cause", line->cause);
        json_string(json, "advice", line->advice);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

/* The words give the unit only of a clock. */
static void add_unit(struct ledger_words *words, const struct ledger *ledger, const char *unit)
{
    size_t size = strlen(words->total);
    if (ledger->total.known && *unit && strcmp(unit, "ns") != 0 && text_is_visible(unit) &&
        size + 1 + strlen(unit) < sizeof words->total)
        snprintf(words->total + size, sizeof words->total - size, " %s", unit);
}

void data_write_ledgers(struct json *json, const struct survey *survey)
{
    json_begin_array(json, "ledgers");
    for (size_t i = 0; i < survey->events.count; i++) {
        const struct surveyed_event *event = &survey->events.items[i];
        struct ledger_words words;
        ledger_pool_explain(&event->pool, &words);
        add_unit(&words, &event->pool.coverage.ledger, event->unit);
        write_ledger(json, event->name, &event->pool.coverage.ledger, &words);
    }
    json_end_array(json);
}

/* As lists, not members, so that no key can mean anything to a script. */
static void write_pairs(struct json *json, const struct tally_pair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        json_begin_array(json, NULL);
        data_write_text(json, NULL, pairs[i].key);
        data_write_text(json, NULL, pairs[i].value);
        json_end_array(json);
    }
}

static void write_pair_list(struct json *json, const char *key, const struct tally_pair *pairs,
                            size_t count)
{
    json_begin_array(json, key);
    write_pairs(json, pairs, count);
    json_end_array(json);
}

/* Fields that are 0 are left out. */
static void write_attr(struct json *json, const char *key, const struct tally_attr *attr)
{
    if (!attr) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    for (const struct attr_field *field = ATTR_FIELDS; field->name; field++) {
        uint64_t value = attr_value(attr, field);
        if (value && field->is_hex)
            json_hex(json, field->name, value);
        else if (value)
            json_string(json, field->name, number_grouped(value).text);
    }
    json_end_object(json);
}

static void write_events(struct json *json, const struct surveyed_run *run)
{
    const struct run_detail *detail = run->detail;
    json_begin_array(json, "ledgers");
    for (size_t i = 0; i < run->totals.count; i++) {
        const struct tally_event *event = detail->run->events[run->totals.items[i].index];
        struct ledger_words words;
        ledger_explain(&detail->ledgers[i], &words);
        add_unit(&words, &detail->ledgers[i], event->unit);
        write_ledger(json, event->name, &detail->ledgers[i], &words);
    }
    json_end_array(json);

    json_begin_array(json, "checkpoints");
    for (size_t i = 0; i < detail->timeline.times.count; i++)
        json_signed(json, NULL, detail->timeline.times.items[i]);
    json_end_array(json);

    json_begin_array(json, "events");
    for (size_t i = 0; i < run->totals.count; i++) {
        uint32_t index = run->totals.items[i].index;
        const struct tally_event *event = detail->run->events[index];
        json_begin_object(json, NULL);
        data_write_text(json, "name", event->name);
        data_write_text(json, "unit", event->unit);
        write_attr(json, "requested", event->requested);
        write_attr(json, "granted", event->granted);
        timeline_write_event(json, &detail->timeline, detail->run, index);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_outcome(struct json *json, const struct tally_outcome *outcome)
{
    uint32_t known = outcome->known;
    json_string(json, "status", run_status_name(outcome->status));
    json_unsigned_if(json, "exit_code", known & TALLY_OUTCOME_EXIT, outcome->exit_code);
    json_unsigned_if(json, "wall_ns", known & TALLY_OUTCOME_WALL, outcome->wall_ns);
    json_unsigned_if(json, "user_ns", known & TALLY_OUTCOME_CPU, outcome->user_ns);
    json_unsigned_if(json, "system_ns", known & TALLY_OUTCOME_CPU, outcome->system_ns);
    json_unsigned_if(json, "max_rss_bytes", known & TALLY_OUTCOME_MAX_RSS, outcome->max_rss_bytes);
}

static void write_run(struct json *json, const struct surveyed_run *run)
{
    const struct run_detail *detail = run->detail;
    const struct tally_run *source = detail->run;
    char id[TALLY_RUN_ID_TEXT_SIZE];
    tally_run_id_format(source->id, id);
    char *command = text_command_line(source->command, source->command_count);

    json_begin_object(json, NULL);
    json_unsigned(json, "number", run->number);
    json_string(json, "id", id[strspn(id, "0-")] ? id : NULL);
    data_write_text(json, "file", names_short_module(run->path));
    data_write_text(json, "command", command);
    json_string(json, "started", source->started_ns ? number_date(source->started_ns).text : NULL);
    write_outcome(json, &run->outcome);
    write_pair_list(json, "labels", run->labels, run->label_count);
    write_pair_list(json, "notes", detail->facts + detail->fact_count, detail->note_count);
    json_begin_array(json, "facts");
    write_pairs(json, source->facts, source->fact_count);
    write_pairs(json, detail->facts, detail->fact_count);
    json_end_array(json);
    write_events(json, run);
    json_end_object(json);
    free(command);
}

void data_write_runs(struct json *json, const struct survey *survey)
{
    json_unsigned(json, "run_count", survey->runs.count);
    json_begin_array(json, "runs");
    for (size_t i = 0; i < survey->runs.count; i++)
        if (survey->runs.items[i].detail)
            write_run(json, &survey->runs.items[i]);
    json_end_array(json);
}
