/* Counts and names what a perf.data file holds and a run has no place for. */
#include "import/perf_off_cpu.h"
#include "import/perf_survey.h"
#include "support/memory.h"
#include "support/number.h"

static const struct {
    uint64_t bits;
    const char *name;
} SAMPLE_PARTS[] = {
    {ABI_SAMPLE_BRANCH_STACK, "branch stacks"},
    {ABI_SAMPLE_RAW, "raw payloads"},
    {ABI_SAMPLE_AUX, "AUX snippets"},
    {ABI_SAMPLE_REGS_INTR, "interrupt registers"},
    {ABI_SAMPLE_DATA_SRC, "memory sources"},
    {ABI_SAMPLE_PHYS_ADDR, "physical addresses"},
    {ABI_SAMPLE_DATA_PAGE_SIZE | ABI_SAMPLE_CODE_PAGE_SIZE, "page sizes"},
    {ABI_SAMPLE_WEIGHT_STRUCT, "second and third weights"},
    {ABI_SAMPLE_TRANSACTION, "transaction flags"},
    {ABI_SAMPLE_CGROUP, "cgroups"},
    {~(uint64_t)ABI_SAMPLE_KNOWN, "unknown fields"},
};

static const char *const RECORD_KINDS[] = {
    [ABI_RECORD_READ] = "per-thread count",
    [ABI_RECORD_SWITCH] = "context switch",
    [ABI_RECORD_SWITCH_CPU_WIDE] = "CPU-wide context switch",
    [ABI_RECORD_NAMESPACES] = "namespace",
    [ABI_RECORD_CGROUP] = "cgroup",
    [ABI_RECORD_TEXT_POKE] = "kernel patch",
    [ABI_RECORD_CALLCHAIN_DEFERRED] = "deferred user stack",
};

static bool is_known_type(uint32_t type)
{
    return (type >= ABI_RECORD_MMAP && type <= ABI_RECORD_CALLCHAIN_DEFERRED) ||
           (type >= PERF_ATTR && type <= PERF_BPF_METADATA);
}

static void start_item(struct buffer *list)
{
    buffer_add_text(list, list->size ? "; " : "");
}

static void add_records(struct buffer *list, uint64_t count, const char *kind)
{
    if (!count)
        return;
    start_item(list);
    buffer_printf(list, "%s %s record%s", number_grouped(count).text, kind, count == 1 ? "" : "s");
}

static void add_sample_part(struct buffer *list, uint64_t samples, const char *name)
{
    if (!samples)
        return;
    start_item(list);
    buffer_printf(list, "the %s of %s sample%s", name, number_grouped(samples).text,
                  samples == 1 ? "" : "s");
}

/* The samples that have any of `bits`, and none of `unless`. */
static uint64_t samples_with(const struct perf_file *file, const struct perf_survey *survey,
                             uint64_t bits, uint64_t unless)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < file->events.count; i++) {
        uint64_t type = file->events.items[i].attr.sample_type;
        if (perf_event_is_off_cpu(&file->events.items[i]))
            type &= ~(uint64_t)ABI_SAMPLE_RAW; /* which is read */
        if (type & bits && !(type & unless))
            samples += survey->events.items[i].samples;
    }
    return samples;
}

void perf_note_left_out(struct perf_file *file, const struct perf_survey *survey)
{
    struct buffer list = {0};
    for (size_t i = 0; i < COUNT_OF(SAMPLE_PARTS); i++)
        add_sample_part(&list, samples_with(file, survey, SAMPLE_PARTS[i].bits, 0),
                        SAMPLE_PARTS[i].name);
    add_sample_part(&list, samples_with(file, survey, ABI_SAMPLE_REGS_USER, ABI_SAMPLE_STACK_USER),
                    "user registers");
    add_records(&list, survey->records[PERF_AUXTRACE], "AUX trace");
    if (survey->trace_bytes)
        buffer_printf(&list, " (%s)", number_bytes(survey->trace_bytes).text);

    uint64_t unknown = 0;
    for (uint32_t type = 0; type < PERF_TYPE_LIMIT; type++) {
        if (!is_known_type(type))
            unknown += survey->records[type];
        else if (type < COUNT_OF(RECORD_KINDS) && RECORD_KINDS[type])
            add_records(&list, survey->records[type], RECORD_KINDS[type]);
    }
    add_records(&list, unknown, "unknown");
    if (list.size)
        job_note(file->job, "import.left_out", "left out: %s. Keep the perf.data if you need them",
                 (const char *)must_have(buffer_text(&list)));
    buffer_free(&list);

    if (survey->filtered_samples)
        job_note(file->job, "import.filtered",
                 "perf's filter dropped %s samples, which are not counted as lost",
                 number_grouped(survey->filtered_samples).text);
}
