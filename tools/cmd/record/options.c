#include "cmd/record/options.h"

#include "cmd/record/settings.h"
#include "live/clock.h"
#include "support/number.h"

#include <unistd.h>

#define AT(field) offsetof(struct settings, field)
#define MAX_RING_BYTES (UINT64_C(1) << 30)
#define MAX_RUNS 1000000

static const char *const CALL_GRAPHS[] = {"fp", "dwarf", "none", NULL};

/* -g means "with stacks", so it leaves an earlier --call-graph dwarf as it is. */
static const char *set_stacks_on(const struct option_spec *option, const char *value, void *field)
{
    (void)option, (void)value;
    struct call_graph *call_graph = field;
    if (call_graph->kind == CALL_GRAPH_NONE)
        call_graph->kind = CALL_GRAPH_FP;
    return NULL;
}

static const char *set_call_graph(const struct option_spec *option, const char *value, void *field)
{
    static const char SIZED[] = "dwarf,";
    struct call_graph *call_graph = field;
    uint64_t bytes = DEFAULT_STACK_BYTES;
    if (strncmp(value, SIZED, strlen(SIZED)) == 0) {
        if (!number_parse_unsigned(value + strlen(SIZED), &bytes) || !bytes ||
            bytes > MAX_STACK_BYTES)
            return "dwarf,BYTES with BYTES from 8 to 65528";
        value = "dwarf";
    }
    call_graph->stack_bytes = (uint32_t)(bytes + 7) / 8 * 8;
    return option_choice(option, value, &call_graph->kind);
}

/* As in perf: pages, or bytes with a suffix, rounded up to a power of two. */
static const char *set_ring_pages(const struct option_spec *option, const char *value, void *field)
{
    static const char SUFFIXES[] = "BKMG";
    (void)option;
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    char *end;
    uint64_t number = strtoull(value, &end, 10);
    const char *suffix = *end ? strchr(SUFFIXES, *end == 'k' ? 'K' : *end) : NULL;
    uint64_t unit = suffix ? UINT64_C(1) << 10 * (suffix - SUFFIXES) : page;
    if (!number || end[suffix != NULL] || number > MAX_RING_BYTES / unit)
        return "a number of pages, or a size such as 512K, up to 1G";
    uint64_t *pages = field;
    for (*pages = 1; *pages * page < number * unit;)
        *pages *= 2;
    return NULL;
}

static const char *set_milliseconds(const struct option_spec *option, const char *value,
                                    void *field)
{
    int64_t ns;
    if (!number_parse_duration(value, (int64_t)MILLISECOND, &ns) || ns < option->min)
        return option->min ? "a number of milliseconds, at least 1" : "a number of milliseconds";
    *(uint64_t *)field = (uint64_t)ns;
    return NULL;
}

/* Spaces and newlines separate too, so that the output of pidof or pgrep can be passed. */
static const char *add_ids(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    do {
        char *end;
        long long id = strtoll(value, &end, 10);
        if (id <= 0 || id > INT32_MAX)
            return "IDs separated by commas";
        pid_list_add(field, (pid_t)id);
        value = end + strspn(end, ", \n");
    } while (*value);
    return NULL;
}

static const char *set_cpus(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    return *value && cpu_list_parse(field, value) ? NULL : "a list of CPUs such as 0-3,8";
}

static const struct option_spec EVENT_OPTIONS[] = {
    {'e', "event", "EVENTS", "sample these, and count them (default: cycles, else task-clock)",
     option_texts, AT(sampled)},
    {0, "count", "EVENTS",
     "only count these (default: task-clock, context-switches, cpu-migrations, page-faults, and "
     "instructions, branches and branch-misses where they fit)",
     option_texts, AT(counted)},
    {'n', "no-samples", NULL, "count everything, sample nothing", option_flag,
     AT(request.no_samples)},
    {'F', "freq", "HZ", "sample about this often (default: 4000)", option_count,
     AT(request.frequency), .min = 1, .max = INT32_MAX},
    {'c', "period", "PERIOD",
     "sample once in this many events, such as 100M (default for tracepoints and breakpoints: 1)",
     option_count, AT(request.period), .min = 1, .max = INT64_MAX},
    {'I', "interval", "MS", "store the counts this often (default: 1000)", set_milliseconds,
     AT(request.interval_ns), .min = MILLISECOND},
    {'D', "delay", "MS", "wait this long before measuring", set_milliseconds, AT(request.delay_ns)},
    {0}};

static const struct option_spec SAMPLE_OPTIONS[] = {
    {0, "call-graph", "HOW",
     "fp follows frame pointers (the default); dwarf[,BYTES] unwinds code without them, from "
     "BYTES of stack (default: 16384); none stores no callers",
     set_call_graph, AT(request.call_graph), .choices = CALL_GRAPHS},
    {'g', NULL, NULL, "store callers, as by default", set_stacks_on, AT(request.call_graph)},
    {0, "lines", NULL, "also store source lines and inline frames", option_flag, AT(request.lines)},
    {'d', "data", NULL, "also store data addresses", option_flag, AT(request.data_addresses)},
    {'W', "weight", NULL, "also store the weights that some hardware events give", option_flag,
     AT(request.weights)},
    {'m', "mmap-pages", "PAGES",
     "the size of each CPU's ring of samples (default: to suit the events)", set_ring_pages,
     AT(request.ring_pages)},
    {0}};

static const struct option_spec TARGET_OPTIONS[] = {
    {'p', "pid", "PIDS", "attach to running processes", add_ids, AT(pids)},
    {'t', "tid", "TIDS", "attach to these threads alone", add_ids, AT(tids)},
    {'a', "all-cpus", NULL, "measure the whole machine", option_flag, AT(all_cpus)},
    {'C', "cpu", "CPUS", "measure whatever runs on these CPUs; with -p or -t, only the target",
     set_cpus, AT(request.target.cpus)},
    {'i', "no-inherit", NULL, "do not follow new threads and child processes", option_flag_off,
     AT(request.inherit)},
    {0}};

static const struct option_spec RUN_OPTIONS[] = {
    {'r', "repeat", "N", "record N runs; one that fails ends the series", option_integer, AT(runs),
     .min = 1, .max = MAX_RUNS},
    {0, "warmup", "N", "first run the command N times unrecorded", option_integer, AT(warmups),
     .max = MAX_RUNS},
    {0, "label", "KEY=VALUE", "label each run, to select and compare by later", option_label,
     AT(labels)},
    {'q', "quiet", NULL, "print only errors", option_flag, AT(quiet)},
    {0}};

const struct command RECORD_COMMAND = {
    .name = "record",
    .synopsis = "[OPTION...] -- COMMAND [ARGUMENT...]\n"
                "[OPTION...] {-p PIDS | -t TIDS | -a | -C CPUS} [-- COMMAND [ARGUMENT...]]",
    .summary = "count and sample a program in one run",
    .description =
        "Runs COMMAND and follows its threads and children. Samples, their function names and the "
        "counters' true totals go into one file, which can be read on any machine.\n"
        "With -p, -t, -a or -C it measures what is already running, until COMMAND ends, the target "
        "exits or you press Ctrl-C.\n"
        "EVENTS is a list such as cycles,page-faults:u,sched:sched_switch. {a,b} counts a group "
        "together, and {a,b}:S stores b's count with each sample of a. `tally events` lists the "
        "names.",
    .groups = {{"Events", EVENT_OPTIONS},
               {"Samples", SAMPLE_OPTIONS},
               {"Target", TARGET_OPTIONS},
               {"Runs and output", RUN_OPTIONS},
               {NULL, DESTINATION_OPTIONS, AT(destination)}},
    .examples =
        {{"tally record -- make", "Profile a build into recording.tally."},
         {"tally record --call-graph dwarf --lines -- ./server",
          "Get whole stacks and source lines from code without frame pointers."},
         {"tally record -e page-faults -c 1 -d -- ./app", "Keep every page fault and its address."},
         {"tally record -n -r 10 --warmup 2 --label commit=4f2a -o runs.tally --append -- ./bench",
          "Add ten counted runs to an archive."},
         {"tally record -p 1234 -- sleep 10", "Watch a running process for ten seconds."},
         {"ssh host tally record -o - -- ./app > run.tally", "Record there, and read here."}},
    .exit_status =
        "COMMAND's own status, or 128+N if signal N ended it; 0 after attaching without "
        "one. 2 for a mistake in the options, 125 if the recorder failed, 126 if COMMAND "
        "could not be run and 127 if it was not found.",
    .stops_at_operand = true,
    .failure_code = EXIT_RECORDER_FAILED};
