#include "cmd/dump/records.h"

#include "cli/vocabulary.h"
#include "support/memory.h"

/* Members that share a name with their key, written only if `field` is known. */
#define WRITE_IF(from, field, member) \
    ((from)->known & (field) ? line_unsigned(line, #member, (from)->member) : (void)0)

static void write_attr(struct line *line, const char *key, const struct tally_attr *attr)
{
    if (!attr)
        return;
    line_open(line, key, '{');
    for (const struct attr_field *field = ATTR_FIELDS; field->name; field++)
        (field->is_hex ? line_hex : line_unsigned)(line, field->name, attr_value(attr, field));
    line_close(line, '}');
}

static void write_event(struct line *line, const struct tally_event *event)
{
    line_open(line, NULL, '{');
    line_string(line, "name", event->name);
    line_string(line, "unit", event->unit);
    line_string(line, "pmu", event->pmu);
    line_double(line, "scale", event->scale == 0 ? 1 : event->scale);
    line_flags(line, "flags", event->flags, EVENT_FLAG_NAMES);
    line_flags(line, "fields", event->fields, FIELD_NAMES);
    write_attr(line, "requested", event->requested);
    write_attr(line, "granted", event->granted);
    line_pairs(line, "facts", event->facts, event->fact_count);
    line_close(line, '}');
}

static void write_run(struct line *line, const struct input_item *item)
{
    const struct tally_run *run = item->run;
    line_begin(line, "run");
    line_unsigned(line, "run", item->run_number);
    line_string(line, "run_id", item->run_id);
    line_signed(line, "started_ns", run->started_ns);
    line_unsigned(line, "clock_origin_ns", run->clock_origin_ns);
    line_unsigned(line, "time_resolution_ns",
                  run->time_resolution_ns ? run->time_resolution_ns : 1);
    line_enum(line, "origin", run->origin, ORIGIN_NAMES);
    line_open(line, "command", '[');
    for (size_t i = 0; i < run->command_count; i++)
        line_string(line, NULL, run->command[i]);
    line_close(line, ']');
    line_pairs(line, "labels", run->labels, run->label_count);
    line_pairs(line, "facts", run->facts, run->fact_count);
    line_open(line, "events", '[');
    for (size_t event = 0; event < run->event_count; event++)
        write_event(line, run->events[event]);
    line_close(line, ']');
    line_end(line);
}

static void write_reading(struct line *line, const struct tally_reading *reading)
{
    line_open(line, NULL, '{');
    line_flags(line, "flags", reading->flags, READING_FLAG_NAMES);
    WRITE_IF(reading, TALLY_READING_VALUE, value);
    WRITE_IF(reading, TALLY_READING_REFERENCE, reference_ns);
    WRITE_IF(reading, TALLY_READING_RUNNING, running_ns);
    WRITE_IF(reading, TALLY_READING_TWIN, twin_value);
    WRITE_IF(reading, TALLY_READING_TWIN, twin_running_ns);
    WRITE_IF(reading, TALLY_READING_TASKS, tasks);
    WRITE_IF(reading, TALLY_READING_CPUS, cpus);
    WRITE_IF(reading, TALLY_READING_LOST, lost_samples);
    WRITE_IF(reading, TALLY_READING_THROTTLES, throttles);
    WRITE_IF(reading, TALLY_READING_DROPPED, dropped_samples);
    WRITE_IF(reading, TALLY_READING_DROPPED, dropped_sampled);
    line_unsigned(line, "samples", reading->samples);
    line_unsigned(line, "sampled", reading->sampled);
    line_close(line, '}');
}

static void write_checkpoint(struct line *line, const struct input_item *item)
{
    const struct tally_checkpoint *checkpoint = item->checkpoint;
    line_begin(line, "checkpoint");
    line_signed(line, "time_ns", checkpoint->time_ns);
    line_flags(line, "flags", checkpoint->flags, CHECKPOINT_FLAG_NAMES);
    line_unsigned(line, "lost_records", checkpoint->lost_records);
    line_open(line, "readings", '[');
    for (size_t event = 0; event < item->run->event_count; event++)
        write_reading(line, checkpoint->readings[event]);
    line_close(line, ']');
    line_end(line);
}

static void write_sums(struct line *line, const char *key, const struct tally_sum *const *sums,
                       size_t count)
{
    line_open(line, key, '[');
    for (size_t event = 0; event < count; event++) {
        line_open(line, NULL, '{');
        line_unsigned(line, "samples", sums[event]->samples);
        line_unsigned(line, "sampled", sums[event]->sampled);
        line_close(line, '}');
    }
    line_close(line, ']');
}

static void write_end(struct line *line, const struct input_item *item)
{
    const struct tally_summary *summary = item->summary;
    const struct tally_outcome *outcome = summary->outcome;
    line_begin(line, "end");
    line_enum(line, "status", outcome->status, RUN_STATUS_NAMES);
    WRITE_IF(outcome, TALLY_OUTCOME_EXIT, exit_code);
    WRITE_IF(outcome, TALLY_OUTCOME_EXIT, signal);
    WRITE_IF(outcome, TALLY_OUTCOME_WALL, wall_ns);
    WRITE_IF(outcome, TALLY_OUTCOME_CPU, user_ns);
    WRITE_IF(outcome, TALLY_OUTCOME_CPU, system_ns);
    WRITE_IF(outcome, TALLY_OUTCOME_MAX_RSS, max_rss_bytes);
    WRITE_IF(outcome, TALLY_OUTCOME_FAULTS, minor_faults);
    WRITE_IF(outcome, TALLY_OUTCOME_FAULTS, major_faults);
    WRITE_IF(outcome, TALLY_OUTCOME_SWITCHES, voluntary_switches);
    WRITE_IF(outcome, TALLY_OUTCOME_SWITCHES, involuntary_switches);
    line_pairs(line, "facts", outcome->facts, outcome->fact_count);
    line_pairs(line, "notes", summary->notes, summary->note_count);
    write_sums(line, "recorded", summary->recorded, item->run->event_count);
    write_sums(line, "readable", summary->readable, item->run->event_count);
    line_end(line);
}

static void write_problem(struct line *line, const struct tally_error *problem)
{
    line_begin(line, "problem");
    line_string(line, "status", problem->status == TALLY_INCOMPLETE ? "incomplete" : "damaged");
    line_unsigned(line, "offset", problem->offset);
    line_unsigned(line, "length", problem->length);
    line_end(line);
}

void dump_item(struct dump *dump, const struct input_item *item)
{
    switch (item->kind) {
    case TALLY_ITEM_RUN_BEGIN:
        dump->accounted.count = 0;
        must(array_resize(&dump->accounted, item->run->event_count));
        write_run(&dump->line, item);
        break;
    case TALLY_ITEM_SEGMENT_BEGIN:
        dump_forget_entries(dump);
        line_begin(&dump->line, "segment");
        line_end(&dump->line);
        break;
    case TALLY_ITEM_SAMPLES:
        dump_samples(dump, item);
        break;
    case TALLY_ITEM_CHECKPOINT:
        write_checkpoint(&dump->line, item);
        break;
    case TALLY_ITEM_PROBLEM:
        write_problem(&dump->line, item->problem);
        break;
    case TALLY_ITEM_RUN_END:
        write_end(&dump->line, item);
        break;
    case TALLY_ITEM_SEGMENT_END:
        break;
    }
    output_drain(dump->output);
}

void dump_free(struct dump *dump)
{
    dump_forget_entries(dump);
    buffer_free(&dump->entry_text);
    array_free(&dump->pending_stacks);
    array_free(&dump->accounted);
}
