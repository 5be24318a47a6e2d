/* tally events: what this machine can count, and on how many counters. */
#include "cli/message.h"
#include "cmd/events/survey.h"

struct settings {
    text_list lists;
    bool all;
    bool json;
    struct output_options output;
};

static const struct option_spec OPTIONS[] = {
    {'e', "event", "LIST", "say which counter each of these takes, and whether they multiplex",
     option_texts, offsetof(struct settings, lists)},
    {'a', "all", NULL, "also list tracepoints, and cache events that cannot be counted",
     option_flag, offsetof(struct settings, all)},
    {0, "json", NULL, "print JSON", option_flag, offsetof(struct settings, json)},
    {0}};

static const struct command COMMAND = {
    .name = "events",
    .synopsis = "[OPTION...] [WORD...]\n[OPTION...] -e LIST",
    .summary = "show what this machine can count, and on how many counters",
    .description =
        "Shows the CPU's general and fixed counters, then the events with their units and "
        "meanings. It asks the kernel about each, as the user who runs it. A WORD keeps the events "
        "that have it in their name, or are of that kind: hardware, cache, software, pmu or "
        "tracepoint.\n"
        "An event can also be written in these ways:\n"
        "  r1a8                        a raw code from the CPU's manual\n"
        "  cpu/event=0xa8,umask=1/     the same, by the fields that sysfs gives\n"
        "  sched:sched_switch          a tracepoint; * and ? match several\n"
        "  mem:0x404028/8:w            a breakpoint: ADDRESS[/LENGTH][:rwx]\n"
        "  cycles:u                    u user, k kernel, h hypervisor, p precise,\n"
        "                              D pinned, S a group sampled by its leader\n"
        "  {cycles,instructions}       a group, always counted together\n"
        "  cycles/period=1M,name=c/    with its own period or freq, or a name",
    .groups = {{"Options", OPTIONS}, {NULL, OUTPUT_OPTIONS, offsetof(struct settings, output)}},
    .examples = {{"tally events", "Show the counters, and what can be counted on them."},
                 {"tally events sched:", "List the scheduler's tracepoints."},
                 {"tally events -e cycles,instructions,branches,cache-misses",
                  "Ask whether these four fit at once."}},
    .exit_status = "0 even if events cannot be counted or will multiplex; 1 if no event matches "
                   "a WORD or the output fails; 2 for a usage error, such as an unknown event."};

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands words = options_parse(&COMMAND, argc, argv, &settings);
    if (settings.lists.count && (words.count || settings.all))
        usage_error("-e takes all its events as one list with commas, and no WORD or --all");

    struct survey survey = {0};
    for (size_t i = 0; i < settings.lists.count; i++) {
        char *error;
        if (!event_list_parse(&survey.events, settings.lists.items[i], NULL, &error))
            usage_error("%s", error);
    }
    survey_machine(&survey);
    if (settings.lists.count)
        survey_list(&survey);
    else
        survey_catalogue(&survey, words, settings.all);
    if (words.count && !survey.events.count)
        fail("no event matches '%s'; %s", words.items[0],
             survey.tracepoint_problem ? survey.tracepoint_problem
                                       : "`tally events --all` lists them all");

    struct output *output = output_open(settings.output.path, (struct operands){0});
    if (settings.json)
        print_json(&survey, output);
    else if (settings.lists.count)
        print_prediction(&survey, output);
    else
        print_catalogue(&survey, output);
    output_close(output);

    survey_free(&survey);
    array_free(&settings.lists);
    return EXIT_DONE;
}
