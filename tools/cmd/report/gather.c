/* Reading recordings into a report. */
#include "analysis/profile_gaps.h"
#include "cli/text.h"
#include "cmd/report/report.h"
#include "support/memory.h"

const char *const BY_NAMES[] = {"function", "module",  "comm", "thread",
                                "cpu",      "address", "line", NULL};

/* An event of the current run, and where its samples go. */
struct feed {
    uint32_t event;
    uint32_t section;
};

struct gathering {
    struct report *report;
    struct interner section_keys; /* numbered as the sections are */
    ARRAY(struct feed) feeds;
};

/* Events match across runs by name and unit. One that a run samples twice gets two sections. */
static uint32_t section_for(struct gathering *gathering, const struct tally_event *event,
                            const char *command, uint64_t run)
{
    struct report *report = gathering->report;
    const char *name = names_keep(&report->names, event->name);
    const char *unit = names_keep(&report->names, event->unit);
    uintptr_t key[] = {(uintptr_t)name, (uintptr_t)unit, 0};
    uint32_t number;
    do {
        must(interner_add(&gathering->section_keys, key, sizeof key, &number));
        key[2]++;
    } while (number < report->sections.count && report->sections.items[number].last_run == run);

    if (number == report->sections.count) {
        struct section section = {name, unit, command, .table.by = report->by};
        profile_init(&section.profile, &report->names, report->detail);
        must(array_push(&report->sections, section));
    }
    report->sections.items[number].last_run = run;
    report->sections.items[number].mixes_commands |=
        report->sections.items[number].command != command;
    return number;
}

static void begin_run(struct gathering *gathering, const struct input_item *item)
{
    const struct tally_run *run = item->run;
    char *line = text_command_line(run->command, run->command_count);
    const char *command = names_keep(&gathering->report->names, line);
    free(line);
    gathering->feeds.count = 0;
    for (uint32_t event = 0; event < run->event_count; event++) {
        if (!item->event_selected[event] || !event_makes_samples(run->events[event]))
            continue;
        struct feed feed = {event,
                            section_for(gathering, run->events[event], command, item->run_number)};
        must(array_push(&gathering->feeds, feed));
    }
}

static void add_item(struct section *section, const struct input_item *item, uint32_t event)
{
    if (item->kind == TALLY_ITEM_SAMPLES) {
        profile_add_samples(&section->profile, item->samples, event);
        return;
    }
    if (item->kind == TALLY_ITEM_SEGMENT_END) {
        profile_end_segment(&section->profile, item->reader);
    } else if (item->kind == TALLY_ITEM_RUN_END) {
        struct ledger ledger = ledger_of(item->run, event, item->summary);
        coverage_add(&section->coverage, &ledger);
        if (!item->matched)
            profile_add_damaged(&section->profile, item->summary, event);
    } else {
        return;
    }
    profile_table_add(&section->table, &section->profile);
    profile_clear(&section->profile);
}

void report_gather(struct report *report, struct input *input)
{
    struct gathering gathering = {.report = report};
    input_want(input, profile_fields(report->detail));
    for (const struct input_item *item; (item = input_next(input));) {
        if (item->kind == TALLY_ITEM_RUN_BEGIN)
            begin_run(&gathering, item);
        for (size_t i = 0; i < gathering.feeds.count; i++) {
            struct feed feed = gathering.feeds.items[i];
            add_item(&report->sections.items[feed.section], item, feed.event);
        }
    }
    for (size_t i = 0; i < report->sections.count; i++)
        profile_table_sort(&report->sections.items[i].table, report->by_inclusive);
    interner_free(&gathering.section_keys);
    array_free(&gathering.feeds);
}

static bool has_lines(const struct profile_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++)
        if (table->rows.items[i].frame.line)
            return true;
    return false;
}

void report_warnings(const struct report *report, const struct section *section, warning_fn *take,
                     void *context)
{
    struct trust trust;
    trust_judge(&trust, &section->table, &section->coverage);
    for (size_t i = 0; i < trust.count; i++)
        take(context, trust.warnings[i].key, trust.warnings[i].text);
    if (section->mixes_commands)
        take(context, "mixed_commands",
             "This adds up runs of different commands. Choose among them with --run or --where.");
    if (report->by == PROFILE_BY_LINE && section->table.rows.count && !has_lines(&section->table))
        take(
            context, "no_lines",
            "No source lines are recorded. Record with --lines, or add them with tally symbolize.");
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->sections.count; i++) {
        profile_free(&report->sections.items[i].profile);
        profile_table_free(&report->sections.items[i].table);
    }
    array_free(&report->sections);
    names_free(&report->names);
    free(report->filter);
}
