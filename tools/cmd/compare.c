/* tally compare: what changed between sets of runs. */
#include "compare/read.h"
#include "compare/report.h"

#include "cli/message.h"

enum { BY_TOTAL, BY_FUNCTION };
static const char *const BY_NAMES[] = {"total", "function", NULL};

struct settings {
    int by;
    const char *group;
    double fail_above; /* negative without the option */
    double min_share;
    int64_t limit;
    bool json;
    bool csv;
    bool markdown;
    struct output_options output;
    struct csv_options csv_options;
    struct selection selection;
};

static const struct option_spec OPTIONS[] = {
    {0, "by", "WHAT",
     "total (the default): times, memory and true totals; function: each "
     "function's own cost, from the samples",
     option_choice, offsetof(struct settings, by), .choices = BY_NAMES},
    {0, "group", "LABEL", "make a side of each value of this label; the first is the baseline",
     option_text, offsetof(struct settings, group)},
    {0, "fail-above", "PERCENT", "exit 4 if a median rose significantly, by more than this",
     option_percent, offsetof(struct settings, fail_above)},
    {0, "min-share", "PERCENT",
     "judge functions with less of their event than this together, as "
     "[other] (default 0.1%)",
     option_percent, offsetof(struct settings, min_share)},
    {0}};

static const struct option_spec FORMAT_OPTIONS[] = {
    {0, "json", NULL, "print JSON", option_flag, offsetof(struct settings, json)},
    {0, "csv", NULL, "print CSV", option_flag, offsetof(struct settings, csv)},
    {0, "markdown", NULL, "print Markdown, for a pull request", option_flag,
     offsetof(struct settings, markdown)},
    {0, "limit", "N",
     "in text and Markdown, show at most N functions without a significant change "
     "(default 20; 0 for all)",
     option_integer, offsetof(struct settings, limit)},
    {0}};

static const struct command COMMAND = {
    .name = "compare",
    .synopsis = "[OPTION...] BASELINE CANDIDATE\n[OPTION...] --group LABEL [FILE...]",
    .summary = "show what changed between two sets of runs",
    .description =
        "Compares wall time, CPU time, peak memory and each event's true total, or with --by "
        "function what each function cost. A row gives both medians, the change with its 95% "
        "interval, and the p-value of a rank test, corrected for the number of rows. With -e, the "
        "rows are those events alone.\n"
        "Record ten runs a side (tally record -r 10); fewer than four can never show a change. "
        "Failed, incomplete and damaged runs are left out. The filters on samples need --by "
        "function.",
    .groups = {{"Options", OPTIONS},
               {"Output", FORMAT_OPTIONS},
               {NULL, OUTPUT_OPTIONS, offsetof(struct settings, output)},
               {NULL, CSV_DIALECT_OPTIONS, offsetof(struct settings, csv_options)},
               SELECTION_GROUPS(offsetof(struct settings, selection))},
    .examples = {{"tally compare old.tally new.tally", "Compare the totals of two series."},
                 {"tally compare --by function old.tally new.tally", "Find where the cost moved."},
                 {"tally compare -e instructions --fail-above 2% --markdown old.tally new.tally",
                  "Gate a pull request, and write the comment for it."},
                 {"tally compare --group commit runs.tally",
                  "Compare each commit in an archive with the first."}},
    .exit_status = "0 when done. 1 if the input cannot be read, there is nothing to compare, or "
                   "--fail-above can reach no verdict. 2 for a usage error. 3 if damaged or "
                   "incomplete runs were left out. 4 if --fail-above found a regression."};

static void check_usage(const struct settings *settings, struct operands files)
{
    if (!settings->group && files.count != 2)
        usage_error("give two recordings, the baseline and the candidate, or --group LABEL");
    if (!settings->group && strcmp(files.items[0], "-") == 0 && strcmp(files.items[1], "-") == 0)
        usage_error("only one side can come from standard input");
    if (settings->json + settings->csv + settings->markdown > 1)
        usage_error("choose one of --json, --csv and --markdown");
    if (!settings->csv && (settings->csv_options.dialect || settings->csv_options.no_formula_guard))
        usage_error("--dialect and --no-formula-guard need --csv");
    if (settings->by == BY_TOTAL && selection_filters_samples(&settings->selection))
        usage_error("true totals exist only for whole runs; to filter samples, add --by function");
}

static bool has_rows(const struct comparison *comparison)
{
    if (comparison->sides.count == 2 && !both_sides_have_runs(comparison))
        return false;
    if (!comparison->rows.count)
        message(comparison->options.by_function
                    ? "there are no samples to compare; leave out --by function to compare totals"
                    : "there are no true totals or times to compare; try --by function");
    return comparison->rows.count;
}

static void print(const struct report *report, struct settings *settings, struct operands files)
{
    if (settings->csv) {
        settings->csv_options.path = settings->output.path;
        settings->csv_options.inputs = files;
        print_csv(report, &settings->csv_options);
        return;
    }
    struct output *output = output_open(settings->output.path, files);
    (settings->json       ? print_json
     : settings->markdown ? print_markdown
                          : print_text)(report, output);
    output_close(output);
}

static int conclude(struct comparison *comparison, struct settings *settings, struct operands files,
                    int code)
{
    comparison_judge(comparison);
    for (size_t i = 0; i < comparison->warnings.count; i++)
        message("%s", comparison->warnings.items[i]);
    if (!has_rows(comparison))
        return EXIT_FAILED;

    struct report report = {comparison, .limit = (size_t)settings->limit};
    if (settings->fail_above >= 0)
        report.gate = gate_judge(comparison, settings->fail_above, &settings->selection.events);
    print(&report, settings, files);
    char *last_word = report.gate.reason ? report.gate.reason : advice_on_runs(comparison);
    if (last_word)
        message("%s", last_word);
    free(last_word);
    if (report.gate.result == GATE_NO_VERDICT)
        return EXIT_FAILED;
    return report.gate.result == GATE_REGRESSION ? EXIT_REGRESSION : code;
}

int main(int argc, char **argv)
{
    struct settings settings = {
        .fail_above = -1, .min_share = COMPARISON_DEFAULT_MIN_SHARE, .limit = 20};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    check_usage(&settings, files);

    struct comparison comparison;
    comparison_init(&comparison,
                    (struct comparison_options){.by_function = settings.by == BY_FUNCTION,
                                                .events_only = settings.selection.events.count,
                                                .min_share = settings.min_share});
    int code = settings.group
                   ? read_groups_as_sides(&comparison, files, &settings.selection, settings.group)
                   : read_files_as_sides(&comparison, files, &settings.selection);
    if (code != EXIT_FAILED)
        code = conclude(&comparison, &settings, files, code);
    comparison_free(&comparison);
    selection_free(&settings.selection);
    return code;
}
