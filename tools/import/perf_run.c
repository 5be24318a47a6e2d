#include "import/perf_run.h"

#include "import/perf_names.h"
#include "import/perf_off_cpu.h"
#include "ingest/ingest.h"
#include "support/memory.h"

#include <math.h>

/* The user registers that perf asks for under --call-graph dwarf. */
#define X86_64_REGISTERS UINT64_C(0xff0fff)
#define ARM64_REGISTERS UINT64_C(0x1ffffffff)

static size_t members_after(const struct perf_file *file, size_t leader)
{
    if (file->events.items[leader].is_member)
        return 0;
    size_t end = leader + 1;
    while (end < file->events.count && file->events.items[end].is_member)
        end++;
    return end - leader - 1;
}

static void describe_unit(const struct perf_event *source, struct tally_event *event)
{
    /* perf shows clocks in milliseconds, but they count nanoseconds. */
    if (abi_attr_is_clock(&source->attr) || perf_event_is_off_cpu(source)) {
        event->unit = "ns";
        return;
    }
    event->unit = source->unit;
    if (isfinite(source->scale) && source->scale > 0)
        event->scale = source->scale;
}

static const struct tally_event *describe_event(struct perf_file *file,
                                                const struct perf_survey *survey, size_t index)
{
    const struct perf_event *source = &file->events.items[index];
    const struct event_survey *seen = &survey->events.items[index];
    struct tally_event *event = must_have(arena_alloc(&file->arena, 1, sizeof *event));
    event->size = sizeof *event;
    event->name = source->name ? source->name : perf_name_from_attr(file, &source->attr);
    event->pmu = perf_pmu_name(file, &source->attr);
    event->flags = source->is_member ? TALLY_EVENT_GROUP_MEMBER : 0;
    describe_unit(source, event);

    /* perf stat goes on without an event that it cannot open, which then has no ID. */
    if (file->is_stat && !source->id_count && !seen->is_counted && !seen->samples) {
        event->flags |= TALLY_EVENT_NOT_SUPPORTED;
        event->requested = &source->attr;
        return event;
    }
    event->granted = &source->attr;
    if (seen->samples || (source->attr.sample_period && !file->is_stat)) {
        event->flags |= TALLY_EVENT_SAMPLED;
        event->fields = ingest_fields(&source->attr, members_after(file, index));
    }
    return event;
}

/* Unwinding needs the architecture, which a file that has lost its features shows only here. */
static void infer_arch(struct perf_file *file)
{
    for (size_t i = 0; i < file->events.count; i++) {
        const struct tally_attr *attr = &file->events.items[i].attr;
        if (!(attr->sample_type & ABI_SAMPLE_STACK_USER) || file->big_endian)
            continue;
        if (attr->sample_regs_user == X86_64_REGISTERS)
            fact_list_add(&file->facts, TALLY_FACT_ARCH, "x86_64");
        else if ((attr->sample_regs_user & ~(UINT64_C(1) << 46)) == ARM64_REGISTERS)
            fact_list_add(&file->facts, TALLY_FACT_ARCH, "aarch64"); /* bit 46: vector length */
    }
}

static int64_t started_ns(const struct perf_file *file, const struct perf_survey *survey)
{
    if (!file->anchor_wall_ns || !survey->first_time)
        return 0;
    uint64_t started = file->anchor_wall_ns + (survey->first_time - file->anchor_clock_ns);
    return started <= INT64_MAX ? (int64_t)started : 0;
}

struct tally_run perf_run_describe(struct perf_file *file, const struct perf_survey *survey)
{
    const struct tally_event **events =
        must_have(arena_alloc(&file->arena, file->events.count, sizeof *events));
    for (size_t i = 0; i < file->events.count; i++)
        events[i] = describe_event(file, survey, i);
    fact_list_add(&file->facts, TALLY_FACT_PRODUCER, "tally import %s", TALLY_VERSION);
    infer_arch(file);
    return (struct tally_run){
        .started_ns = started_ns(file, survey),
        .clock_origin_ns = survey->first_time,
        .origin = file->is_stat ? TALLY_ORIGIN_PERF_STAT : TALLY_ORIGIN_PERF_DATA,
        .command = file->command.items,
        .command_count = file->command.count,
        .facts = file->facts.pairs.items,
        .fact_count = file->facts.pairs.count,
        .events = events,
        .event_count = file->events.count,
    };
}
