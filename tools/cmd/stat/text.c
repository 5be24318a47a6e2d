#include "cli/text.h"
#include "cli/run_text.h"
#include "cmd/stat/print.h"
#include "support/memory.h"

#include <stdio.h>

#define MOST_SPANS 6
#define MOST_REMARKS 6

struct number_text derived_text(struct derived derived)
{
    struct number_text result = {""};
    double value = derived.value;
    const char *suffix = derived.kind == DERIVED_PERCENT ? "%" : "";
    if (derived.kind == DERIVED_RATE)
        for (const char *const *larger = (const char *const[]){"K", "M", "G", NULL};
             *larger && value >= 1000; value /= 1000)
            suffix = *larger++;
    if (derived.kind != DERIVED_NONE && value > 0)
        snprintf(result.text, sizeof result.text, "%.18s%s %.26s",
                 value < 0.005 ? "<0.01" : number_decimal(value, 2).text, suffix, derived.unit);
    return result;
}

char *run_numbers_text(const uint64_t *runs, size_t count)
{
    struct buffer text = {0};
    buffer_printf(&text, "run%s", plural(count));
    size_t at = 0;
    for (int spans = 0; at < count && spans < MOST_SPANS; spans++) {
        size_t first = at++;
        while (at < count && runs[at] == runs[at - 1] + 1)
            at++;
        buffer_printf(&text, "%s %s", spans ? "," : "", number_plain(runs[first]).text);
        if (at - first > 1)
            buffer_printf(&text, "-%s", number_plain(runs[at - 1]).text);
    }
    if (at < count)
        buffer_printf(&text, " and %s more", number_grouped(count - at).text);
    return must_have(buffer_text(&text));
}

static void print_heading(struct output *output, const struct group *group)
{
    const struct run_view *first = group->first;
    char *command = run_command_text(group->names);
    char *labels = run_labels_text(group->names);
    char *numbers = run_numbers_text(group->runs.items, group->runs.count);
    char *status = run_status_text(&first->outcome);

    output_style(output, STYLE_BOLD);
    output_printf(output, "%s%s%s", command, *labels ? "  # " : "", labels);
    output_style(output, STYLE_PLAIN);
    output_char(output, '\n');
    if (group->runs.count > 1)
        output_printf(output, "%s runs (%s), ", number_grouped(group->runs.count).text,
                      numbers + strlen("runs "));
    else
        output_printf(output, "%s, ", numbers);
    output_style(output, first->outcome.status == TALLY_RUN_COMPLETE ? STYLE_PLAIN : STYLE_RED);
    output_text(output, status);
    output_style(output, STYLE_PLAIN);
    if (first->started_ns)
        output_printf(output, ", %s%s", group->runs.count > 1 ? "the first " : "",
                      number_date(first->started_ns).text);
    if (group->mixes_machines) {
        output_text(output, ", on different machines (tally info lists them)");
    } else if (*first->machine) {
        output_text(output, ", on ");
        output_visible(output, first->machine);
    }
    output_text(output, "\n\n");
    free(command);
    free(labels);
    free(numbers);
    free(status);
}

static void print_remarks(struct output *output, const struct group *group)
{
    const name_list *remarks = &group->first->remarks;
    if (remarks->count && group->runs.count > 1)
        output_printf(output, "\nNotes on run %s:\n", number_plain(group->first->number).text);
    else if (remarks->count)
        output_text(output, "\nNotes:\n");
    for (size_t i = 0; i < remarks->count && i < MOST_REMARKS; i++) {
        output_text(output, "  -");
        output_wrapped(output, remarks->items[i], 3, 4);
    }
    if (remarks->count > MOST_REMARKS)
        output_printf(output, "  - and %zu more: see tally info --run %s\n",
                      remarks->count - MOST_REMARKS, number_plain(group->first->number).text);
}

void print_text(struct output *output, struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->groups.count; i++) {
        struct group *group = &grouping->groups.items[i];
        if (i)
            output_text(output, "\n\n");
        print_heading(output, group);
        if (group->runs.count > 1) {
            group_gather(grouping, group);
            print_group_figures(output, group, grouping->filter);
            group_release(group);
        } else {
            print_run_figures(output, group->first, grouping->filter);
        }
        print_remarks(output, group);
    }
    if (grouping->nameless_runs > 1) {
        output_char(output, '\n');
        output_wrapped(output,
                       "Runs of an unknown command are not averaged, since they may be of "
                       "different commands. If they repeat one, give them a label: tally repack "
                       "--label KEY=VALUE.",
                       0, 0);
    }
}
