/* Reads a recording from memory into a transcript. */
#include "base/cursor.h"
#include "codec/schema.h"
#include "lib/transcript.h"
#include "support/memory.h"

#include <stdio.h>

struct source {
    struct cursor bytes;
    size_t step;
};

static int read_from_source(void *context, void *bytes, size_t size, size_t *got)
{
    struct source *source = context;
    *got = size < source->bytes.left ? size : source->bytes.left;
    if (source->step && *got > source->step)
        *got = source->step;
    memcpy(bytes, cursor_bytes(&source->bytes, *got), *got);
    return 0;
}

static void add_stack(struct buffer *text, const struct tally_reader *reader, uint32_t id)
{
    while (id) {
        const struct tally_stack *stack = tally_reader_stack(reader, id);
        const struct tally_location *location = tally_reader_location(reader, stack->location);
        transcribe_frame(text, location, tally_reader_module(reader, location->module));
        id = stack->parent;
    }
}

static void add_samples(struct buffer *text, const struct tally_reader *reader,
                        const struct tally_run *run, const struct tally_samples *samples)
{
    static uint64_t seen[TALLY_MAX_EVENTS];
    static uint64_t counts[TALLY_MAX_EVENTS];
    memset(seen, 0, run->event_count * sizeof *seen);
    struct buffer thread = {0};
    struct buffer stack = {0};
    for (size_t row = 0; row < samples->count; row++) {
        uint32_t event = samples->event[row];
        for (size_t member = 0; member < tally_run_counted_members(run, event); member++)
            counts[member] = samples->counts[event + 1 + member][row];
        struct tally_sample sample = {
            .event = event,
            .missing = ~samples->known[row],
            .time_ns = samples->time_ns[row],
            .cpu = samples->cpu[row],
            .period = samples->period[row],
            .address = samples->address[row],
            .data_address = samples->data_address[row],
            .weight = samples->weight[row],
            .counts = counts,
        };
        thread.size = stack.size = 0;
        if (samples->thread[row])
            transcribe_thread(&thread, tally_reader_thread(reader, samples->thread[row]));
        add_stack(&stack, reader, samples->stack[row]);
        transcribe_sample(text, run, samples->before[event]->samples + seen[event]++, &sample,
                          must_have(buffer_text(&thread)), must_have(buffer_text(&stack)));
    }
    buffer_free(&thread);
    buffer_free(&stack);
}

static void add_item(struct reading_result *result, const struct tally_reader *reader,
                     const struct tally_item *item)
{
    if (item->kind == TALLY_ITEM_RUN_BEGIN) {
        result->runs++;
        transcribe_run(&result->text, item->run);
    } else if (item->kind == TALLY_ITEM_SEGMENT_BEGIN) {
        result->segments++;
    } else if (item->kind == TALLY_ITEM_SAMPLES) {
        result->samples += item->samples->count;
        add_samples(&result->text, reader, item->run, item->samples);
    } else if (item->kind == TALLY_ITEM_CHECKPOINT) {
        transcribe_checkpoint(&result->text, item->run, item->checkpoint);
    } else if (item->kind == TALLY_ITEM_RUN_END) {
        const struct tally_summary *summary = item->summary;
        result->complete_runs += summary->outcome->status <= TALLY_RUN_FAILED;
        result->incomplete_runs += summary->outcome->status == TALLY_RUN_INCOMPLETE;
        transcribe_end(&result->text, summary->outcome, summary->notes, summary->note_count);
    } else if (item->kind == TALLY_ITEM_PROBLEM && !result->problems++) {
        snprintf(result->message, sizeof result->message, "%s", item->problem->message);
    }
}

struct reading_result read_recording(const uint8_t *bytes, size_t size, size_t step)
{
    struct reading_result result = {0};
    struct source source = {cursor_over(bytes, size), step};
    struct tally_reader *reader;
    must(tally_reader_open(&reader, read_from_source, &source) == TALLY_OK);
    const struct tally_item *item;
    while ((result.status = tally_reader_next(reader, &item)) == TALLY_OK)
        add_item(&result, reader, item);
    if (result.status != TALLY_END)
        snprintf(result.message, sizeof result.message, "%s", tally_reader_error(reader)->message);
    tally_reader_close(reader);
    must_have(buffer_text(&result.text));
    return result;
}
