/* tally selftest: known-answer checks of this machine's counters, as TAP. */
#include "cli/message.h"
#include "cli/output.h"
#include "cmd/selftest/trial.h"
#include "support/memory.h"

/* The kernel's own housekeeping can add a fault or an interrupt to any one attempt. */
#define ATTEMPTS 3

static const struct command COMMAND = {
    .name = "selftest",
    .synopsis = "[OPTION...] [WORD...]",
    .summary = "check this machine's counters against known answers",
    .description =
        "Runs small workloads whose counts are known by construction, and compares what the kernel "
        "counts and samples: page faults, context switches, breakpoints, tracepoints, clocks, "
        "inheritance, overflows, losses and, given hardware counters, instructions, branches and "
        "multiplexing. A WORD keeps the checks that have it in their name.\n"
        "The output is TAP, with each measured figure in a comment. A check that this machine or "
        "user cannot run is skipped, with the reason. One that fails is tried three times.",
    .groups = {{"Options", OUTPUT_OPTIONS}},
    .examples = {{"tally selftest", "Run every check."},
                 {"tally selftest instruction",
                  "Ask only whether instructions are counted exactly."}},
    .exit_status = "0 if every check passed or was skipped; 1 if one failed; 2 for a usage error."};

static bool is_wanted(const struct check *check, struct operands words)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcasestr(check->name, words.items[i]))
            return true;
    return !words.count;
}

static enum verdict run_check(const struct check *check, size_t number, struct output *output)
{
    struct trial trial = {0};
    enum verdict verdict = FAILED;
    for (int attempt = 0; attempt < ATTEMPTS && verdict == FAILED; attempt++) {
        trial_end(&trial);
        verdict = check->run(&trial, check->argument);
    }
    output_printf(output, "%sok %zu - %s%s", verdict == FAILED ? "not " : "", number, check->name,
                  verdict == SKIPPED ? " # SKIP " : "\n# ");
    output_visible(output, must_have(buffer_text(&trial.remark)));
    output_char(output, '\n');
    output_flush(output);
    trial_end(&trial);
    return verdict;
}

int main(int argc, char **argv)
{
    struct output_options options = {0};
    struct operands words = options_parse(&COMMAND, argc, argv, &options);

    const struct check *const sets[] = {COUNTING_CHECKS, SAMPLING_CHECKS, HARDWARE_CHECKS};
    ARRAY(const struct check *) checks = {0};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        for (const struct check *check = sets[i]; check->name; check++)
            if (is_wanted(check, words))
                must(array_push(&checks, check));
    if (!checks.count)
        usage_error("no check has '%s' in its name", words.count ? words.items[0] : "");

    struct output *output = output_open(options.path, (struct operands){0});
    output_printf(output, "1..%zu\n", checks.count);
    size_t verdicts[VERDICTS] = {0};
    for (size_t i = 0; i < checks.count; i++)
        verdicts[run_check(checks.items[i], i + 1, output)]++;
    output_printf(output, "# %zu passed, %zu failed, %zu skipped\n", verdicts[PASSED],
                  verdicts[FAILED], verdicts[SKIPPED]);
    output_close(output);
    array_free(&checks);
    return verdicts[FAILED] ? EXIT_FAILED : EXIT_DONE;
}
