/* The two ways of counting a PMU's counters, apart from the machine so that tests can play it. */
#ifndef LIVE_PMU_MEASURE_H
#define LIVE_PMU_MEASURE_H

#include "live/pmu.h"

struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
};

/* Gives zeros for a leaf that the CPU does not have. */
typedef struct cpuid_leaf cpuid_fn(uint32_t leaf, uint32_t subleaf);

/* Fills in the counters if CPUID tells them, for the kind of core that answers. */
bool pmu_count_by_cpuid(struct pmu *pmu, cpuid_fn *cpuid);

/* How many of these generic hardware events the PMU accepts as one group, from the first on. */
typedef size_t pmu_group_fn(const struct pmu *pmu, const uint64_t *configs, size_t count);

/* Fills in the counters if the largest groups tell them. */
bool pmu_count_by_groups(struct pmu *pmu, pmu_group_fn *accepted);

#endif
