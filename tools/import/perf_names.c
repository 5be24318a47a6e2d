#include "import/perf_names.h"

#include "support/memory.h"

#include <inttypes.h>

/* Each list is in the order of the kernel's numbers. */
static const char *const HARDWARE[] = {"cycles",
                                       "instructions",
                                       "cache-references",
                                       "cache-misses",
                                       "branches",
                                       "branch-misses",
                                       "bus-cycles",
                                       "stalled-cycles-frontend",
                                       "stalled-cycles-backend",
                                       "ref-cycles"};
static const char *const SOFTWARE[] = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches"};
static const char *const CACHES[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                     "iTLB",      "branch",    "node"};
static const char *const CACHE_RESULTS[][3] = {{"loads", "stores", "prefetches"},
                                               {"load-misses", "store-misses", "prefetch-misses"}};

/* On a hybrid CPU, the upper half of a generic event's config chooses the PMU; else it is 0. */
static uint32_t hybrid_type(const struct tally_attr *attr)
{
    bool is_generic = attr->type == ABI_TYPE_HARDWARE || attr->type == ABI_TYPE_HW_CACHE;
    return is_generic ? (uint32_t)(attr->config >> 32) : 0;
}

const char *perf_pmu_name(const struct perf_file *file, const struct tally_attr *attr)
{
    uint64_t type = hybrid_type(attr) ? hybrid_type(attr) : attr->type;
    if (type == ABI_TYPE_HARDWARE || type == ABI_TYPE_HW_CACHE)
        type = ABI_TYPE_RAW; /* the core's own PMU, where one has that number */
    for (size_t i = 0; i < file->pmus.count; i++)
        if (file->pmus.items[i].type == type)
            return file->pmus.items[i].name;
    return NULL;
}

static bool add_generic_name(struct buffer *name, const struct tally_attr *attr)
{
    uint32_t config = (uint32_t)attr->config;
    uint32_t cache = config & 0xff;
    uint32_t operation = config >> 8 & 0xff;
    uint32_t result = config >> 16;
    if (attr->type == ABI_TYPE_HARDWARE && config < COUNT_OF(HARDWARE))
        buffer_add_text(name, HARDWARE[config]);
    else if (attr->type == ABI_TYPE_SOFTWARE && attr->config < COUNT_OF(SOFTWARE))
        buffer_add_text(name, SOFTWARE[config]);
    else if (attr->type == ABI_TYPE_HW_CACHE && cache < COUNT_OF(CACHES) &&
             operation < COUNT_OF(CACHE_RESULTS[0]) && result < COUNT_OF(CACHE_RESULTS))
        buffer_printf(name, "%s-%s", CACHES[cache], CACHE_RESULTS[result][operation]);
    else
        return false;
    return true;
}

static void add_name_in_pmu(struct buffer *name, const struct perf_file *file,
                            const struct tally_attr *attr)
{
    const char *pmu = perf_pmu_name(file, attr);
    if (pmu)
        buffer_printf(name, "%s/", pmu);
    else if (attr->type == ABI_TYPE_TRACEPOINT)
        buffer_add_text(name, "tracepoint/");
    else
        buffer_printf(name, "pmu%" PRIu64 "/", hybrid_type(attr) ? hybrid_type(attr) : attr->type);
    if (!add_generic_name(name, attr))
        buffer_printf(name, "config=0x%" PRIx64, attr->config);
    buffer_add_byte(name, '/');
}

static void add_modifiers(struct buffer *name, uint64_t flags)
{
    bool excludes = flags & (TALLY_ATTR_EXCLUDE_USER | TALLY_ATTR_EXCLUDE_KERNEL);
    int precise = (int)(flags >> ABI_ATTR_PRECISE_IP_SHIFT & 3);
    if ((excludes || precise) && name->size && name->bytes[name->size - 1] != '/')
        buffer_add_byte(name, ':');
    if (excludes && !(flags & TALLY_ATTR_EXCLUDE_KERNEL))
        buffer_add_byte(name, 'k');
    if (excludes && !(flags & TALLY_ATTR_EXCLUDE_USER))
        buffer_add_byte(name, 'u');
    buffer_printf(name, "%.*s", precise, "ppp");
}

const char *perf_name_from_attr(struct perf_file *file, const struct tally_attr *attr)
{
    struct buffer name = {0};
    if (attr->type == ABI_TYPE_RAW)
        buffer_printf(&name, "r%" PRIx64, attr->config);
    else if (attr->type == ABI_TYPE_BREAKPOINT)
        buffer_printf(&name, "mem:0x%" PRIx64, attr->config1);
    else if (hybrid_type(attr) || !add_generic_name(&name, attr))
        add_name_in_pmu(&name, file, attr);
    add_modifiers(&name, attr->flags);
    must(!name.failed);
    const char *kept = must_have(arena_copy(&file->arena, name.bytes, name.size));
    buffer_free(&name);
    return kept;
}
