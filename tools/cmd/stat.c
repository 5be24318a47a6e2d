#include "cli/files.h"
#include "cli/message.h"
#include "cmd/stat/print.h"

struct settings {
    bool json;
    bool each;
    const char *separator;
    struct output_options output;
    struct selection selection;
};

static const struct option_spec OPTIONS[] = {
    {0, "each", NULL, "show repeated runs one by one, not as statistics", option_flag,
     offsetof(struct settings, each)},
    {'x', "field-separator", "SEP", "print the columns of perf stat -x, with SEP between them",
     option_text, offsetof(struct settings, separator)},
    {0, "json", NULL, "print JSON: every run, and the statistics of every group", option_flag,
     offsetof(struct settings, json)},
    {0}};

static const struct command COMMAND = {
    .name = "stat",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "show true totals, and how much of each the samples cover",
    .description =
        "A total comes from a counter, and is marked as exact, an estimate or a lower bound. For a "
        "sampled event, the ledger under it accounts for the difference from the samples:\n"
        "    total = sampled + lost + throttled + multiplexed + unsampled\n"
        "Runs with the same command, labels and exit code are shown as one group, with mean, "
        "standard deviation, median, range and outliers. An incomplete or damaged run stands "
        "alone, and a run that is given twice counts once.\n"
        "Counters cover whole runs, so there is no true total under a filter on samples. FILE is "
        "recording.tally by default, and - is standard input.",
    .groups = {{"Options", OPTIONS},
               {NULL, OUTPUT_OPTIONS, offsetof(struct settings, output)},
               SELECTION_GROUPS(offsetof(struct settings, selection))},
    .examples = {{"tally stat", "Show the totals of recording.tally."},
                 {"tally stat runs.tally --where commit=1a2b -e instructions",
                  "Summarize the runs of one commit."},
                 {"tally stat runs.tally --run -1 -x,", "Print the last run as perf stat -x does."},
                 {"tally stat --comm cc1plus", "See how many samples fell in one program."}},
};

static void check_settings(struct settings *settings)
{
    if (!settings->separator)
        return;
    if (strcmp(settings->separator, "\\t") == 0)
        settings->separator = "\t";
    if (settings->json)
        usage_error("-x and --json are two forms of output; choose one");
    if (!*settings->separator || strpbrk(settings->separator, "\"\r\n"))
        usage_error("-x needs a separator, such as -x, or -x '\\t', without quotes or line breaks");
    if (selection_filters_samples(&settings->selection))
        usage_error("-x prints true totals, and there are none under a filter on samples; "
                    "try tally csv --table totals");
}

/* perf stat takes a command, so people give one here too. */
static void explain_command_as_file(struct operands files)
{
    if (!files.count || strstr(files.items[0], ".tally"))
        return;
    char *program = file_find_program(files.items[0]);
    if (program)
        message("to count a command, record it first: tally record -n -- %s", files.items[0]);
    free(program);
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    check_settings(&settings);
    struct output *output = output_open(settings.output.path, files);
    struct input *input = input_open(files, &settings.selection, 0, INPUT_SKIP_REPEATS);
    char *filter = selection_filter_text(&settings.selection);
    struct json json = {.output = output, .pretty = true};
    struct grouping grouping = {.keeps_runs_apart = settings.each, .filter = filter};

    for (const struct input_item *item; (item = input_next(input));) {
        if (item->kind != TALLY_ITEM_RUN_END)
            continue;
        struct run_view *view = run_view_of(item);
        if (settings.json)
            print_run_json(&json, item, view, &grouping);
        grouping_add(&grouping, item->run, view);
    }

    if (input_failed(input)) {
        output_discard(output);
        explain_command_as_file(files);
    } else {
        if (settings.json)
            print_groups_json(&json, &grouping);
        else if (settings.separator)
            print_separated(output, &grouping, settings.separator);
        else
            print_text(output, &grouping);
        output_close(output);
    }
    grouping_free(&grouping);
    free(filter);
    int code = input_close(input);
    selection_free(&settings.selection);
    return code;
}
