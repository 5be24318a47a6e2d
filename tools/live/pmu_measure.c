#include "live/pmu_measure.h"

#include "live/event_files.h"
#include "live/event_open.h"

#include <unistd.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#define MAX_COUNTERS 64

#define LEAF_INTEL_COUNTERS 0xa
#define LEAF_INTEL_CORE_COUNTERS 0x23 /* per kind of core, as bit masks */
#define LEAF_AMD_FEATURES 0x80000001
#define LEAF_AMD_COUNTERS 0x80000022
#define AMD_HAS_SIX_COUNTERS (UINT32_C(1) << 23)

bool pmu_count_by_cpuid(struct pmu *pmu, cpuid_fn *cpuid)
{
    struct cpuid_leaf intel = cpuid(LEAF_INTEL_COUNTERS, 0);
    unsigned version = intel.eax & 0xff;
    uint32_t fixed_mask = 0;
    unsigned general = 0;
    if (version && cpuid(LEAF_INTEL_CORE_COUNTERS, 0).eax & 2) {
        struct cpuid_leaf masks = cpuid(LEAF_INTEL_CORE_COUNTERS, 1);
        general = (unsigned)__builtin_popcount(masks.eax);
        fixed_mask = masks.ebx;
    } else if (version) {
        general = intel.eax >> 8 & 0xff;
        fixed_mask = version >= 2 ? (UINT32_C(1) << (intel.edx & 0x1f)) - 1 : 0;
        fixed_mask |= version >= 5 ? intel.ecx : 0;
    } else if (cpuid(LEAF_AMD_COUNTERS, 0).eax & 1) {
        general = cpuid(LEAF_AMD_COUNTERS, 0).ebx & 0xf;
    } else if (cpuid(LEAF_AMD_FEATURES, 0).ecx & AMD_HAS_SIX_COUNTERS) {
        general = 6;
    }
    if (!general)
        return false;
    pmu->source = PMU_SOURCE_CPUID;
    pmu->general = general;
    pmu->fixed = (unsigned)__builtin_popcount(fixed_mask);
    pmu->fixed_for = fixed_mask & 0xf; /* enum pmu_fixed follows Intel's numbering */
    return true;
}

static const struct {
    enum pmu_fixed kind;
    uint64_t config;
} MAYBE_FIXED[] = {{PMU_FIXED_CYCLES, PERF_COUNT_HW_CPU_CYCLES},
                   {PMU_FIXED_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS},
                   {PMU_FIXED_REF_CYCLES, PERF_COUNT_HW_REF_CPU_CYCLES}};

/* Events for filling the general counters, those that no PMU has a fixed counter for first. */
static const uint64_t FILLERS[] = {PERF_COUNT_HW_BRANCH_MISSES, PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
                                   PERF_COUNT_HW_CACHE_MISSES, PERF_COUNT_HW_INSTRUCTIONS,
                                   PERF_COUNT_HW_CPU_CYCLES};

bool pmu_count_by_groups(struct pmu *pmu, pmu_group_fn *accepted)
{
    uint64_t group[MAX_COUNTERS];
    size_t general = 0;
    for (size_t i = 0; !general && i < COUNT_OF(FILLERS); i++) {
        for (size_t member = 0; member < MAX_COUNTERS; member++)
            group[member] = FILLERS[i];
        general = accepted(pmu, group, MAX_COUNTERS);
    }
    /* A driver that accepts any group leaves the question open. */
    if (!general || general == MAX_COUNTERS)
        return false;
    pmu->source = PMU_SOURCE_PROBE;
    pmu->general = (unsigned)general;
    pmu->fixed = pmu->fixed_for = 0;

    /* What still joins a group that fills the general counters has a counter of its own. */
    for (size_t i = 0; i < COUNT_OF(MAYBE_FIXED); i++) {
        group[general] = MAYBE_FIXED[i].config;
        if (accepted(pmu, group, general + 1) > general) {
            pmu->fixed++;
            pmu->fixed_for |= MAYBE_FIXED[i].kind;
        }
    }
    return true;
}

static size_t open_group(const struct pmu *pmu, const uint64_t *configs, size_t count)
{
    int events[MAX_COUNTERS];
    int cpu = pmu->cpus.count ? pmu->cpus.items[0] : -1;
    size_t opened = 0;
    for (; opened < count; opened++) {
        /* Arm's check of a group passes over events that are off and not waiting for an exec. */
        struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                       .config = pmu_generic_config(pmu, configs[opened]),
                                       .disabled = !opened,
                                       .enable_on_exec = !opened,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
        events[opened] = event_open(&attr, 0, cpu, opened ? events[0] : -1);
        if (events[opened] < 0)
            break;
    }
    /* Members first: one that outlived its leader would start to count. */
    for (size_t i = opened; i > 0; i--)
        close(events[i - 1]);
    return opened;
}

#if defined(__x86_64__) || defined(__i386__)
static struct cpuid_leaf ask_cpu(uint32_t leaf, uint32_t subleaf)
{
    struct cpuid_leaf answer = {0};
    __get_cpuid_count(leaf, subleaf, &answer.eax, &answer.ebx, &answer.ecx, &answer.edx);
    return answer;
}
#else
static struct cpuid_leaf ask_cpu(uint32_t leaf, uint32_t subleaf)
{
    (void)leaf;
    (void)subleaf;
    return (struct cpuid_leaf){0};
}
#endif

void pmu_list_measure(struct pmu_list *pmus)
{
    pmu_list_find(pmus, NULL);
    int64_t watchdog = 0;
    if (pmus->count)
        kernel_file_number(&watchdog, "/proc/sys/kernel/nmi_watchdog");
    for (size_t i = 0; i < pmus->count; i++) {
        struct pmu *pmu = &pmus->items[i];
        /* On a hybrid CPU, CPUID gives only what all cores have, or what this one has. */
        if (pmus->count > 1 || !pmu_count_by_cpuid(pmu, ask_cpu))
            pmu_count_by_groups(pmu, open_group);
        pmu->watchdog = watchdog > 0;
    }
}
