/* tally folded: stacks as lines of text, for flame graphs. */
#include "cli/message.h"
#include "cli/text.h"
#include "cmd/folded/gather.h"
#include "cmd/folded/lines.h"
#include "support/number.h"

enum weighting { BY_PERIOD, BY_SAMPLES };

struct settings {
    enum weighting weighting;
    enum demangle_style demangle;
    bool gaps, diff, annotate, pid_frames, tid_frames, lines, addresses, no_inline;
    struct output_options output;
    struct selection selection;
};

#define AT(field) offsetof(struct settings, field)

static const char *const WEIGHTINGS[] = {"period", "samples", NULL};

static const struct option_spec WEIGHT_OPTIONS[] = {
    {0, "weight", "WHAT", "period (the default: the events that samples stand for) or samples",
     option_choice, AT(weighting), .choices = WEIGHTINGS},
    {0, "gaps", NULL,
     "add [lost], [throttled], [multiplexed] and [unsampled], so that the weights add up to the "
     "true total",
     option_flag, AT(gaps)},
    {0, "diff", NULL, "give each stack its weight in A, then in B", option_flag, AT(diff)},
    {0}};

static const struct option_spec FRAME_OPTIONS[] = {
    {0, "pid-frames", NULL, "start stacks with comm-pid", option_flag, AT(pid_frames)},
    {0, "tid-frames", NULL, "start stacks with comm-pid/tid", option_flag, AT(tid_frames)},
    {0, "annotate", NULL, "end kernel frames in _[k], JIT frames in _[j] and inlined ones in _[i]",
     option_flag, AT(annotate)},
    {0, "lines", NULL, "write function:file:line, where lines were recorded", option_flag,
     AT(lines)},
    {0, "addresses", NULL, "write unnamed frames as [module]+offset", option_flag, AT(addresses)},
    {0, "no-inline", NULL, "leave out inlined frames", option_flag, AT(no_inline)},
    {0, "demangle", "STYLE", DEMANGLE_HELP, option_choice, AT(demangle),
     .choices = DEMANGLE_STYLES},
    {0}};

static const struct command COMMAND = {
    .name = "folded",
    .synopsis = "[OPTION...] [FILE...]\n--diff [OPTION...] A B",
    .summary = "write folded stacks, for flame graphs",
    .description =
        "Writes a line for each distinct stack, merged over all selected runs and sorted:\n"
        "    comm;root;...;leaf WEIGHT\n"
        "flamegraph.pl, inferno and speedscope read this form. Of several sampled events "
        "it takes the first, unless -e names another.",
    .groups = {{"Weights", WEIGHT_OPTIONS},
               {"Frames", FRAME_OPTIONS},
               SELECTION_GROUPS(AT(selection)),
               {"Output", OUTPUT_OPTIONS, AT(output)}},
    .examples = {{"tally folded | flamegraph.pl > flame.svg", "Draw recording.tally."},
                 {"tally folded --gaps -e page-faults run.tally", "Account for every page fault."},
                 {"tally folded --diff old.tally new.tally | flamegraph.pl > diff.svg",
                  "Draw what changed."}}};

static void check_usage(const struct settings *settings, struct operands files)
{
    if (settings->diff && files.count != 2)
        usage_error("--diff takes two recordings, A and B");
    if (settings->diff && strcmp(files.items[0], "-") == 0 && strcmp(files.items[1], "-") == 0)
        usage_error("standard input (-) can be read only once");
    if (settings->gaps && selection_filters_samples(&settings->selection))
        usage_error(
            "--gaps needs a true total, which exists only for whole runs; leave out --gaps or "
            "the filter on samples");
    if (settings->gaps && settings->weighting == BY_SAMPLES)
        usage_error("--gaps counts events, not samples; leave out --weight samples");
}

static unsigned detail_of(const struct settings *settings)
{
    return PROFILE_COMM | (settings->pid_frames ? PROFILE_PID : 0) |
           (settings->tid_frames ? PROFILE_PID | PROFILE_TID : 0) |
           (settings->lines ? PROFILE_LINES : 0) | (settings->addresses ? PROFILE_ADDRESSES : 0) |
           (settings->no_inline ? PROFILE_NO_INLINED : 0);
}

/* Some imported samples have no period. */
static struct line_style style_for(const struct settings *settings, const struct profile *profiles)
{
    struct line_style style = {settings->weighting == BY_SAMPLES, settings->annotate};
    uint64_t without_period = profiles[0].without_period + profiles[1].without_period;
    if (without_period && !style.by_samples) {
        style.by_samples = !settings->gaps;
        message("the period of %s sample%s is unknown, so %s", number_grouped(without_period).text,
                plural(without_period),
                style.by_samples ? "the weights count samples" : "some stacks weigh too little");
    }
    return style;
}

/* Returns false if the two cannot be set side by side. */
static bool check_sides(const struct gathering *gathering, struct operands files,
                        const uint64_t *runs)
{
    if (gathering->event && (!runs[0] || !runs[1])) {
        message(
            "%s did not sample %s, so there is nothing to compare; choose an event of both with -e",
            files.items[runs[0] ? 1 : 0], gathering->event);
        return false;
    }
    if (runs[0] != runs[1])
        message("the weights are sums over %s run%s of A but %s of B; even them out with --run",
                number_grouped(runs[0]).text, plural(runs[0]), number_grouped(runs[1]).text);
    return true;
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    check_usage(&settings, files);
    struct output *output = output_open(settings.output.path, files);

    struct names names = {.demangler.style = settings.demangle};
    struct gathering gathering = {.with_gaps = settings.gaps};
    struct profile profiles[MAX_WEIGHTS] = {0};
    uint64_t runs[MAX_WEIGHTS] = {0};
    size_t sides = settings.diff ? 2 : 1;
    int code = EXIT_DONE;
    for (size_t side = 0; side < sides && code != EXIT_FAILED; side++) {
        struct operands paths = settings.diff ? (struct operands){files.items + side, 1} : files;
        struct input *input = input_open(paths, &settings.selection, 0, 0);
        profile_init(&profiles[side], &names, detail_of(&settings));
        runs[side] = gather(&gathering, input, &profiles[side]);
        int side_code = input_close(input);
        code = side_code == EXIT_DONE ? code : side_code;
    }
    if (code != EXIT_FAILED && settings.diff && !check_sides(&gathering, files, runs))
        code = EXIT_FAILED;

    if (code == EXIT_FAILED) {
        output_discard(output);
    } else {
        gathering_report(&gathering);
        lines_write(output, profiles, sides, style_for(&settings, profiles));
        output_close(output);
    }
    for (size_t side = 0; side < sides; side++)
        profile_free(&profiles[side]);
    names_free(&names);
    selection_free(&settings.selection);
    return code;
}
