/* tally csv: recordings as tables. spec/tables.md describes the columns. */
#include "cli/message.h"
#include "cli/output.h"
#include "cmd/csv/sheet.h"

enum table_kind { SAMPLES, TOTALS, FUNCTIONS, INTERVALS, RUNS };

static const char *const TABLE_NAMES[] = {"samples",   "totals", "functions",
                                          "intervals", "runs",   NULL};
static void (*const TABLE_WRITERS[])(struct sheet *) = {write_samples_table, write_totals_table,
                                                        write_functions_table,
                                                        write_intervals_table, write_runs_table};

struct settings {
    enum table_kind table;
    enum demangle_style demangle;
    bool stacks, labels;
    struct csv_options csv;
    struct output_options output;
    struct selection selection;
};

#define AT(field) offsetof(struct settings, field)

static const struct option_spec OPTIONS[] = {
    {0, "table", "NAME", "samples (the default), totals, functions, intervals or runs",
     option_choice, AT(table), .choices = TABLE_NAMES},
    {0, "stacks", NULL, "add each sample's stack, root first", option_flag, AT(stacks)},
    {0, "labels", NULL, "add the runs' labels to samples too; the other tables always have them",
     option_flag, AT(labels)},
    {0, "demangle", "STYLE", DEMANGLE_HELP, option_choice, AT(demangle),
     .choices = DEMANGLE_STYLES},
    {0}};

static const struct command COMMAND = {
    .name = "csv",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "write a table for a spreadsheet, a database or a script",
    .description = "Writes one of five tables, which all join on run_id:\n"
                   "    samples     a row per sample, in time order\n"
                   "    totals      per run and event: the true total and its ledger\n"
                   "    functions   per run, event and function: samples, share and its interval\n"
                   "    intervals   per run, event and checkpoint: counts over time\n"
                   "    runs        per run: command, machine, status, time and memory\n"
                   "An unknown value is an empty cell, never 0. Times are nanoseconds since the "
                   "run's start.",
    .groups = {{"Table", OPTIONS},
               SELECTION_GROUPS(AT(selection)),
               {"Output", OUTPUT_OPTIONS, AT(output)},
               {NULL, CSV_LAYOUT_OPTIONS, AT(csv)},
               {NULL, CSV_DIALECT_OPTIONS, AT(csv)}},
    .examples = {
        {"tally csv --columns cumulative,address,function", "List where each sample fell."},
        {"tally csv --table totals runs/*.tally", "Put many runs' true totals in one table."},
        {"tally csv --table functions --dialect excel -o functions.csv",
         "Write a profile that Excel opens as it is."},
        {"tally csv --split 1M -o samples.csv", "Write parts that each fit a spreadsheet."}}};

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    if (settings.stacks && settings.table != SAMPLES)
        usage_error("only the samples table has stacks; tally folded gives them merged");
    settings.csv.path = settings.output.path;
    settings.csv.inputs = files;

    /* Under --columns an optional column is written only if it is named, which is then enough. */
    struct sheet sheet = {.csv = csv_open(&settings.csv),
                          .names.demangler.style = settings.demangle,
                          .with_labels =
                              settings.labels || settings.csv.columns || settings.table != SAMPLES,
                          .with_stacks = settings.stacks || settings.csv.columns,
                          .is_filtered = selection_filters_samples(&settings.selection)};
    sheet.input = input_open(files, &settings.selection, 0, 0);
    TABLE_WRITERS[settings.table](&sheet);

    int code = input_close(sheet.input);
    if (code == EXIT_FAILED) {
        csv_discard(sheet.csv);
    } else {
        csv_close(sheet.csv);
        if (!sheet.has_sampled_event && (settings.table == SAMPLES || settings.table == FUNCTIONS))
            message("no selected event was sampled, so the table is empty; --table totals has the "
                    "counts");
    }
    sheet_free(&sheet);
    selection_free(&settings.selection);
    return code;
}
