#include "cmd/dump/records.h"

struct settings {
    struct selection selection;
    struct output_options output;
};

static const struct command COMMAND = {
    .name = "dump",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "print all that a recording holds, as JSON Lines",
    .description =
        "Each line is an object whose \"type\" is run, segment, module, location, stack, thread, "
        "sample, skipped, checkpoint, problem or end. A sample refers by ID to entries that stand "
        "before it in its segment.\n"
        "Nothing is demangled, scaled or judged, and nothing is lost: a byte that is not UTF-8 is "
        "written as \\xNN, and an integer past 2^53 as a string. For analysis, tally csv is "
        "easier.",
    .groups = {{"Options", OUTPUT_OPTIONS, offsetof(struct settings, output)},
               SELECTION_GROUPS(offsetof(struct settings, selection))},
    .examples = {{"tally dump run.tally | head", "See how a recording begins."},
                 {"tally dump | jq -c 'select(.type == \"checkpoint\") | .readings[0]'",
                  "Show the raw readings of the first event."}},
};

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    struct output *output = output_open(settings.output.path, files);
    struct dump dump = {.output = output,
                        .line.to = &output->pending,
                        .is_filtered = selection_filters_samples(&settings.selection)};
    struct input *input = input_open(files, &settings.selection, TALLY_FIELD_ALL, INPUT_PROBLEMS);

    for (const struct input_item *item; (item = input_next(input));)
        dump_item(&dump, item);

    /* What came before a failure is sound, but is not worth replacing a file for. */
    output_flush(output);
    if (input_failed(input))
        output_discard(output);
    else
        output_close(output);
    dump_free(&dump);
    int code = input_close(input);
    selection_free(&settings.selection);
    return code;
}
