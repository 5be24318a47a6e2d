#include "read.h"

#include "base/interner.h"
#include "cli/message.h"
#include "cli/text.h"
#include "support/memory.h"

void read_item(struct comparison *comparison, size_t side, const struct input_item *item)
{
    if (item->kind == TALLY_ITEM_RUN_BEGIN)
        comparison_begin_run(comparison, side, item->run, item->event_selected);
    else if (item->kind == TALLY_ITEM_SAMPLES)
        comparison_add_samples(comparison, item->samples);
    else if (item->kind == TALLY_ITEM_SEGMENT_END)
        comparison_end_segment(comparison, item->reader);
    else if (item->kind == TALLY_ITEM_RUN_END)
        comparison_end_run(comparison, item->summary);
}

/* Passes on all of the run that `item` begins. */
static void read_run(struct comparison *comparison, size_t side, struct input *input,
                     const struct input_item *item)
{
    input_want(input, comparison_fields(comparison));
    do
        read_item(comparison, side, item);
    while (item->kind != TALLY_ITEM_RUN_END && (item = input_next(input)));
}

bool both_sides_have_runs(const struct comparison *comparison)
{
    for (size_t i = 0; i < 2; i++) {
        if (!comparison->sides.items[i].runs) {
            message("%s has no complete run to compare", comparison->sides.items[i].name);
            return false;
        }
    }
    return true;
}

int read_files_as_sides(struct comparison *comparison, struct operands files,
                        const struct selection *selection)
{
    int code = EXIT_DONE;
    for (size_t i = 0; i < files.count && code != EXIT_FAILED; i++) {
        char *path[] = {files.items[i], NULL};
        size_t side = comparison_side(comparison, strcmp(*path, "-") ? *path : "standard input");
        struct input *input =
            input_open((struct operands){path, 1}, selection, 0, INPUT_SKIP_REPEATS);
        for (const struct input_item *item; (item = input_next(input));)
            read_run(comparison, side, input, item);
        int file_code = input_close(input);
        code = file_code ? file_code : code;
    }
    return code;
}

static size_t side_for(struct comparison *comparison, struct interner *values, const char *label,
                       const char *value)
{
    uint32_t side;
    must(interner_add(values, value, strlen(value), &side));
    if (side == comparison->sides.count) {
        char *name = must_format("%s=%s", label, value);
        comparison_side(comparison, name);
        free(name);
    }
    return side;
}

int read_groups_as_sides(struct comparison *comparison, struct operands files,
                         const struct selection *selection, const char *label)
{
    /* The input would pass over runs without the events, and a whole side could vanish unseen. */
    const name_list *events = &selection->events;
    struct selection any_event = *selection;
    any_event.events = (name_list){0};

    struct interner values = {0};
    size_t unlabelled = 0;
    bool has_event = !events->count;
    struct input *input = input_open(files, &any_event, 0, INPUT_SKIP_REPEATS);
    for (const struct input_item *item; (item = input_next(input));) {
        if (item->kind != TALLY_ITEM_RUN_BEGIN)
            continue;
        const struct tally_run *run = item->run;
        const char *value = tally_pair_find(run->labels, run->label_count, label);
        if (!value) {
            unlabelled++;
            input_want(input, 0);
            continue;
        }
        bool selected[TALLY_MAX_EVENTS] = {0};
        for (size_t i = 0; i < events->count; i++)
            has_event |= mark_events_named(run, events->items[i], selected);
        struct input_item begin = *item;
        if (events->count)
            begin.event_selected = selected;
        read_run(comparison, side_for(comparison, &values, label, value), input, &begin);
    }
    interner_free(&values);
    int code = input_close(input);
    if (code == EXIT_FAILED)
        return code;

    if (!comparison->sides.count) {
        message("no run has the label '%s'; `tally info` lists each run's labels", label);
        return EXIT_FAILED;
    }
    if (!has_event) {
        message("no run with that label has an event named %s; `tally stat` lists the events",
                events->items[0]);
        return EXIT_FAILED;
    }
    if (unlabelled)
        message("left out %zu run%s without the label '%s'", unlabelled, plural(unlabelled), label);
    if (comparison->sides.count == 1) {
        message("there is nothing to compare %s with: the label has no second value",
                comparison->sides.items[0].name);
        return EXIT_FAILED;
    }
    return code;
}
