#include "cli/rewrite.h"

#include "support/memory.h"

/* Where in `frames` the writer's locations are that stand for one of the reader's. */
struct replacement_range {
    uint32_t first;
    uint32_t count;
    bool is_made;
};

typedef ARRAY(uint32_t) id_list;

struct copy {
    struct tally_writer *writer;
    struct rewrite_hooks hooks;
    enum tally_status status; /* the first failure */
    const struct tally_reader *reader;
    /* The writer's IDs by the reader's, for this segment; 0 until one is needed. */
    id_list threads;
    id_list stacks;
    ARRAY(struct replacement_range) locations;
    id_list frames;
    id_list pending_stacks;
    ARRAY(struct tally_sum) written; /* per event, skipped samples included */
    ARRAY(uint64_t) counts;
};

static void check(struct copy *copy, enum tally_status status)
{
    if (copy->status == TALLY_OK)
        copy->status = status;
}

/* No call follows a failed one, so that the writer's message still explains it. */
#define WRITE(copy, call, ...) \
    ((copy)->status == TALLY_OK ? check(copy, tally_writer_##call((copy)->writer, __VA_ARGS__)) \
                                : (void)0)

static void add_frame(struct copy *copy, const struct rewrite_frame *frame)
{
    struct tally_location location = frame->location;
    uint32_t id = 0;
    location.size = sizeof location;
    location.module = location.function_id = 0;
    if (frame->module)
        WRITE(copy, module, frame->module, &location.module);
    WRITE(copy, location, &location, &id);
    must(array_push(&copy->frames, id));
}

static struct replacement_range copy_location(struct copy *copy, uint32_t id)
{
    if (copy->locations.items[id].is_made)
        return copy->locations.items[id];
    const struct tally_location *location = tally_reader_location(copy->reader, id);
    struct rewrite_frame frame = {tally_reader_module(copy->reader, location->module), *location};
    const struct rewrite_frame *frames = NULL;
    size_t count = 0;
    bool is_code = !(location->flags & (TALLY_LOCATION_TRUNCATED | TALLY_LOCATION_DAMAGED));
    if (!is_code || !copy->hooks.replace_frame ||
        !copy->hooks.replace_frame(copy->hooks.context, &frame, &frames, &count)) {
        frames = &frame;
        count = 1;
    }
    struct replacement_range range = {(uint32_t)copy->frames.count, (uint32_t)count, true};
    for (size_t i = 0; i < count; i++)
        add_frame(copy, &frames[i]);
    return copy->locations.items[id] = range;
}

static uint32_t copy_stack(struct copy *copy, uint32_t id)
{
    id_list *pending = &copy->pending_stacks;
    for (; id && !copy->stacks.items[id]; id = tally_reader_stack(copy->reader, id)->parent)
        must(array_push(pending, id));
    uint32_t stack = copy->stacks.items[id];
    while (pending->count) {
        id = pending->items[--pending->count];
        struct replacement_range range =
            copy_location(copy, tally_reader_stack(copy->reader, id)->location);
        for (uint32_t i = 0; i < range.count; i++)
            WRITE(copy, stack, stack, copy->frames.items[range.first + i], &stack);
        copy->stacks.items[id] = stack;
    }
    return stack;
}

static uint32_t copy_thread(struct copy *copy, uint32_t id)
{
    if (id && !copy->threads.items[id])
        WRITE(copy, thread, tally_reader_thread(copy->reader, id), &copy->threads.items[id]);
    return copy->threads.items[id];
}

/* Accounts for the samples that damage took, up to a known count. */
static void skip_up_to(struct copy *copy, size_t event, struct tally_sum recorded)
{
    struct tally_sum *written = &copy->written.items[event];
    if (recorded.samples <= written->samples)
        return;
    WRITE(copy, skip_samples, (uint32_t)event, recorded.samples - written->samples,
          recorded.sampled - written->sampled);
    *written = recorded;
}

static const uint64_t *member_counts(struct copy *copy, const struct input_item *item, size_t row)
{
    size_t leader = item->samples->event[row];
    for (size_t at = 0, count = tally_run_counted_members(item->run, leader); at < count; at++)
        copy->counts.items[at] = item->samples->counts[leader + 1 + at][row];
    return copy->counts.items;
}

static void copy_sample(struct copy *copy, const struct input_item *item, size_t row)
{
    const struct tally_samples *batch = item->samples;
    uint32_t event = batch->event[row];
    uint32_t known = batch->known[row];
#define CELL(column, field) (known & (field) ? batch->column[row] : 0)
    struct tally_sample sample = {
        .size = sizeof sample,
        .event = event,
        .missing = item->run->events[event]->fields & ~known,
        .time_ns = CELL(time_ns, TALLY_FIELD_TIME),
        .thread = copy_thread(copy, CELL(thread, TALLY_FIELD_THREAD)),
        .stack = copy_stack(copy, CELL(stack, TALLY_FIELD_STACK)),
        .cpu = CELL(cpu, TALLY_FIELD_CPU),
        .period = CELL(period, TALLY_FIELD_PERIOD),
        .address = CELL(address, TALLY_FIELD_ADDRESS),
        .data_address = CELL(data_address, TALLY_FIELD_DATA_ADDRESS),
        .weight = CELL(weight, TALLY_FIELD_WEIGHT),
        .counts = known & TALLY_FIELD_COUNTS ? member_counts(copy, item, row) : NULL,
    };
#undef CELL
    WRITE(copy, sample, &sample);
    copy->written.items[event].samples++;
    copy->written.items[event].sampled += sample.period;
}

static void drop_ids(struct copy *copy)
{
    copy->threads.count = copy->stacks.count = copy->locations.count = copy->frames.count = 0;
}

static void copy_samples(struct copy *copy, const struct input_item *item)
{
    if (tally_writer_is_crowded(copy->writer)) {
        drop_ids(copy);
        check(copy, tally_writer_forget(copy->writer));
    }
    copy->reader = item->reader;
#define IDS(dictionary) ((size_t)tally_reader_count(item->reader, dictionary) + 1)
    must(array_resize(&copy->threads, IDS(TALLY_DICTIONARY_THREADS)));
    must(array_resize(&copy->stacks, IDS(TALLY_DICTIONARY_STACKS)));
    must(array_resize(&copy->locations, IDS(TALLY_DICTIONARY_LOCATIONS)));
#undef IDS
    for (size_t event = 0; event < copy->written.count; event++)
        skip_up_to(copy, event, *item->samples->before[event]);
    for (size_t row = 0; row < item->samples->count && copy->status == TALLY_OK; row++)
        copy_sample(copy, item, row);
}

static void copy_checkpoint(struct copy *copy, const struct input_item *item)
{
    for (size_t event = 0; event < copy->written.count; event++) {
        const struct tally_reading *reading = item->checkpoint->readings[event];
        if (reading)
            skip_up_to(copy, event, (struct tally_sum){reading->samples, reading->sampled});
    }
    WRITE(copy, checkpoint, item->checkpoint);
}

static void begin_run(struct copy *copy, const struct input_item *item)
{
    struct tally_run run = *item->run;
    if (copy->hooks.edit_run)
        copy->hooks.edit_run(copy->hooks.context, item, &run);
    copy->written.count = 0;
    must(array_resize(&copy->written, run.event_count));
    must(array_resize(&copy->counts, run.event_count + 1));
    WRITE(copy, begin_run, &run);
}

static void end_run(struct copy *copy, const struct input_item *item)
{
    const struct tally_summary *summary = item->summary;
    for (size_t event = 0; event < copy->written.count; event++)
        skip_up_to(copy, event, *summary->recorded[event]);
    for (size_t i = 0; i < summary->note_count; i++)
        WRITE(copy, note, summary->notes[i].key, summary->notes[i].value);
    if (copy->hooks.finish_run && copy->status == TALLY_OK)
        check(copy, copy->hooks.finish_run(copy->hooks.context, item, copy->writer));
    WRITE(copy, end_run, summary->outcome);
}

enum tally_status rewrite_runs(struct input *input, struct tally_writer *writer,
                               const struct rewrite_hooks *hooks)
{
    struct copy copy = {.writer = writer};
    if (hooks)
        copy.hooks = *hooks;
    input_want(input, TALLY_FIELD_ALL);
    for (const struct input_item *item; copy.status == TALLY_OK && (item = input_next(input));) {
        if (item->kind == TALLY_ITEM_RUN_BEGIN)
            begin_run(&copy, item);
        else if (item->kind == TALLY_ITEM_SEGMENT_BEGIN)
            drop_ids(&copy);
        else if (item->kind == TALLY_ITEM_SAMPLES)
            copy_samples(&copy, item);
        else if (item->kind == TALLY_ITEM_CHECKPOINT)
            copy_checkpoint(&copy, item);
        else if (item->kind == TALLY_ITEM_RUN_END)
            end_run(&copy, item);
    }
    array_free(&copy.threads);
    array_free(&copy.stacks);
    array_free(&copy.locations);
    array_free(&copy.frames);
    array_free(&copy.pending_stacks);
    array_free(&copy.written);
    array_free(&copy.counts);
    return copy.status;
}
