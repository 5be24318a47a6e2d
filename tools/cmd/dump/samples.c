#include "cli/vocabulary.h"
#include "cmd/dump/records.h"
#include "support/memory.h"

/* Where the dump's ID for one of the reader's is kept; it holds 0 until it is given one. */
static uint32_t *id_slot(struct numbering *numbering, uint32_t id)
{
    if (id >= numbering->ids.count)
        must(array_resize(&numbering->ids, (size_t)id + 1));
    return &numbering->ids.items[id];
}

/* An entry is the line that it makes, but for its ID. */
static struct line *begin_entry(struct dump *dump)
{
    dump->entry = (struct line){.to = &dump->entry_text, .after_value = true};
    dump->entry_text.size = 0;
    return &dump->entry;
}

/* Gives the entry's ID, after printing it if no equal one came before. */
static uint32_t end_entry(struct dump *dump, struct numbering *numbering, const char *type)
{
    const struct buffer *text = &dump->entry_text;
    size_t known = numbering->entries.keys.count;
    uint32_t number;
    must(!text->failed);
    must(interner_add(&numbering->entries, text->bytes, text->size, &number));
    if (number == known) {
        line_begin(&dump->line, type);
        line_unsigned(&dump->line, "id", (uint64_t)number + 1);
        buffer_add(dump->line.to, text->bytes, text->size);
        line_end(&dump->line);
    }
    return number + 1;
}

static uint32_t dump_module(struct dump *dump, const struct tally_reader *reader, uint32_t id)
{
    uint32_t *slot = id_slot(&dump->modules, id);
    if (*slot || !id)
        return *slot;
    const struct tally_module *module = tally_reader_module(reader, id);
    struct line *line = begin_entry(dump);
    line_string(line, "path", module->path);
    line_string(line, "build_id", module->build_id);
    line_enum(line, "kind", module->kind, MODULE_KIND_NAMES);
    line_enum(line, "offset_kind", module->offset_kind, OFFSET_KIND_NAMES);
    return *slot = end_entry(dump, &dump->modules, "module");
}

static uint32_t dump_location(struct dump *dump, const struct tally_reader *reader, uint32_t id)
{
    uint32_t *slot = id_slot(&dump->locations, id);
    if (*slot)
        return *slot;
    const struct tally_location *location = tally_reader_location(reader, id);
    uint32_t module = dump_module(dump, reader, location->module);
    struct line *line = begin_entry(dump);
    line_unsigned(line, "module", module);
    line_hex(line, "offset", location->offset);
    line_string(line, "function", location->function);
    line_string(line, "file", location->file);
    line_unsigned(line, "line", location->line);
    line_flags(line, "flags", location->flags, LOCATION_FLAG_NAMES);
    return *slot = end_entry(dump, &dump->locations, "location");
}

static uint32_t dump_stack(struct dump *dump, const struct tally_reader *reader, uint32_t id)
{
    for (; id && !*id_slot(&dump->stacks, id); id = tally_reader_stack(reader, id)->parent)
        must(array_push(&dump->pending_stacks, id));
    uint32_t stack = *id_slot(&dump->stacks, id);
    while (dump->pending_stacks.count) {
        id = dump->pending_stacks.items[--dump->pending_stacks.count];
        uint32_t location = dump_location(dump, reader, tally_reader_stack(reader, id)->location);
        struct line *line = begin_entry(dump);
        line_unsigned(line, "parent", stack);
        line_unsigned(line, "location", location);
        stack = end_entry(dump, &dump->stacks, "stack");
        *id_slot(&dump->stacks, id) = stack;
    }
    return stack;
}

static uint32_t dump_thread(struct dump *dump, const struct tally_reader *reader, uint32_t id)
{
    uint32_t *slot = id_slot(&dump->threads, id);
    if (*slot || !id)
        return *slot;
    const struct tally_thread *thread = tally_reader_thread(reader, id);
    struct line *line = begin_entry(dump);
    line_signed(line, "pid", thread->pid);
    line_signed(line, "tid", thread->tid);
    line_string(line, "comm", thread->comm);
    line_flags(line, "flags", thread->flags, THREAD_FLAG_NAMES);
    return *slot = end_entry(dump, &dump->threads, "thread");
}

static void write_counts(struct line *line, const struct input_item *item, size_t row)
{
    size_t leader = item->samples->event[row];
    size_t last = leader + tally_run_counted_members(item->run, leader);
    line_open(line, "counts", '[');
    for (size_t member = leader + 1; member <= last; member++)
        line_unsigned(line, NULL, item->samples->counts[member][row]);
    line_close(line, ']');
}

static void dump_sample(struct dump *dump, const struct input_item *item, size_t row)
{
    const struct tally_samples *samples = item->samples;
    uint32_t known = samples->known[row];
    uint32_t thread =
        dump_thread(dump, item->reader, known & TALLY_FIELD_THREAD ? samples->thread[row] : 0);
    uint32_t stack =
        dump_stack(dump, item->reader, known & TALLY_FIELD_STACK ? samples->stack[row] : 0);

    struct line *line = &dump->line;
    line_begin(line, "sample");
    line_unsigned(line, "event", samples->event[row]);
    if (known & TALLY_FIELD_TIME)
        line_signed(line, "time_ns", samples->time_ns[row]);
    if (known & TALLY_FIELD_THREAD)
        line_unsigned(line, "thread", thread);
    if (known & TALLY_FIELD_CPU)
        line_unsigned(line, "cpu", samples->cpu[row]);
    if (known & TALLY_FIELD_PERIOD)
        line_unsigned(line, "period", samples->period[row]);
    if (known & TALLY_FIELD_STACK)
        line_unsigned(line, "stack", stack);
    if (known & TALLY_FIELD_ADDRESS)
        line_hex(line, "address", samples->address[row]);
    if (known & TALLY_FIELD_DATA_ADDRESS)
        line_hex(line, "data_address", samples->data_address[row]);
    if (known & TALLY_FIELD_WEIGHT)
        line_unsigned(line, "weight", samples->weight[row]);
    if (known & TALLY_FIELD_COUNTS)
        write_counts(line, item, row);
    line_end(line);
}

static void dump_skipped(struct dump *dump, const struct input_item *item)
{
    const struct tally_samples *batch = item->batch;
    struct tally_sum *accounted = dump->accounted.items;
    for (size_t event = 0; event < item->run->event_count; event++) {
        struct tally_sum before = *batch->before[event];
        /* Batches that a selection left out look like skipped samples. */
        if (before.samples > accounted[event].samples && item->event_selected[event] &&
            !dump->is_filtered) {
            line_begin(&dump->line, "skipped");
            line_unsigned(&dump->line, "event", event);
            line_unsigned(&dump->line, "samples", before.samples - accounted[event].samples);
            line_unsigned(&dump->line, "sampled", before.sampled - accounted[event].sampled);
            line_end(&dump->line);
        }
        accounted[event] = before;
    }
    for (size_t row = 0; row < batch->count; row++) {
        accounted[batch->event[row]].samples++;
        accounted[batch->event[row]].sampled += batch->period[row];
    }
}

void dump_samples(struct dump *dump, const struct input_item *item)
{
    dump_skipped(dump, item);
    for (size_t row = 0; row < item->samples->count; row++) {
        dump_sample(dump, item, row);
        output_drain(dump->output);
    }
}

static void forget(struct numbering *numbering)
{
    array_free(&numbering->ids);
    interner_free(&numbering->entries);
}

void dump_forget_entries(struct dump *dump)
{
    forget(&dump->modules);
    forget(&dump->locations);
    forget(&dump->stacks);
    forget(&dump->threads);
}
