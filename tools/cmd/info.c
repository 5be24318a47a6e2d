#include "cli/run_text.h"
#include "cli/table.h"
#include "cmd/info/details.h"
#include "support/number.h"

struct settings {
    bool verbose;
    bool json;
    struct output_options output;
    struct selection selection;
};

static const struct option_spec OPTIONS[] = {{'v', "verbose", NULL,
                                              "describe each of several runs in full", option_flag,
                                              offsetof(struct settings, verbose)},
                                             {0, "json", NULL, "print JSON, with every run in full",
                                              option_flag, offsetof(struct settings, json)},
                                             {0}};

static const struct command COMMAND = {
    .name = "info",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "list runs, or describe one: its machine, labels, events and modules",
    .description = "Several runs get a line each. A single run is described in full: how it ended, "
                   "the machine, its events with their attrs as requested and as granted, the "
                   "modules that its stacks pass through, and the recorder's notes.\n"
                   "FILE is recording.tally by default, and - is standard input.",
    .groups = {{"Options", OPTIONS},
               {NULL, OUTPUT_OPTIONS, offsetof(struct settings, output)},
               SELECTION_GROUPS(offsetof(struct settings, selection))},
    .examples = {{"tally info runs.tally", "List the runs of an archive."},
                 {"tally info runs.tally --run -1", "Describe the last one."},
                 {"tally info --json | jq -r '.runs[].modules[].build_id'",
                  "List the build IDs of the binaries."}},
};

static void count_run(void *count, const struct input_item *item)
{
    (void)item;
    ++*(uint64_t *)count;
}

static void add_text(struct table *table, char *text)
{
    table_cell(table, text);
    free(text);
}

static void add_row(struct table *table, const struct input_item *end, bool names_file)
{
    const struct tally_run *run = end->run;
    const struct tally_outcome *outcome = end->summary->outcome;
    const char *host = tally_pair_find(run->facts, run->fact_count, TALLY_FACT_HOST);
    uint64_t samples = 0;
    for (size_t event = 0; event < run->event_count; event++)
        samples += end->event_selected[event] ? samples_of(end, event) : 0;

    table_cell(table, number_plain(end->run_number).text);
    table_cell(table, names_file ? end->path : "");
    table_cell(table, run->started_ns ? number_date(run->started_ns).text : "");
    table_style(table, outcome->status == TALLY_RUN_COMPLETE ? STYLE_PLAIN : STYLE_RED);
    add_text(table, run_status_text(outcome));
    table_style(table, STYLE_PLAIN);
    table_cell(table,
               outcome->known & TALLY_OUTCOME_WALL ? duration_text(outcome->wall_ns).text : "");
    table_cell(table, number_grouped(samples).text);
    table_cell(table, host ? host : "");
    add_text(table, run_labels_text(run));
    add_text(table, run_command_text(run));
    table_end_row(table);
}

static void list_runs(struct input *input, struct output *output, bool names_files)
{
    struct table table = {.layout = "rlllrrllL"};
    table_heading(
        &table, names_files ? "run\tfile\tstarted\tstatus\telapsed\tsamples\thost\tlabels\tcommand"
                            : "run\t\tstarted\tstatus\telapsed\tsamples\thost\tlabels\tcommand");
    for (const struct input_item *item; (item = input_next(input));)
        if (item->kind == TALLY_ITEM_RUN_END)
            add_row(&table, item, names_files);
    table_print(&table, output);
}

static void describe_runs(struct input *input, struct output *output, bool as_json)
{
    struct json json = {.output = output, .pretty = true};
    struct module_census modules = {0};
    if (as_json) {
        json_begin_object(&json, NULL);
        json_begin_array(&json, "runs");
    }
    input_want(input, TALLY_FIELD_STACK);
    const char *gap = "";
    for (const struct input_item *item; (item = input_next(input));) {
        census_take(&modules, item);
        if (item->kind != TALLY_ITEM_RUN_END)
            continue;
        if (as_json) {
            print_details_json(&json, item, &modules);
        } else {
            output_text(output, gap);
            print_details(output, item, &modules);
            gap = "\n\n";
        }
    }
    if (as_json && !input_failed(input)) {
        json_end_array(&json);
        json_end_object(&json);
    }
    census_free(&modules);
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    struct output *output = output_open(settings.output.path, files);
    struct input *input = input_open(files, &settings.selection, 0, 0);

    uint64_t runs = 0;
    if (!settings.verbose && !settings.json)
        input_prescan(input, count_run, &runs);
    if (runs > 1)
        list_runs(input, output, files.count > 1);
    else
        describe_runs(input, output, settings.json);

    if (input_failed(input))
        output_discard(output);
    else
        output_close(output);
    int code = input_close(input);
    selection_free(&settings.selection);
    return code;
}
