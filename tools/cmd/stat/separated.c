/*
 * The columns of perf stat -x: value, unit, event, for repeated runs the standard error as a
 * percentage, running time, percent running, derived figure and its unit.
 */
#include "cli/message.h"
#include "cli/run_text.h"
#include "cli/text.h"
#include "cmd/stat/print.h"
#include "support/memory.h"

#include <csv.h>
#include <math.h>

struct row {
    struct output *output;
    const char *separator;
    bool has_cells;
};

static void put_cell(struct row *row, const char *text)
{
    if (row->has_cells)
        output_text(row->output, row->separator);
    row->has_cells = true;
    if (!strstr(text, row->separator) && !strchr(text, '"')) {
        output_text(row->output, text);
        return;
    }
    size_t size = csv_write(NULL, 0, text, strlen(text));
    struct buffer *to = &row->output->pending;
    to->size += csv_write(must_have(buffer_room(to, size)), size, text, strlen(text));
}

static PRINTF_LIKE(2, 3) void put_formatted(struct row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    put_cell(row, text);
    free(text);
}

/* A spreadsheet must not take a name for a formula. */
static void put_name(struct row *row, const char *name)
{
    char *visible = text_visible(name);
    put_formatted(row, "%s%s", *visible && strchr("=+-@", *visible) ? "'" : "", visible);
    free(visible);
}

static void put_value(struct row *row, const struct event_series *event, const struct ledger *only,
                      const struct description *totals)
{
    char exact[AMOUNT_TEXT_SIZE];
    bool is_time = strcmp(event->unit, "ns") == 0;
    if (!totals->count)
        put_cell(row, event->total_is == TOTAL_NOT_SUPPORTED ? "<not supported>" : "<not counted>");
    else if (is_time)
        put_formatted(row, "%.2f", totals->mean / 1e6);
    else if (only && only->scale == 1)
        put_cell(row, amount_format(only->total, 1, exact));
    else
        put_formatted(row, "%.*f", *event->unit ? 2 : 0, totals->mean);
    put_name(row, is_time ? "msec" : event->unit);
}

static void put_derived(struct row *row, struct derived derived)
{
    static const char *const RATES[] = {"/sec", "K/sec", "M/sec", "G/sec"};
    if (derived.kind == DERIVED_NONE) {
        put_cell(row, "");
        put_cell(row, "");
        return;
    }
    size_t scale = 0;
    for (; derived.kind == DERIVED_RATE && derived.value >= 1000 && scale + 1 < COUNT_OF(RATES);
         scale++)
        derived.value /= 1000;
    put_formatted(row, "%.*f", derived.kind == DERIVED_PERCENT ? 2 : 3, derived.value);
    put_cell(row, derived.kind == DERIVED_RATE ? RATES[scale] : derived.unit);
}

static void put_event(struct row row, const struct group *group, size_t index, bool has_spread)
{
    const struct event_series *event = &group->events.items[index];
    struct description totals = series_describe(&event->totals);
    put_value(&row, event, group->runs.count == 1 ? &group->first->events[index].ledger : NULL,
              &totals);
    put_name(&row, event->name);
    if (has_spread && totals.count > 1)
        put_formatted(&row, "%.2f%%",
                      totals.mean > 0
                          ? 100 * totals.deviation / sqrt((double)totals.count) / totals.mean
                          : 0);
    else if (has_spread)
        put_cell(&row, "");
    double known = (double)event->running_known;
    if (event->running_known) {
        put_formatted(&row, "%.0f", event->running_ns / known);
        put_formatted(&row, "%.2f", event->percent_running / known);
    } else {
        put_cell(&row, "");
        put_cell(&row, "");
    }
    put_derived(&row, event->derived);
    output_char(row.output, '\n');
}

/* Comment lines, which perf's files have too, tell the groups apart. */
static void put_comment(struct row row, const struct group *group)
{
    char *numbers = run_numbers_text(group->runs.items, group->runs.count);
    char *status = run_status_text(&group->first->outcome);
    char *command = run_command_text(group->names);
    char *labels = run_labels_text(group->names);
    char *comment =
        must_format("# %s %s: %s%s%s", numbers, status, command, *labels ? " # " : "", labels);
    /* It must stay one cell, and start with its #, so it cannot be quoted. */
    for (char *at = comment + 1; (at = strstr(at, row.separator));)
        *at++ = *row.separator == ' ' ? '_' : ' ';
    output_printf(row.output, "%s\n", comment);
    free(numbers);
    free(status);
    free(command);
    free(labels);
    free(comment);
}

void print_separated(struct output *output, struct grouping *grouping, const char *separator)
{
    struct row row = {output, separator, false};
    bool has_spread = false;
    bool has_bounds = false;
    bool lacks_kernel = false;
    for (size_t i = 0; i < grouping->groups.count; i++)
        has_spread |= grouping->groups.items[i].runs.count > 1;
    for (size_t i = 0; i < grouping->groups.count; i++) {
        struct group *group = &grouping->groups.items[i];
        if (grouping->groups.count > 1)
            put_comment(row, group);
        group_gather(grouping, group);
        for (size_t event = 0; event < group->events.count; event++) {
            if (!group->events.items[event].is_selected)
                continue;
            put_event(row, group, event, has_spread);
            has_bounds |= group->events.items[event].total_is == TOTAL_AT_LEAST;
            lacks_kernel |= group->events.items[event].was_denied_kernel;
        }
        group_release(group);
    }
    if (has_bounds)
        message("some of these totals are only lower bounds; without -x, tally stat says which");
    if (lacks_kernel)
        message("some of these totals cover user mode only; without -x, tally stat says which");
}
