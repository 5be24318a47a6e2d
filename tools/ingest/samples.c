/* One SAMPLE record to one sample in the writer. */
#include "ingest/state.h"

uint32_t ingest_fields(const struct tally_attr *granted, size_t members)
{
    static const struct {
        uint64_t sample_bits;
        uint32_t fields;
    } sources[] = {
        {ABI_SAMPLE_TIME, TALLY_FIELD_TIME},
        {ABI_SAMPLE_TID, TALLY_FIELD_THREAD},
        {ABI_SAMPLE_CPU, TALLY_FIELD_CPU},
        {ABI_SAMPLE_PERIOD, TALLY_FIELD_PERIOD},
        {ABI_SAMPLE_IP, TALLY_FIELD_STACK | TALLY_FIELD_ADDRESS},
        {ABI_SAMPLE_CALLCHAIN, TALLY_FIELD_STACK},
        {ABI_SAMPLE_ADDR, TALLY_FIELD_DATA_ADDRESS},
        {ABI_SAMPLE_WEIGHT | ABI_SAMPLE_WEIGHT_STRUCT, TALLY_FIELD_WEIGHT},
    };
    uint32_t fields = 0;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (granted->sample_type & sources[i].sample_bits)
            fields |= sources[i].fields;
    if (!(granted->flags & TALLY_ATTR_FREQ) && granted->sample_period)
        fields |= TALLY_FIELD_PERIOD;
    if (members && (granted->sample_type & ABI_SAMPLE_READ) &&
        (granted->read_format & ABI_FORMAT_GROUP))
        fields |= TALLY_FIELD_COUNTS;
    return fields;
}

static bool make_room(struct ingest *ingest)
{
    if (!tally_writer_is_crowded(ingest->options.writer))
        return true;
    stacks_forget(&ingest->stacks);
    tasks_forget_ids(&ingest->tasks);
    return tally_writer_forget(ingest->options.writer) == TALLY_OK;
}

static bool name_thread(struct tally_writer *writer, struct thread *thread)
{
    struct tally_thread entry = {.size = sizeof entry,
                                 .comm = thread->comm,
                                 .pid = thread->process->pid,
                                 .tid = thread->tid};
    return tally_writer_thread(writer, &entry, &thread->id) == TALLY_OK;
}

/* Until exec returns, the user's registers are the old program's, but the mappings the new one's.
 */
static void check_exec(struct ingest *ingest, struct process *process)
{
    struct chain *chain = &ingest->chain;
    bool inside = false;
    for (size_t i = 0; i < chain->first_user_link && !inside; i++) {
        struct link link = chain->links.items[i];
        inside = (link.flags & LINK_KERNEL) &&
                 strstr(kernel_find(&ingest->kernel, link.address - 1).function, "execve");
    }
    if (inside)
        chain_drop_user_links(chain);
    else if (!chain->first_user_link || chain->first_user_link > 1)
        process->in_exec = false;
}

/* In a perf.data file, what was lost is unknown. These are the signs that mappings were. */
static void check_after_loss(struct ingest *ingest, struct process *process)
{
    if (!process->space || !ingest->chain.links.count)
        return;
    struct link sampled = ingest->chain.links.items[0];
    bool strayed =
        (sampled.flags & LINK_USER) && !address_space_find(process->space, sampled.address);
    if (strayed || process->space->reused) {
        tasks_distrust_process(&ingest->tasks, process);
        ingest->remarks.mappings_distrusted = true;
    }
}

static void count_stack(struct ingest *ingest, const struct built_stack *built)
{
    struct ingest_totals *totals = &ingest->totals;
    const struct chain *chain = &ingest->chain;
    totals->unwound_stacks += chain->source == CHAIN_UNWOUND;
    totals->truncated_stacks += chain->source == CHAIN_UNWOUND && built->truncated;
    if (chain->source == CHAIN_FRAME_POINTERS && built->links > chain->first_user_link &&
        built->mapped) {
        totals->chained_stacks++;
        totals->broken_stacks += built->links == chain->first_user_link + 1;
    }
}

static bool add_stack(struct ingest *ingest, const struct event_state *event,
                      struct process *process, const struct abi_record *record,
                      struct tally_sample *sample)
{
    struct chain_context context = {&event->attr, ingest->arch, ingest->options.binaries,
                                    process->space};
    chain_collect(&ingest->chain, record, &context);
    if (process->in_exec)
        check_exec(ingest, process);
    if (process->losses_seen != ingest->tasks.losses)
        check_after_loss(ingest, process);
    if (!ingest->chain.links.count) {
        sample->missing |= TALLY_FIELD_STACK;
        return true;
    }

    bool monotonic = ingest->live && ingest->has_clock && ingest->clock == CLOCK_MONOTONIC;
    struct built_stack built;
    if (!stacks_build(&ingest->stacks, process, &ingest->chain,
                      monotonic ? record->stamp.time : JIT_TIME_UNKNOWN, &built))
        return false;
    count_stack(ingest, &built);
    sample->stack = built.id;
    return true;
}

static void add_counts(struct ingest *ingest, struct thread *thread,
                       const struct abi_record *record, struct tally_sample *sample)
{
    const struct event_state *event = &ingest->events[sample->event];
    const struct abi_values *values = &record->sample.values;
    bool known = values->count == event->members + 1;
    if (known) {
        uint64_t id = abi_values_at(values, 0).id;
        struct counter_key key = {.id = id ? id : record->stamp.id, .event = sample->event};
        if (!key.id)
            key.cpu = record->stamp.cpu;
        /* Inherited counters share an ID, but each thread has values of its own. */
        bool per_thread = (event->attr.flags & TALLY_ATTR_INHERIT) || !key.id;
        known = increments_advance(per_thread ? &thread->increments : &ingest->increments, key,
                                   values, ingest->counts);
    }
    sample->counts = ingest->counts;
    if (!known)
        sample->missing |= TALLY_FIELD_COUNTS;
}

static uint32_t missing_from(const struct abi_stamp *stamp)
{
    return (stamp->known & ABI_SAMPLE_TIME ? 0 : TALLY_FIELD_TIME) |
           (stamp->known & ABI_SAMPLE_TID ? 0 : TALLY_FIELD_THREAD) |
           (stamp->known & ABI_SAMPLE_CPU ? 0 : TALLY_FIELD_CPU);
}

bool ingest_sample(struct ingest *ingest, uint32_t event, const struct abi_record *record)
{
    struct event_state *state = &ingest->events[event];
    const struct abi_stamp *stamp = &record->stamp;
    if (!make_room(ingest))
        return false;
    struct thread *thread = tasks_thread(&ingest->tasks, stamp->pid, stamp->tid);
    if (thread->process->incomplete)
        ingest_recover_process(ingest, thread->process, stamp->time);
    if (!thread->id && !name_thread(ingest->options.writer, thread))
        return false;

    bool fixed =
        !(state->attr.sample_type & ABI_SAMPLE_PERIOD) && !(state->attr.flags & TALLY_ATTR_FREQ);
    struct tally_sample sample = {
        .size = sizeof sample,
        .event = event,
        .missing = missing_from(stamp) & state->fields,
        .time_ns = (int64_t)(stamp->time - ingest->options.run->clock_origin_ns),
        .thread = thread->id,
        .cpu = stamp->cpu,
        .period = fixed ? state->attr.sample_period : record->sample.period,
        .address = record->sample.ip,
        .data_address = record->sample.addr,
        .weight = record->sample.weight,
    };
    if ((state->fields & TALLY_FIELD_STACK) &&
        !add_stack(ingest, state, thread->process, record, &sample))
        return false;
    if (state->fields & TALLY_FIELD_COUNTS)
        add_counts(ingest, thread, record, &sample);
    if (tally_writer_sample(ingest->options.writer, &sample) != TALLY_OK)
        return false;

    ingest->totals.samples++;
    state->tally.samples++;
    state->tally.sampled += sample.period;
    return true;
}
