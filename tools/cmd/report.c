/* tally report: where the samples fell, and how far that can be trusted. */
#include "cmd/report/report.h"
#include "cli/message.h"

#define ROWS_ON_A_TERMINAL 25
#define NO_LIMIT_GIVEN (-1)

enum order { BY_SELF, BY_INCLUSIVE };

struct settings {
    enum profile_by by;
    enum order order;
    enum demangle_style demangle;
    int64_t limit;
    bool no_inline, json;
    struct output_options output;
    struct selection selection;
};

#define AT(field) offsetof(struct settings, field)

static const char *const ORDERS[] = {"self", "inclusive", NULL};

static const struct option_spec OPTIONS[] = {
    {0, "by", "WHAT",
     "a row per function (the default), module, comm, thread, cpu, address or line", option_choice,
     AT(by), .choices = BY_NAMES},
    {0, "sort", "ORDER",
     "self (the default) or inclusive; the interval and the counts are of that share",
     option_choice, AT(order), .choices = ORDERS},
    {0, "limit", "N",
     "show N rows per event (default: 25 on a terminal); 0 for all, even those that only call "
     "others",
     option_integer, AT(limit), .max = INT32_MAX},
    {0, "no-inline", NULL, "count inlined code as the function that holds it", option_flag,
     AT(no_inline)},
    {0, "demangle", "STYLE", DEMANGLE_HELP, option_choice, AT(demangle),
     .choices = DEMANGLE_STYLES},
    {0, "json", NULL, "write JSON", option_flag, AT(json)},
    {0}};

static const struct command COMMAND = {
    .name = "report",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "show where the samples fell, with error bars",
    .description =
        "For each sampled event, adds up the selected runs. The header keeps three figures apart: "
        "the number of samples, the sum of their periods (sampled), and the true total, which "
        "comes from a counter.\n"
        "Self is the share of what was sampled that fell in a row itself; Inclusive adds all that "
        "it called. The 95% interval allows for chance in sampling, not for what went unsampled.",
    .groups = {{"Report", OPTIONS},
               SELECTION_GROUPS(AT(selection)),
               {"Output", OUTPUT_OPTIONS, AT(output)}},
    .examples = {{"tally report", "Show the hottest functions in recording.tally."},
                 {"tally report --sort inclusive --comm cc1plus build.tally",
                  "Show what one program spent its time under."},
                 {"tally report --by line --dso myprog", "Show the hottest lines of one binary."}}};

int main(int argc, char **argv)
{
    struct settings settings = {.limit = NO_LIMIT_GIVEN};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    struct output *output = output_open(settings.output.path, files);
    bool wants_all = settings.limit == 0;
    if (settings.limit == NO_LIMIT_GIVEN)
        settings.limit = output->is_terminal && !settings.json ? ROWS_ON_A_TERMINAL : 0;

    struct report report = {.by = settings.by,
                            .detail = profile_detail_for(settings.by) |
                                      (settings.no_inline ? PROFILE_NO_INLINED : 0),
                            .by_inclusive = settings.order == BY_INCLUSIVE,
                            .with_callers = wants_all,
                            .limit = (size_t)settings.limit,
                            .names.demangler.style = settings.demangle};
    if (selection_filters_samples(&settings.selection))
        report.filter = selection_filter_text(&settings.selection);
    struct input *input = input_open(files, &settings.selection, 0, 0);
    report_gather(&report, input);
    int code = input_close(input);

    if (code == EXIT_FAILED) {
        output_discard(output);
    } else {
        if (!report.sections.count)
            message(
                "no selected event was sampled, so there is no profile; tally stat shows counts");
        (settings.json ? report_write_json : report_write_text)(&report, output);
        output_close(output);
    }
    report_free(&report);
    selection_free(&settings.selection);
    return code;
}
