#include "read.h"

#include "base/interner.h"
#include "cli/input.h"
#include "cli/message.h"
#include "cli/text.h"
#include "support/memory.h"

/* Passes on the rest of the run that `item` begins. With a NULL comparison it is passed over. */
static void read_run(struct comparison *comparison, size_t side, struct input *input,
                     const struct input_item *item)
{
    input_want(input, comparison ? comparison_fields(comparison) : 0);
    if (comparison)
        comparison_begin_run(comparison, side, item->run, item->event_selected);
    while ((item = input_next(input)) && item->kind != TALLY_ITEM_RUN_END) {
        if (comparison && item->kind == TALLY_ITEM_SAMPLES)
            comparison_add_samples(comparison, item->samples);
        else if (comparison && item->kind == TALLY_ITEM_SEGMENT_END)
            comparison_end_segment(comparison, item->reader);
    }
    if (comparison && item)
        comparison_end_run(comparison, item->summary);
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
    struct interner values = {0};
    size_t unlabelled = 0;
    struct input *input = input_open(files, selection, 0, INPUT_SKIP_REPEATS);
    for (const struct input_item *item; (item = input_next(input));) {
        const char *value = tally_pair_find(item->run->labels, item->run->label_count, label);
        if (value)
            read_run(comparison, side_for(comparison, &values, label, value), input, item);
        else
            read_run(NULL, 0, input, item);
        unlabelled += !value;
    }
    interner_free(&values);
    int code = input_close(input);
    if (code == EXIT_FAILED)
        return code;

    if (!comparison->sides.count) {
        message("no run has the label '%s'; `tally info` lists each run's labels", label);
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
