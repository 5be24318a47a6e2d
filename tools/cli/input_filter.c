#include "cli/input_filter.h"

#include "support/memory.h"

enum verdict { UNJUDGED, TAKEN, LEFT };

/* Each value is tried whole too, since a name may hold a comma. */
static bool names_hold(const name_list *names, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < names->count && length; i++) {
        for (const char *part = names->items[i]; part; part = strchr(part, ',')) {
            part += *part == ',';
            if (strncmp(part, name, length) == 0 && (!part[length] || part[length] == ','))
                return true;
        }
    }
    return false;
}

static bool takes_thread(const struct selection *selection, const struct tally_reader *reader,
                         uint32_t id)
{
    const struct tally_thread *thread = tally_reader_thread(reader, id);
    return thread && (!selection->comms.count || names_hold(&selection->comms, thread->comm)) &&
           (!selection->pids.count || spans_hold(&selection->pids, thread->pid)) &&
           (!selection->tids.count || spans_hold(&selection->tids, thread->tid));
}

static bool takes_stack(const struct selection *selection, const struct tally_reader *reader,
                        uint32_t id)
{
    const struct tally_stack *stack = tally_reader_stack(reader, id);
    const struct tally_location *leaf =
        stack ? tally_reader_location(reader, stack->location) : NULL;
    if (leaf && leaf->flags & TALLY_LOCATION_DAMAGED)
        return names_hold(&selection->modules, "[damaged]");
    const struct tally_module *module = leaf ? tally_reader_module(reader, leaf->module) : NULL;
    if (!module)
        return names_hold(&selection->modules, "[unknown]");
    const char *slash = strrchr(module->path, '/');
    return names_hold(&selection->modules, module->path) ||
           (slash && names_hold(&selection->modules, slash + 1));
}

typedef bool judge_fn(const struct selection *, const struct tally_reader *, uint32_t id);

static bool judged(const struct filter *filter, const struct tally_reader *reader,
                   verdict_list *verdicts, judge_fn *judge, uint32_t id)
{
    if (id >= verdicts->count)
        must(array_resize(verdicts, (size_t)id + 1));
    if (verdicts->items[id] == UNJUDGED)
        verdicts->items[id] = judge(filter->selection, reader, id) ? TAKEN : LEFT;
    return verdicts->items[id] == TAKEN;
}

static bool takes_row(struct filter *filter, const struct input_item *item, uint32_t fields,
                      size_t row)
{
    const struct selection *selection = filter->selection;
    const struct tally_samples *batch = item->batch;
    if (!item->event_selected[batch->event[row]] || (batch->known[row] & fields) != fields)
        return false;
    if (fields & TALLY_FIELD_TIME && !spans_hold(&selection->times, batch->time_ns[row]))
        return false;
    if (fields & TALLY_FIELD_CPU && !spans_hold(&selection->cpus, batch->cpu[row]))
        return false;
    if (fields & TALLY_FIELD_THREAD &&
        !judged(filter, item->reader, &filter->threads, takes_thread, batch->thread[row]))
        return false;
    return !(fields & TALLY_FIELD_STACK) ||
           judged(filter, item->reader, &filter->stacks, takes_stack, batch->stack[row]);
}

/* Copies the chosen rows of a column of 4- or 8-byte cells into room that is already reserved. */
static const void *gather(struct filter *filter, const void *column, size_t cell_size)
{
    if (!column)
        return NULL;
    void *copy = filter->columns.bytes + filter->columns.size;
    const uint32_t *rows = filter->rows.items;
    size_t count = filter->rows.count;
    filter->columns.size += count * sizeof(uint64_t);
    if (cell_size == sizeof(uint32_t))
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)copy)[i] = ((const uint32_t *)column)[rows[i]];
    else
        for (size_t i = 0; i < count; i++)
            ((uint64_t *)copy)[i] = ((const uint64_t *)column)[rows[i]];
    return copy;
}

static void gather_batch(struct filter *filter, const struct tally_samples *batch, size_t events)
{
    size_t columns = 10; /* those of struct tally_samples, before its counts */
    for (size_t event = 0; batch->counts && event < events; event++)
        columns += batch->counts[event] != NULL;
    filter->columns.size = 0;
    must_have(buffer_room(&filter->columns, columns * filter->rows.count * sizeof(uint64_t)));

    struct tally_samples *samples = &filter->samples;
    *samples = (struct tally_samples){.count = filter->rows.count, .before = batch->before};
#define GATHER(column) samples->column = gather(filter, batch->column, sizeof *batch->column)
    GATHER(event);
    GATHER(known);
    GATHER(time_ns);
    GATHER(thread);
    GATHER(cpu);
    GATHER(period);
    GATHER(stack);
    GATHER(address);
    GATHER(data_address);
    GATHER(weight);
#undef GATHER
    if (!batch->counts)
        return;
    must(array_resize(&filter->counts, events));
    for (size_t event = 0; event < events; event++)
        filter->counts.items[event] = gather(filter, batch->counts[event], sizeof(uint64_t));
    samples->counts = filter->counts.items;
}

bool filter_batch(struct filter *filter, struct input_item *item, struct tally_sum *matched)
{
    const struct tally_samples *batch = item->batch;
    uint32_t fields = selection_fields(filter->selection);
    must(array_reserve(&filter->rows, batch->count));
    filter->rows.count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        if (!takes_row(filter, item, fields, row))
            continue;
        filter->rows.items[filter->rows.count++] = (uint32_t)row;
        if (matched) {
            matched[batch->event[row]].samples++;
            matched[batch->event[row]].sampled += batch->period[row];
        }
    }
    if (filter->rows.count && filter->rows.count < batch->count) {
        gather_batch(filter, batch, item->run->event_count);
        item->samples = &filter->samples;
        item->rows = filter->rows.items;
    }
    return filter->rows.count != 0;
}

void filter_begin_segment(struct filter *filter)
{
    filter->threads.count = 0;
    filter->stacks.count = 0;
}

void filter_free(struct filter *filter)
{
    array_free(&filter->threads);
    array_free(&filter->stacks);
    array_free(&filter->rows);
    array_free(&filter->counts);
    buffer_free(&filter->columns);
}
