#include "live/attrs.h"

#include "abi/attr.h"
#include "live/clock.h"
#include "support/kernel_file.h"
#include "symbols/unwind.h"

static void set_common(struct perf_event_attr *attr, const struct request *request)
{
    attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attr->inherit = request->inherit && request->target.kind != TARGET_MACHINE;
    attr->disabled = 1;
    attr->enable_on_exec = request->target.kind == TARGET_COMMAND && !request->delay_ns;
    /* Even a counter needs the clock: events in one group must agree on it. */
    attr->use_clockid = 1;
    attr->clockid = SAMPLE_CLOCK;
}

void attr_exclude_kernel(struct perf_event_attr *attr)
{
    attr->exclude_kernel = 1;
    attr->exclude_hv = 1;
    attr->exclude_callchain_kernel = (attr->sample_type & PERF_SAMPLE_CALLCHAIN) != 0;
}

struct perf_event_attr attr_of_side_band(const struct request *request)
{
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
        .sample_id_all = 1,
        .mmap = 1,
        .mmap2 = 1,
        .build_id = 1,
        .comm = 1,
        .comm_exec = 1,
        .task = 1,
        /* Wake at the first byte, to open a binary before it can be deleted. */
        .watermark = 1,
        .wakeup_watermark = 1};
    set_common(&attr, request);
    attr.read_format |= ABI_FORMAT_LOST;
    attr.enable_on_exec = request->target.kind == TARGET_COMMAND; /* whatever the delay */
    attr_exclude_kernel(&attr);
    return attr;
}

struct perf_event_attr attr_of_counter(const struct request *request, const struct event_spec *spec)
{
    struct perf_event_attr attr = spec->attr;
    set_common(&attr, request);
    attr.precise_ip = 0;
    return attr;
}

static void set_rate(struct perf_event_attr *attr, const struct request *request,
                     const struct event_spec *spec)
{
    bool own = spec->period || spec->frequency;
    uint64_t period = own ? spec->period : request->period;
    uint64_t frequency = own ? spec->frequency : request->frequency;
    bool is_probe = spec->kind == EVENT_TRACEPOINT || spec->kind == EVENT_BREAKPOINT;
    if (!period && !frequency && is_probe)
        period = 1;
    attr->freq = !period;
    attr->sample_period = period ? period : frequency ? frequency : DEFAULT_FREQUENCY;

    /*
     * Asked for its period, an event that the kernel counts in software samples every occurrence.
     * That is wanted only of a tracepoint at period 1, where one occurrence can count as many.
     */
    bool in_software = is_probe || spec->kind == EVENT_SOFTWARE;
    if (attr->freq || !in_software || (spec->kind == EVENT_TRACEPOINT && period == 1))
        attr->sample_type |= PERF_SAMPLE_PERIOD;
}

static void set_call_graph(struct perf_event_attr *attr, const struct call_graph *call_graph)
{
    if (call_graph->kind == CALL_GRAPH_NONE)
        return;
    attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
    attr->exclude_callchain_kernel = attr->exclude_kernel;
    int64_t depth = PERF_MAX_STACK_DEPTH;
    kernel_file_number(&depth, "/proc/sys/kernel/perf_event_max_stack");
    attr->sample_max_stack = (uint16_t)(depth < TALLY_MAX_DEPTH / 4 ? depth : TALLY_MAX_DEPTH / 4);
    if (call_graph->kind == CALL_GRAPH_DWARF) {
        attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attr->exclude_callchain_user = 1;
        attr->sample_regs_user = unwind_register_mask(unwind_host_arch());
        attr->sample_stack_user = call_graph->stack_bytes;
    }
}

struct perf_event_attr attr_of_sampler(const struct request *request, const struct event_spec *spec,
                                       bool shares_ring)
{
    struct perf_event_attr attr = spec->attr;
    set_common(&attr, request);
    attr.read_format |= ABI_FORMAT_LOST;
    attr.sample_id_all = 1;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
    if (shares_ring)
        attr.sample_type |= PERF_SAMPLE_IDENTIFIER;
    if (request->data_addresses && spec->kind != EVENT_CLOCK)
        attr.sample_type |= PERF_SAMPLE_ADDR;
    if (request->weights && spec->kind == EVENT_HARDWARE)
        attr.sample_type |= PERF_SAMPLE_WEIGHT;
    if (spec->sample_read) {
        attr.sample_type |= PERF_SAMPLE_READ;
        attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
    }
    set_rate(&attr, request, spec);
    set_call_graph(&attr, &request->call_graph);
    return attr;
}

struct perf_event_attr attr_of_twin(const struct request *request, const struct event_spec *spec,
                                    const struct perf_event_attr *primary)
{
    struct perf_event_attr attr = attr_of_counter(request, spec);
    attr.inherit = primary->inherit;
    attr.exclude_kernel = primary->exclude_kernel;
    attr.exclude_hv = primary->exclude_hv;
    attr.pinned = 0;
    return attr;
}

struct tally_attr attr_described(const struct perf_event_attr *attr)
{
    struct tally_attr described;
    abi_attr_decode(attr, sizeof *attr, abi_host_is_big_endian(), &described);
    return described;
}
