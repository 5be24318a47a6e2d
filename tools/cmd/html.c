/* tally html: one self-contained page. */
#include "cli/message.h"
#include "cmd/html/document.h"

struct settings {
    bool compare;
    const char *title;
    enum demangle_style demangle;
    struct output_options output;
    struct selection selection;
};

#define AT(field) offsetof(struct settings, field)

static const struct option_spec OPTIONS[] = {
    {0, "compare", NULL,
     "show what changed between two recordings, with a differential flame graph", option_flag,
     AT(compare)},
    {0, "title", "TEXT", "head the page with TEXT instead of the command", option_text, AT(title)},
    {0, "demangle", "STYLE", DEMANGLE_HELP, option_choice, AT(demangle),
     .choices = DEMANGLE_STYLES},
    {0}};

static const struct command COMMAND = {
    .name = "html",
    .synopsis = "[OPTION...] [FILE...] -o OUT\n--compare [OPTION...] BASELINE CANDIDATE -o OUT",
    .summary = "make one self-contained page with a flame graph",
    .description =
        "The page opens offline in any current browser. It shows the true totals and how much of "
        "each was sampled, a flame graph, a table of functions, rates over time, and what was run "
        "where. Of several runs it adds up the profiles, and plots each metric by label.\n"
        "To stay under about 5 MB it merges the tiniest frames, and says so. It holds command "
        "lines, paths and the host's name: look before you publish it.",
    .groups = {{"Options", OUTPUT_OPTIONS, AT(output)},
               {NULL, OPTIONS},
               SELECTION_GROUPS(AT(selection))},
    .examples = {
        {"tally html -o report.html", "Make a page of recording.tally."},
        {"tally html nightly.tally --where branch=main -o trend.html",
         "Plot an archive's metrics across its runs."},
        {"tally html --compare old.tally new.tally -o change.html", "See where the cost moved."}}};

static void check_usage(const struct settings *settings, struct operands files)
{
    if (settings->compare && files.count != 2)
        usage_error("--compare takes two recordings, the baseline and the candidate");
    if (settings->compare && strcmp(files.items[0], "-") == 0 && strcmp(files.items[1], "-") == 0)
        usage_error("only one side can come from standard input");
}

/* `contrast` may be NULL. */
static int read_files(struct operands files, const struct selection *selection,
                      struct survey *survey, struct contrast *contrast, size_t side)
{
    struct input *input = input_open(files, selection, profile_fields(PROFILE_COMM),
                                     INPUT_SKIP_REPEATS | INPUT_NEEDS_RUN);
    for (const struct input_item *item; (item = input_next(input));) {
        survey_add(survey, item);
        if (contrast)
            contrast_add(contrast, side, item);
    }
    return input_close(input);
}

static int read_sides(struct operands files, const struct selection *selection,
                      struct survey *survey, struct contrast *contrast)
{
    contrast_init(contrast, &survey->names, files, selection->events.count);
    int code = EXIT_DONE;
    for (size_t side = 0; side < files.count && code != EXIT_FAILED; side++) {
        int own =
            read_files((struct operands){files.items + side, 1}, selection, survey, contrast, side);
        code = own == EXIT_DONE ? code : own;
    }
    return code != EXIT_FAILED && contrast_judge(contrast) ? code : EXIT_FAILED;
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    check_usage(&settings, files);
    struct output *output = output_open(settings.output.path, files);
    if (output->is_terminal && !settings.output.path)
        usage_error("a page is for a browser; name its file, as in -o report.html");

    struct survey survey = {!settings.compare, .names.demangler.style = settings.demangle};
    struct contrast contrast;
    int code = settings.compare ? read_sides(files, &settings.selection, &survey, &contrast)
                                : read_files(files, &settings.selection, &survey, NULL, 0);
    if (code == EXIT_FAILED) {
        output_discard(output);
    } else {
        char *filter = selection_filter_text(&settings.selection);
        document_write(output, (struct document){settings.title, filter, code == EXIT_DAMAGED,
                                                 &survey, settings.compare ? &contrast : NULL});
        output_close(output);
        free(filter);
    }
    if (settings.compare)
        contrast_free(&contrast);
    survey_free(&survey);
    selection_free(&settings.selection);
    return code;
}
