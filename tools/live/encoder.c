#include "live/encoder.h"

#include "ingest/order.h"
#include "support/memory.h"

#define ORDER_BYTES ((size_t)512 * 1024 * 1024) /* two rounds are far less */

/* Below these, a record's tag is its event. */
enum { TAG_SIDE_BAND = TALLY_MAX_EVENTS, TAG_SIDE_BAND_GAP, TAG_CHECKPOINT };

static void complete_reading(const struct encoder *encoder, uint32_t event,
                             struct tally_reading *reading)
{
    const struct planned_event *planned = &encoder->plan->events.items[event];
    bool detached =
        encoder->detachment.count && encoder->plan->request->target.kind != TARGET_MACHINE;
    if (planned->source == SOURCE_COUNTER && (detached || encoder->lower_bound))
        reading->flags |= TALLY_READING_LOWER_BOUND;
    if (!planned->sampled)
        return;
    const struct ingest_tally *seen = ingest_tally(encoder->ingest, event);
    ingest_fill_reading(encoder->ingest, event, reading);
    if (!(reading->known & TALLY_READING_LOST)) {
        reading->known |= TALLY_READING_LOST;
        reading->flags |= TALLY_READING_LOSS_INEXACT;
        reading->lost_samples = seen->lost;
    }
    reading->lost_samples += seen->lost_samples; /* by the hardware, before the ring */
    reading->samples = seen->samples;
    reading->sampled = seen->sampled;
}

bool encoder_checkpoint(struct encoder *encoder, struct readings *readings, uint32_t flags)
{
    encoder->readings.count = 0;
    for (uint32_t event = 0; event < encoder->plan->events.count; event++) {
        complete_reading(encoder, event, &readings->of_event[event]);
        must(array_push(&encoder->readings, &readings->of_event[event]));
    }
    uint64_t lost_records = readings->lost_records + encoder->unreadable_records;
    if (!(encoder->plan->side_band.read_format & ABI_FORMAT_LOST))
        lost_records += ingest_totals(encoder->ingest)->lost_records;
    encoder->checkpoint =
        (struct tally_checkpoint){.size = sizeof encoder->checkpoint,
                                  .time_ns = (int64_t)(readings->time - encoder->clock_origin_ns),
                                  .lost_records = lost_records,
                                  .readings = encoder->readings.items,
                                  .flags = flags};
    return tally_writer_checkpoint(encoder->writer, &encoder->checkpoint) == TALLY_OK;
}

static bool deliver_checkpoint(struct encoder *encoder, const struct timed_record *timed)
{
    struct readings *readings = must_alloc(1, timed->size);
    memcpy(readings, timed->bytes, timed->size);
    bool written = encoder_checkpoint(encoder, readings, 0);
    free(readings);
    return written;
}

static const struct abi_layout *layout_of_tag(const struct encoder *encoder, uint32_t tag)
{
    return tag == TAG_SIDE_BAND ? &encoder->layouts->side_band
                                : &encoder->layouts->of_event.items[tag];
}

static bool deliver(void *context, const struct timed_record *timed)
{
    struct encoder *encoder = context;
    if (timed->tag == TAG_CHECKPOINT)
        return deliver_checkpoint(encoder, timed);
    if (timed->tag == TAG_SIDE_BAND_GAP) {
        const struct side_band_gap *gap = timed->bytes;
        ingest_distrust_mappings(encoder->ingest, gap->until);
        encoder->detachment.execing.count = 0;
        return true;
    }
    struct abi_record record;
    if (!abi_record_decode(layout_of_tag(encoder, timed->tag), timed->bytes, timed->size,
                           &record)) {
        encoder->unreadable_records++;
        return true;
    }
    if (timed->tag != TAG_SIDE_BAND)
        return ingest_record(encoder->ingest, timed->tag, &record);
    detachment_watch(&encoder->detachment, &record);
    return ingest_record(encoder->ingest, INGEST_NO_EVENT, &record);
}

static bool add_records(struct encoder *encoder, struct order *order, const struct buffer *records,
                        bool side_band)
{
    struct cursor cursor = cursor_over(records->bytes, records->size);
    struct abi_header header;
    for (const uint8_t *bytes; (bytes = next_record(&cursor, &header));) {
        struct timed_record timed = {.tag = TAG_SIDE_BAND, .size = header.size, .bytes = bytes};
        if (!(side_band || layouts_event_of(encoder->layouts, bytes, header.size, &timed.tag)) ||
            !abi_peek_time(layout_of_tag(encoder, timed.tag), bytes, header.size, &timed.time))
            encoder->unreadable_records++;
        else if (!order_add(order, &timed))
            return false;
    }
    return true;
}

static bool add_checkpoints(const struct encoder *encoder, struct order *order,
                            const struct buffer *checkpoints)
{
    size_t size = readings_size(encoder->plan);
    for (size_t at = 0; at < checkpoints->size; at += size) {
        const struct readings *readings = (const struct readings *)(checkpoints->bytes + at);
        struct timed_record timed = {readings->time, TAG_CHECKPOINT, (uint32_t)size, readings};
        if (!order_add(order, &timed))
            return false;
    }
    return true;
}

static bool encode_round(struct encoder *encoder, struct order *order, const struct round *round)
{
    struct timed_record gap = {round->gap.from, TAG_SIDE_BAND_GAP, sizeof round->gap, &round->gap};
    return add_records(encoder, order, &round->side_band, true) &&
           (!gap.time || order_add(order, &gap)) &&
           add_records(encoder, order, &round->samples, false) &&
           add_checkpoints(encoder, order, &round->checkpoints) && order_end_round(order) &&
           (!round->flush || tally_writer_flush(encoder->writer) == TALLY_OK);
}

/* Binaries are opened ahead of all other work, before they can be deleted. */
static void preview(struct encoder *encoder, const struct round *round)
{
    struct cursor cursor = cursor_over(round->side_band.bytes, round->side_band.size);
    struct abi_header header;
    struct abi_record record;
    for (const uint8_t *bytes; (bytes = next_record(&cursor, &header));)
        if (header.type == PERF_RECORD_MMAP2 &&
            abi_record_decode(&encoder->layouts->side_band, bytes, header.size, &record))
            ingest_preview(encoder->ingest, &record);
}

bool encoder_run(struct encoder *encoder, struct queue *queue)
{
    struct order *order = order_open(ORDER_BYTES, deliver, encoder);
    bool sound = true;
    for (struct round *rounds; sound && (rounds = queue_take(queue));) {
        for (const struct round *round = rounds; round; round = round->next)
            preview(encoder, round);
        for (struct round *next; rounds; rounds = next) {
            next = rounds->next;
            sound = sound && encode_round(encoder, order, rounds);
            queue_release(queue, rounds);
        }
    }
    sound = sound && order_flush(order);
    order_close(order);
    return sound;
}

void encoder_release(struct encoder *encoder)
{
    detachment_free(&encoder->detachment);
    array_free(&encoder->readings);
}
