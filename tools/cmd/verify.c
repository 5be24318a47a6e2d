#include "cli/destination.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

struct settings {
    bool quiet;
    struct output_options output;
    struct selection selection;
};

static const struct option_spec OPTIONS[] = {{'q', "quiet", NULL,
                                              "print only problems and the verdict on each file",
                                              option_flag, offsetof(struct settings, quiet)},
                                             {0}};

static const struct command COMMAND = {
    .name = "verify",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "check every byte and reference of recordings",
    .description =
        "Checks every checksum, decodes every sample and follows every ID. It lists each "
        "run and segment with its offset in bytes, each problem, and a verdict on each "
        "file. A file that cannot be read does not stop the others.\n"
        "tally repack writes a sound file from what survives. Its runs stay marked as "
        "incomplete or damaged, which verify shows but does not count against it.",
    .groups = {{"Options", OPTIONS},
               {NULL, OUTPUT_OPTIONS, offsetof(struct settings, output)},
               {"Select runs", RUN_OPTIONS, offsetof(struct settings, selection)}},
    .examples = {{"tally verify run.tally", "List its runs, segments and problems."},
                 {"tally verify -q archive/*.tally", "Check an archive, in a line for each file."}},
    .exit_status = "0 if every byte is sound; 3 if some are damaged or missing; 1 if a file could "
                   "not be read at all; 2 for a usage error.",
};

struct findings {
    struct output *output;
    bool quiet;
    uint64_t runs;
    uint64_t marked_runs; /* stored as incomplete or damaged */
    uint64_t samples;
    uint64_t problems;
    bool has_damage;
    uint64_t segments; /* of the current run */
    uint64_t segment_offset;
    uint64_t segment_samples;
};

static void print_count(struct output *output, const char *before, uint64_t count, const char *noun)
{
    output_printf(output, "%s%s %s%s", before, number_grouped(count).text, noun, plural(count));
}

static void begin_line(const struct findings *findings, const struct input_item *item)
{
    output_visible(findings->output, item->path);
    if (item->run)
        output_printf(findings->output, ": run %s", number_plain(item->run_number).text);
}

static void add_problem(struct findings *findings, const struct input_item *item)
{
    const struct tally_error *problem = item->problem;
    findings->problems++;
    findings->has_damage |= problem->status != TALLY_INCOMPLETE;
    output_style(findings->output, STYLE_RED);
    begin_line(findings, item);
    output_printf(findings->output, ": at byte %s: ", number_grouped(problem->offset).text);
    output_visible(findings->output, problem->message);
    if (problem->length) {
        print_count(findings->output, " (", problem->length, "byte");
        output_text(findings->output, " passed over)");
    }
    output_style(findings->output, STYLE_PLAIN);
    output_char(findings->output, '\n');
}

static void end_segment(const struct findings *findings, const struct input_item *item)
{
    begin_line(findings, item);
    output_printf(findings->output, ": segment %s at byte %s",
                  number_plain(findings->segments).text,
                  number_grouped(findings->segment_offset).text);
    print_count(findings->output, ": ", item->offset - findings->segment_offset, "byte");
    print_count(findings->output, ", ", findings->segment_samples, "sample");
    output_char(findings->output, '\n');
}

static void end_run(struct findings *findings, const struct input_item *item)
{
    const struct tally_summary *summary = item->summary;
    struct output *output = findings->output;
    uint32_t status = summary->outcome->status;
    uint64_t readable = 0;
    uint64_t missing = 0;
    for (size_t event = 0; event < item->run->event_count; event++) {
        readable += summary->readable[event]->samples;
        missing += summary->recorded[event]->samples - summary->readable[event]->samples;
    }
    bool is_marked =
        !summary->problems && (status == TALLY_RUN_INCOMPLETE || status == TALLY_RUN_DAMAGED);
    findings->runs++;
    findings->marked_runs += is_marked;
    findings->samples += readable;
    findings->segments = 0;
    if (findings->quiet && !summary->problems)
        return;
    begin_line(findings, item);
    output_printf(output, " at byte %s: %s%s", number_grouped(summary->offset).text,
                  is_marked ? "stored as " : "", run_status_name(status));
    print_count(output, "; ", summary->length, "byte");
    print_count(output, ", ", summary->segments, "segment");
    print_count(output, ", ", summary->chunks, "chunk");
    print_count(output, ", ", readable, "sample");
    if (missing)
        output_printf(output, " and %s missing", number_grouped(missing).text);
    output_char(output, '\n');
}

static void take_item(struct findings *findings, const struct input_item *item)
{
    if (item->kind == TALLY_ITEM_PROBLEM) {
        add_problem(findings, item);
    } else if (item->kind == TALLY_ITEM_SEGMENT_BEGIN) {
        findings->segments++;
        findings->segment_offset = item->offset;
        findings->segment_samples = 0;
    } else if (item->kind == TALLY_ITEM_SAMPLES) {
        findings->segment_samples += item->samples->count;
    } else if (item->kind == TALLY_ITEM_SEGMENT_END && !findings->quiet) {
        end_segment(findings, item);
    } else if (item->kind == TALLY_ITEM_RUN_END) {
        end_run(findings, item);
    }
}

static void print_verdict(const struct findings *findings, const char *name, bool has_failed)
{
    struct output *output = findings->output;
    output_visible(output, name);
    output_style(output, has_failed || findings->problems ? STYLE_RED : STYLE_GREEN);
    output_text(output, has_failed             ? ": NOT VERIFIED"
                        : findings->has_damage ? ": DAMAGED"
                        : findings->problems   ? ": INCOMPLETE"
                                               : ": ok");
    output_style(output, STYLE_PLAIN);
    if (!has_failed) {
        print_count(output, ": ", findings->runs, "run");
        if (findings->marked_runs)
            output_printf(output, " (%s stored as incomplete or damaged)",
                          number_grouped(findings->marked_runs).text);
        print_count(output, ", ", findings->samples, "sample");
    }
    if (!has_failed && findings->problems) {
        print_count(output, ", ", findings->problems, "problem");
        output_text(output, "; tally repack saves what can be read");
    }
    output_char(output, '\n');
    output_flush(output);
}

static int verify(struct output *output, const struct settings *settings, struct operands files,
                  const char *name)
{
    struct findings findings = {.output = output, .quiet = settings->quiet};
    struct input *input =
        input_open(files, &settings->selection, TALLY_FIELD_ALL, INPUT_PROBLEMS | INPUT_QUIET);
    for (const struct input_item *item; (item = input_next(input));)
        take_item(&findings, item);
    bool has_failed = input_close(input) == EXIT_FAILED;
    print_verdict(&findings, name, has_failed);
    return has_failed ? EXIT_FAILED : findings.problems ? EXIT_DAMAGED : EXIT_DONE;
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    struct output *output = output_open(settings.output.path, files);

    /* A selection counts runs across all the files, so they then get one verdict. */
    bool selects = settings.selection.runs.count || settings.selection.labels.count;
    int code = EXIT_DONE;
    if (selects || !files.count)
        code = verify(output, &settings, files, selects ? "the selected runs" : DEFAULT_RECORDING);
    for (size_t i = 0; !selects && i < files.count; i++) {
        const char *name = strcmp(files.items[i], "-") == 0 ? "standard input" : files.items[i];
        int verdict = verify(output, &settings, (struct operands){&files.items[i], 1}, name);
        if (code != EXIT_FAILED && verdict != EXIT_DONE)
            code = verdict;
    }
    output_close(output);
    selection_free(&settings.selection);
    return code;
}
