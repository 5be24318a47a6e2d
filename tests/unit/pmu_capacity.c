/* Counting a PMU's counters, and predicting who gets them, on CPUs that the test plays. */
#include "lib/tap.h"
#include "live/pmu_measure.h"
#include "support/memory.h"

#define INTEL_FIXED (PMU_FIXED_INSTRUCTIONS | PMU_FIXED_CYCLES | PMU_FIXED_REF_CYCLES)

/* The layouts are those of Intel's and AMD's manuals. */
static const struct played_cpu {
    const char *name;
    struct {
        uint32_t leaf, subleaf;
        struct cpuid_leaf answer;
    } leaves[3];
    const char *counters;
} CPUS[] = {{"Intel, version 4", {{0xa, 0, {0x07300404, 0, 0, 0x603}}}, "4+3 for 7"},
            {"Intel, version 5", {{0xa, 0, {0x08300805, 0, 0xf, 0x8604}}}, "8+4 for 15"},
            {"Intel, version 1", {{0xa, 0, {0x07280201, 0, 0, 0x1f}}}, "2+0 for 0"},
            {"Intel, with masks per core",
             {{0xa, 0, {0x0d300806, 0, 7, 0x8603}}, {0x23, 0, {0xb}}, {0x23, 1, {0xff, 0x77}}},
             "8+6 for 7"},
            {"AMD, with six counters", {{0x80000001, 0, {0, 0, 1 << 23}}}, "6+0 for 0"},
            {"AMD, that gives a number",
             {{0x80000001, 0, {0, 0, 1 << 23}}, {0x80000022, 0, {1, 0x4105}}},
             "5+0 for 0"},
            {"a CPU that says nothing", {{0}}, "unknown"}};

static const struct played_cpu *played_cpu;

static struct cpuid_leaf played_cpuid(uint32_t leaf, uint32_t subleaf)
{
    for (size_t i = 0; i < COUNT_OF(played_cpu->leaves); i++)
        if (played_cpu->leaves[i].leaf == leaf && played_cpu->leaves[i].subleaf == subleaf)
            return played_cpu->leaves[i].answer;
    return (struct cpuid_leaf){0};
}

static void expect_counters(const struct pmu *pmu, const char *expected, const char *way,
                            const char *name)
{
    char *got = pmu->source == PMU_SOURCE_UNKNOWN
                    ? must_copy("unknown")
                    : must_format("%u+%u for %u", pmu->general, pmu->fixed, pmu->fixed_for);
    is_text(got, expected, "%s find the counters of %s", way, name);
    free(got);
}

#define BIT(name) (1U << PERF_COUNT_HW_##name)

static const struct played_driver {
    const char *name;
    size_t general;
    unsigned on_general; /* a bit per generic event */
    unsigned on_fixed;
    const char *counters;
} DRIVERS[] = {
    {"a PMU like Intel's", 4, 0x7f, BIT(CPU_CYCLES) | BIT(INSTRUCTIONS) | BIT(REF_CPU_CYCLES),
     "4+3 for 7"},
    {"a PMU like AMD's", 6, 0x3f, 0, "6+0 for 0"},
    {"a PMU with two events", 6, BIT(CPU_CYCLES) | BIT(INSTRUCTIONS), BIT(CPU_CYCLES), "6+1 for 2"},
    {"a driver that takes any group, as unknown", 1000, 0x7f, 0, "unknown"},
    {"a PMU that is forbidden, as unknown", 0, 0, 0, "unknown"}};

static const struct played_driver *played_driver;

static size_t played_group(const struct pmu *pmu, const uint64_t *configs, size_t count)
{
    (void)pmu;
    struct played_driver left = *played_driver;
    for (size_t i = 0; i < count; i++) {
        unsigned bit = 1U << configs[i];
        if (left.on_fixed & bit)
            left.on_fixed &= ~bit;
        else if (left.on_general & bit && left.general)
            left.general--;
        else
            return i;
    }
    return count;
}

/* A letter for the counter and the percent running of each event, then whether all fit. */
static void expect_placements(struct pmu pmu, const char *list, const char *expected,
                              const char *name)
{
    static const struct event_roots NOWHERE = {"/nonexistent", "/nonexistent"};
    struct event_list events = {0};
    char *error;
    must(event_list_parse(&events, list, &NOWHERE, &error));
    for (size_t i = 0; i < events.count; i++) {
        free(events.items[i].pmu);
        events.items[i].pmu = must_copy("cpu");
    }
    struct pmu_placement placements[16];
    bool fits = pmu_predict(&(struct pmu_list){&pmu, !!pmu.name}, &events, placements);
    struct buffer got = {0};
    for (size_t i = 0; i < events.count; i++)
        buffer_printf(&got, placements[i].sharing == PMU_UNKNOWN ? "%c? " : "%c%.0f ",
                      "-FGBOX"[placements[i].counter], 100 * placements[i].running);
    buffer_add_text(&got, fits ? "fits" : "does not fit");
    is_text(buffer_text(&got), expected, "%s", name);
    buffer_free(&got);
    event_list_free(&events);
}

static void check_predictions(void)
{
    char name[] = "cpu";
    struct pmu intel = {name, .source = PMU_SOURCE_CPUID, 4, 3, INTEL_FIXED};
    struct pmu amd = {name, .source = PMU_SOURCE_CPUID, 4};
    expect_placements(intel, "cycles,instructions,ref-cycles,r1,r2,r3,r4,cs",
                      "F100 F100 F100 G100 G100 G100 G100 -100 fits",
                      "three fixed and four general counters hold seven events");
    expect_placements(intel, "r3c,rc0,cycles", "F100 F100 G100 fits",
                      "raw codes find their fixed counters, and a twin takes a general one");
    expect_placements(intel, "ref-cycles,ref-cycles:u", "F50 F50 does not fit",
                      "two ref-cycles share the one counter that can count them");
    expect_placements(amd, "r1,r2,r3,r4,r5", "G80 G80 G80 G80 G80 does not fit",
                      "five events on four counters each run four fifths of the time");
    expect_placements(amd, "{r1,r2,r3,cs},{r4,r5}", "G50 G50 G50 -50 G50 G50 does not fit",
                      "groups take turns whole, software members included");
    expect_placements(amd, "{r1,r2,r3,r4,r5},r6", "G0 G0 G0 G0 G0 G100 does not fit",
                      "a group that is too big never runs, and hinders nobody");
    expect_placements(amd, "r1,r2,{r3,r4,r5}:D", "G50 G50 G100 G100 G100 does not fit",
                      "pinned events come first, and the rest share what is left");
    amd.watchdog = intel.watchdog = true;
    expect_placements(amd, "r1,r2,r3,r4", "G75 G75 G75 G75 does not fit",
                      "the NMI watchdog makes a fourth event multiplex on four counters");
    expect_placements(intel, "cycles,instructions", "G100 F100 fits",
                      "the NMI watchdog pushes cycles off their fixed counter");
    expect_placements((struct pmu){name}, "cycles,cs", "G? -100 does not fit",
                      "nothing is promised when the capacity is unknown");
    expect_placements((struct pmu){0}, "cycles,mem:0x1000", "X0 B100 does not fit",
                      "without a PMU a hardware event has no counter");
}

static void add_fact(void *text, const char *key, const char *value)
{
    buffer_printf(text, "%s=%s ", key, value);
}

static void check_facts(void)
{
    char names[][9] = {"cpu_core", "cpu_atom"};
    int cpus[] = {0, 1, 2};
    struct pmu both[] = {{names[0], 4, {cpus, 2}, PMU_SOURCE_PROBE, 8, 3, INTEL_FIXED, true},
                         {names[1], 10, {cpus + 2, 1}}};
    struct buffer text = {0};
    pmu_list_facts(&(struct pmu_list){both, 2}, add_fact, &text);
    is_text(buffer_text(&text),
            "pmus=cpu_core,cpu_atom pmu.cpu_core.general=8 pmu.cpu_core.fixed=3 "
            "pmu.cpu_core.watchdog=1 pmu.cpu_core.cpus=0-1 pmu.cpu_atom.cpus=2 ",
            "the facts hold each PMU's capacity, and leave out what is unknown");
    buffer_free(&text);
}

int main(void)
{
    for (played_cpu = CPUS; played_cpu < CPUS + COUNT_OF(CPUS); played_cpu++) {
        struct pmu pmu = {0};
        pmu_count_by_cpuid(&pmu, played_cpuid);
        expect_counters(&pmu, played_cpu->counters, "CPUID's leaves", played_cpu->name);
    }
    for (played_driver = DRIVERS; played_driver < DRIVERS + COUNT_OF(DRIVERS); played_driver++) {
        struct pmu pmu = {0};
        pmu_count_by_groups(&pmu, played_group);
        expect_counters(&pmu, played_driver->counters, "growing groups", played_driver->name);
    }
    check_predictions();
    check_facts();
    return done_testing();
}
