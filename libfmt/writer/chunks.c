/* Decides what goes into which chunk, and when a segment ends. */
#include "writer/writer.h"

#include <string.h>

enum {
    /*
     * A large batch has a chunk to itself, so that damage to it costs no names and no totals.
     * A small one shares, because headers would be most of an idle process's file.
     */
    SHARED_ROWS = 256,
    SHARED_ENTRIES = 1024,
    SEGMENT_CHUNKS = 4096
};

static bool write_chunk(struct tally_writer *writer, enum chunk_kind kind)
{
    struct run_writer *current = &writer->current;
    struct buffer *chunk = &writer->encoder.chunk;
    encoder_end_chunk(&writer->encoder);
    if (chunk->failed)
        return fail_memory(&writer->failure);
    if (current->sequence > UINT32_MAX || current->position > UINT16_MAX) {
        writer->broken = true;
        return fail_with(&writer->failure, TALLY_OVER_LIMIT, "a run has too many chunks");
    }

    size_t length = chunk->size - CHUNK_HEADER_SIZE;
    struct chunk_header header = {
        .version = TALLY_FORMAT_VERSION,
        .kind = (uint8_t)kind,
        .position = (uint16_t)current->position++,
        .run_tag = chunk_run_tag(current->run->id),
        .sequence = (uint32_t)current->sequence++,
        .length = (uint32_t)length,
        .payload_crc = chunk_crc(chunk->bytes + CHUNK_HEADER_SIZE, length),
    };
    chunk_header_encode(&header, chunk->bytes);
    int error = writer->write(writer->context, chunk->bytes, chunk->size);
    if (error) {
        fail_with(&writer->failure, TALLY_IO_ERROR, "cannot write: %s", strerror(error));
        writer->failure.error.system_error = error;
        return false;
    }
    writer->offset += chunk->size;
    encoder_begin_chunk(&writer->encoder);
    return true;
}

bool write_segment_start(struct tally_writer *writer)
{
    struct run_writer *current = &writer->current;
    definitions_free(&current->defined);
    current->batch.sites_before = 0;
    current->position = 0;
    current->segment_offset = writer->offset;
    current->segment_is_over = false;
    encoder_begin_chunk(&writer->encoder);
    encoder_bytes(&writer->encoder, COLUMN_DESCRIPTION, &current->description);
    return write_chunk(writer, CHUNK_SEGMENT);
}

static void encode_sums(struct tally_writer *writer, const struct tally_sum *sums,
                        uint32_t samples_column)
{
    size_t events = writer->current.run->event_count;
    uint64_t *numbers = writer->per_event.items;
    for (size_t event = 0; event < events; event++)
        numbers[event] = sums[event].samples;
    encoder_numbers(&writer->encoder, samples_column, numbers, events);
    for (size_t event = 0; event < events; event++)
        numbers[event] = sums[event].sampled;
    encoder_numbers(&writer->encoder, samples_column + 1, numbers, events);
}

static void encode_batch(struct tally_writer *writer)
{
    struct run_writer *current = &writer->current;
    encode_sums(writer, current->here.items, COLUMN_SAMPLES_HERE);
    batch_encode(&current->batch, current->run, current->here.items, &writer->encoder);
    current->batch.sites_before = current->defined.dictionaries[DICT_SITES].count;
    for (size_t event = 0; event < current->here.count; event++) {
        current->before.items[event].samples += current->here.items[event].samples;
        current->before.items[event].sampled += current->here.items[event].sampled;
        current->here.items[event] = (struct tally_sum){0};
    }
}

static void encode_checkpoint(struct tally_writer *writer,
                              const struct tally_checkpoint *checkpoint)
{
    struct column_encoder *encoder = &writer->encoder;
    const uint64_t record[] = {zigzag((uint64_t)checkpoint->time_ns), checkpoint->flags,
                               checkpoint->lost_records};
    encoder_record(encoder, COLUMN_CHECKPOINT, record, COUNT_OF(record));

    const struct tally_reading *const *readings = checkpoint->readings;
    size_t events = readings ? writer->current.run->event_count : 0;
    uint64_t *numbers = writer->per_event.items;
    for (size_t event = 0; event < events; event++)
        numbers[event] = readings[event] ? readings[event]->known & READING_KNOWN_BITS : 0;
    encoder_numbers(encoder, COLUMN_READING_KNOWN, numbers, events);
    for (size_t event = 0; event < events; event++)
        numbers[event] = readings[event] ? readings[event]->flags : 0;
    encoder_numbers(encoder, COLUMN_READING_FLAGS, numbers, events);

    for (int field = 0; field < READING_FIELD_COUNT; field++) {
        int base = reading_fields[field].relative_to;
        size_t count = 0;
        for (size_t event = 0; event < events; event++) {
            if (!readings[event] || !(readings[event]->known & reading_fields[field].needs))
                continue;
            uint64_t value = reading_get(readings[event], field);
            numbers[count++] =
                base < 0 ? value : zigzag(value - reading_get(readings[event], base));
        }
        encoder_numbers(encoder, COLUMN_READINGS + (uint32_t)field, numbers, count);
    }
}

bool write_pending(struct tally_writer *writer, const struct tally_checkpoint *checkpoint)
{
    struct run_writer *current = &writer->current;
    struct column_encoder *encoder = &writer->encoder;
    size_t rows = current->batch.rows.count;
    /* Counts have the highest column IDs, so a checkpoint cannot follow them in a chunk. */
    bool shared = rows < SHARED_ROWS && definitions_pending(&current->defined) < SHARED_ENTRIES &&
                  !current->batch.counts.count;

    encoder_bytes(encoder, COLUMN_NOTES, &current->notes);
    current->notes.size = 0;
    definitions_encode(&current->defined, encoder);
    if (!shared && encoder->chunk.size > CHUNK_HEADER_SIZE && !write_chunk(writer, CHUNK_DATA))
        return false;
    if (rows) {
        encode_sums(writer, current->before.items, COLUMN_SAMPLES_BEFORE);
        encode_batch(writer);
        if (!shared && !write_chunk(writer, CHUNK_DATA))
            return false;
    }
    if (checkpoint) {
        if (!rows || !shared)
            encode_sums(writer, current->before.items, COLUMN_SAMPLES_BEFORE);
        encode_checkpoint(writer, checkpoint);
    }
    bool holds_something = encoder->chunk.size > CHUNK_HEADER_SIZE || encoder->chunk.failed;
    if (holds_something && !write_chunk(writer, CHUNK_DATA))
        return false;

    current->segment_is_over |=
        writer->offset - current->segment_offset >= writer->options.segment_bytes ||
        current->position >= SEGMENT_CHUNKS || definitions_fill_segment(&current->defined);
    return true;
}

bool write_end(struct tally_writer *writer, const struct buffer *outcome)
{
    if (!write_pending(writer, NULL))
        return false;
    encoder_bytes(&writer->encoder, COLUMN_OUTCOME, outcome);
    encode_sums(writer, writer->current.before.items, COLUMN_SAMPLES_BEFORE);
    return write_chunk(writer, CHUNK_END);
}
