#include "cmd/shared/subject.h"

#include "cli/message.h"
#include "cli/text.h"
#include "cmd/folded/gather.h"
#include "support/memory.h"
#include "support/number.h"

const struct option_spec SUBJECT_OPTIONS[] = {
    {0, "gaps", NULL,
     "add [lost], [throttled], [multiplexed] and [unsampled], so that the whole is the true total",
     option_flag, offsetof(struct subject_options, gaps)},
    {0, "demangle", "STYLE", DEMANGLE_HELP, option_choice,
     offsetof(struct subject_options, demangle), .choices = DEMANGLE_STYLES},
    {0}};

static const char *keep_and_free(struct subject *subject, char *text)
{
    const char *kept = names_keep(&subject->names, text);
    free(text);
    return kept;
}

static void note_run(void *context, const struct input_item *item, uint32_t event)
{
    struct subject *subject = context;
    const struct tally_run *run = item->run;
    uint64_t wall_ns = item->summary->outcome->wall_ns;
    const char *command =
        keep_and_free(subject, text_command_line(run->command, run->command_count));
    if (!subject->pool.coverage.runs) {
        const char *program = tally_pair_find(run->facts, run->fact_count, TALLY_FACT_PROGRAM);
        subject->program = names_keep(&subject->names, program ? program : "");
        subject->unit = names_keep(&subject->names, run->events[event]->unit);
        subject->command = command;
        subject->started_ns = run->started_ns;
        subject->wall_ns = wall_ns;
    } else {
        subject->mixes_commands |= subject->command != command;
        subject->command = subject->mixes_commands ? "" : command;
        subject->wall_ns = subject->wall_ns && wall_ns ? capped_sum(subject->wall_ns, wall_ns) : 0;
    }
    struct ledger ledger = ledger_of(run, event, item->summary);
    ledger_pool_add(&subject->pool, &ledger, item->run_number);
}

int subject_read(struct subject *subject, struct operands files,
                 const struct subject_options *options, unsigned detail)
{
    if (options->gaps && selection_filters_samples(&options->selection))
        usage_error("--gaps needs a true total, which exists only for whole runs; leave out --gaps "
                    "or the filter on samples");
    *subject = (struct subject){.names.demangler.style = options->demangle};
    subject->filter = keep_and_free(subject, selection_filter_text(&options->selection));
    profile_init(&subject->profile, &subject->names, detail);

    struct gathering gathering = {options->gaps, note_run, subject};
    struct input *input = input_open(files, &options->selection, 0, 0);
    gather(&gathering, input, &subject->profile);
    int code = input_close(input);
    if (code != EXIT_FAILED)
        gathering_report(&gathering);
    subject->event = gathering.event;
    subject->is_damaged = code == EXIT_DAMAGED;
    return subject->event ? code : EXIT_FAILED;
}

char *subject_caption(const struct subject *subject)
{
    const char *damage = subject->is_damaged ? " The recording is damaged or incomplete." : "";
    const char *mixture = subject->mixes_commands ? " The runs are of different commands." : "";
    uint64_t samples = subject->profile.total.samples;
    if (*subject->filter)
        return must_format("%s: %s sample%s with %s, whose true total is unknown.%s%s",
                           subject->event, number_grouped(samples).text, plural(samples),
                           subject->filter, mixture, damage);
    struct ledger_words words;
    ledger_pool_explain(&subject->pool, &words);
    return must_format("%s: %s.%s%s", subject->event, words.summary, mixture, damage);
}

void subject_free(struct subject *subject)
{
    profile_free(&subject->profile);
    names_free(&subject->names);
}
