#include "live/event_names.h"

#include "support/memory.h"

#include <errno.h>
#include <fnmatch.h>
#include <strings.h>

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name

const struct generic_event GENERIC_EVENTS[] = {
    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES),
     "core clock cycles; their rate follows the CPU's frequency, so they are not time"},
    {"instructions", NULL, HARDWARE(INSTRUCTIONS),
     "instructions completed, not those run on a wrong guess"},
    {"cache-references", NULL, HARDWARE(CACHE_REFERENCES),
     "cache accesses: usually of the last-level cache, not L1 (but L2 on AMD Zen, L1 data on Arm)"},
    {"cache-misses", NULL, HARDWARE(CACHE_MISSES),
     "misses in the cache that cache-references counts"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS),
     "branch instructions completed; some Arm cores count only those taken"},
    {"branch-misses", NULL, HARDWARE(BRANCH_MISSES), "branches that were predicted wrongly"},
    {"bus-cycles", NULL, HARDWARE(BUS_CYCLES), "cycles of the bus or crystal clock"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
     "cycles in which fetching and decoding delivered nothing"},
    {"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
     "cycles in which execution waited, as for memory"},
    {"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES),
     "cycles at a constant rate, whatever the CPU's frequency"},

    {"task-clock", NULL, SOFTWARE(TASK_CLOCK), "time that the tasks spent on a CPU"},
    {"cpu-clock", NULL, SOFTWARE(CPU_CLOCK),
     "time by each CPU's own clock; for whole CPUs, idle time too"},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS),
     "page faults taken, including those that were retried or fatal"},
    {"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "page faults served from memory"},
    {"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "page faults that waited for storage"},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES),
     "times that a task left its CPU, willingly or not"},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS),
     "times that a task moved to another CPU"},
    {"cgroup-switches", NULL, PERF_TYPE_SOFTWARE, EVENT_CGROUP_SWITCHES,
     "context switches to a task of another cgroup"},
    {"alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS),
     "unaligned accesses that the kernel repaired; never on x86"},
    {"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS),
     "instructions that the kernel carried out for the CPU"},
    {"dummy", NULL, SOFTWARE(DUMMY), "nothing: it is always 0"},
    {0}};

const struct generic_event *generic_event_named(const char *name)
{
    for (const struct generic_event *event = GENERIC_EVENTS; event->name; event++)
        if (strcmp(name, event->name) == 0 || (event->alias && strcmp(name, event->alias) == 0))
            return event;
    return NULL;
}

/* A cache event's config is a byte each for the cache, the operation and the result. */
#define SPELLINGS 5
#define LOAD (1 << PERF_COUNT_HW_CACHE_OP_READ)
#define STORE (1 << PERF_COUNT_HW_CACHE_OP_WRITE)
#define PREFETCH (1 << PERF_COUNT_HW_CACHE_OP_PREFETCH)

/* perf also takes L2 for LLC. That is a wrong name on most machines, so it is left out. */
static const struct {
    const char *spellings[SPELLINGS];
    unsigned operations;
    const char *meaning;
} CACHES[] = {
    {{"L1-dcache", "l1-d", "l1d", "L1-data"}, LOAD | STORE | PREFETCH, "the level 1 data cache"},
    {{"L1-icache", "l1-i", "l1i", "L1-instruction"},
     LOAD | PREFETCH,
     "the level 1 instruction cache"},
    {{"LLC"}, LOAD | STORE | PREFETCH, "the last-level cache"},
    {{"dTLB", "d-tlb", "Data-TLB"}, LOAD | STORE | PREFETCH, "the data address translation cache"},
    {{"iTLB", "i-tlb", "Instruction-TLB"}, LOAD, "the instruction address translation cache"},
    {{"branch", "branches", "bpu", "btb", "bpc"}, LOAD, "the branch predictor"},
    {{"node"}, LOAD | STORE | PREFETCH, "this NUMA node's memory"}};

static const char *const OPERATIONS[][SPELLINGS] = {
    {"load", "loads", "read"},
    {"store", "stores", "write"},
    {"prefetch", "prefetches", "speculative-read", "speculative-load"}};

static const char *const RESULTS[][SPELLINGS] = {{"refs", "Reference", "ops", "access"},
                                                 {"misses", "miss"}};

/* Takes one of the spellings, and the dash after it if more follows. */
static bool take_part(const char **at, const char *const spellings[SPELLINGS])
{
    for (size_t i = 0; i < SPELLINGS && spellings[i]; i++) {
        size_t length = strlen(spellings[i]);
        if (strncasecmp(*at, spellings[i], length) != 0)
            continue;
        const char *rest = *at + length;
        if (!*rest || (*rest == '-' && rest[1])) {
            *at = *rest ? rest + 1 : rest;
            return true;
        }
    }
    return false;
}

static uint64_t take_choice(const char **at, const char *const choices[][SPELLINGS], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (take_part(at, choices[i]))
            return i;
    return 0;
}

bool cache_event_named(const char *name, uint64_t *config)
{
    for (uint64_t cache = 0; cache < COUNT_OF(CACHES); cache++) {
        const char *at = name;
        if (!take_part(&at, CACHES[cache].spellings))
            continue;
        uint64_t operation = take_choice(&at, OPERATIONS, COUNT_OF(OPERATIONS));
        uint64_t result = take_choice(&at, RESULTS, COUNT_OF(RESULTS));
        *config = cache | operation << 8 | result << 16;
        /* A lone "branch" is far more likely a slip for "branches" than a cache event. */
        return !*at && CACHES[cache].operations & 1U << operation &&
               strcasecmp(name, "branch") != 0;
    }
    return false;
}

char *cache_event_meaning(uint64_t config)
{
    if ((config & 0xff) >= COUNT_OF(CACHES) || (config >> 8 & 0xff) >= COUNT_OF(OPERATIONS))
        return NULL;
    return must_format("%s that %s %s", OPERATIONS[config >> 8 & 0xff][1],
                       config >> 16 & 0xff ? "missed" : "reached", CACHES[config & 0xff].meaning);
}

void cache_event_names(struct name_list *names)
{
    for (size_t cache = 0; cache < COUNT_OF(CACHES); cache++)
        for (size_t operation = 0; operation < COUNT_OF(OPERATIONS); operation++) {
            if (!(CACHES[cache].operations & 1U << operation))
                continue;
            const char *prefix = CACHES[cache].spellings[0];
            const char *const *words = OPERATIONS[operation];
            must(array_push(names, must_format("%s-%s", prefix, words[1])));
            must(array_push(names, must_format("%s-%s-misses", prefix, words[0])));
        }
}

struct name_list pmu_event_names(const struct event_roots *roots, const char *pmu)
{
    struct name_list names = kernel_folder_names("%s/%s/events", pmus_root(roots), pmu);
    size_t kept = 0;
    for (size_t i = 0; i < names.count; i++) {
        /* NAME.scale, NAME.unit and the like describe the event NAME. */
        if (strchr(names.items[i], '.'))
            free(names.items[i]);
        else
            names.items[kept++] = names.items[i];
    }
    names.count = kept;
    return names;
}

static void add_tracepoints(struct name_list *names, const struct event_roots *roots,
                            const char *subsystem, const char *pattern)
{
    struct name_list events = kernel_folder_names("%s/events/%s", tracing_root(roots), subsystem);
    for (size_t i = 0; i < events.count; i++) {
        const char *event = events.items[i];
        bool is_control = strcmp(event, "enable") == 0 || strcmp(event, "filter") == 0;
        if (!is_control && fnmatch(pattern, event, 0) == 0)
            must(array_push(names, must_format("%s:%s", subsystem, event)));
    }
    name_list_free(&events);
}

struct name_list tracepoint_names(const struct event_roots *roots, const char *subsystems,
                                  const char *events)
{
    struct name_list names = {0};
    struct name_list folders = kernel_folder_names("%s/events", tracing_root(roots));
    int error = errno;
    for (size_t i = 0; i < folders.count; i++) {
        /* The tracer's own record types have folders too, but most have no ID. */
        const char *subsystem = folders.items[i];
        bool is_internal = strcmp(subsystem, "ftrace") == 0 && strcmp(subsystems, "ftrace") != 0;
        if (!is_internal && fnmatch(subsystems, subsystem, 0) == 0)
            add_tracepoints(&names, roots, subsystem, events);
    }
    name_list_free(&folders);
    errno = error;
    return names;
}

char *tracing_explain(const struct event_roots *roots, int error)
{
    if (error == ENOENT)
        return must_format("tracepoints need tracefs; as root, run: mount -t tracefs nodev %s",
                           tracing_root(roots));
    return must_format("cannot read the tracepoints in %s: %s%s", tracing_root(roots),
                       strerror(error), error == EACCES || error == EPERM ? "; run as root" : "");
}
