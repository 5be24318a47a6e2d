/* tally pprof: a profile in pprof's format. */
#include "cli/message.h"
#include "cmd/pprof/export.h"

struct settings {
    struct subject_options subject;
    struct output_options output;
};

#define AT(field) offsetof(struct settings, field)

static const struct command COMMAND = {
    .name = "pprof",
    .synopsis = "[OPTION...] [FILE...] -o OUT",
    .summary = "write a profile for pprof, speedscope and profiling servers",
    .description =
        "Writes gzipped profile.proto. Each stack has two values: its samples, and the events that "
        "they stand for. Stacks are labelled with comm, pid and tid; mappings carry build IDs; "
        "lines and inline frames are there if they were recorded; the ledger is in the comments. "
        "Of several sampled events it takes the first, unless -e names another.",
    .groups = {{"Options", OUTPUT_OPTIONS, AT(output)},
               {NULL, SUBJECT_OPTIONS, AT(subject)},
               SELECTION_GROUPS(AT(subject.selection))},
    .examples = {{"tally pprof -o cpu.pb.gz && go tool pprof -top cpu.pb.gz",
                  "List the top functions of recording.tally."},
                 {"tally pprof --gaps -e page-faults run.tally -o faults.pb.gz",
                  "Make pprof's total the true total."}}};

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    struct output *output = output_open(settings.output.path, files);
    if (output->is_terminal)
        usage_error("the profile is binary; name its file, as in -o profile.pb.gz");

    struct subject subject;
    int code = subject_read(&subject, files, &settings.subject, EXPORT_DETAIL);
    if (code != EXIT_FAILED && !export_profile(output, &subject))
        code = EXIT_FAILED;
    if (code == EXIT_FAILED)
        output_discard(output);
    else
        output_close(output);
    subject_free(&subject);
    selection_free(&settings.subject.selection);
    return code;
}
