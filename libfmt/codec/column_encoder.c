#include "codec/column_encoder.h"

#include "codec/chunk_header.h"

enum {
    TOO_SHORT_TO_DEFLATE = 24, /* bytes */
    TRIAL_ROWS = 4096          /* of a longer column, on which the methods are compared */
};

enum method { METHOD_VARINTS, METHOD_TOKENS_HUFFMAN, METHOD_TOKENS_MATCHED, METHOD_COUNT };

void encoder_init(struct column_encoder *encoder, int level)
{
    *encoder = (struct column_encoder){
        .matching = {.level = level, .strategy = Z_DEFAULT_STRATEGY},
        .huffman = {.level = level, .strategy = Z_HUFFMAN_ONLY},
    };
}

void encoder_free(struct column_encoder *encoder)
{
    deflater_free(&encoder->matching);
    deflater_free(&encoder->huffman);
    token_encoder_free(&encoder->tokens);
    buffer_free(&encoder->chunk);
    buffer_free(&encoder->varints);
    buffer_free(&encoder->stream);
    buffer_free(&encoder->best);
    buffer_free(&encoder->trial);
}

void encoder_begin_chunk(struct column_encoder *encoder)
{
    static const uint8_t header[CHUNK_HEADER_SIZE];
    encoder->chunk.size = 0;
    encoder->rows = 0;
    buffer_add(&encoder->chunk, header, sizeof header);
}

static void add_column(struct buffer *chunk, uint32_t id, enum encoding encoding,
                       const struct buffer *body)
{
    buffer_add_varint(chunk, id);
    buffer_add_varint(chunk, (uint64_t)body->size << ENCODING_BITS | encoding);
    buffer_add(chunk, body->bytes, body->size);
    chunk->failed |= body->failed;
}

void encoder_end_chunk(struct column_encoder *encoder)
{
    size_t needed = (size_t)(encoder->rows + MAX_ROWS_PER_BYTE - 1) / MAX_ROWS_PER_BYTE;
    if (encoder->chunk.size >= needed)
        return;
    struct buffer *zeros = &encoder->trial;
    zeros->size = 0;
    for (size_t size = encoder->chunk.size; size < needed; size++)
        buffer_add_byte(zeros, 0);
    add_column(&encoder->chunk, COLUMN_PADDING, ENCODING_PLAIN, zeros);
}

/* Leaves in `body` the shorter of the bytes and their deflated form. */
static enum encoding pack(struct column_encoder *encoder, const struct buffer *bytes,
                          struct buffer *body)
{
    body->size = 0;
    body->failed |= bytes->failed;
    if (bytes->size > TOO_SHORT_TO_DEFLATE) {
        buffer_add_varint(body, bytes->size);
        deflater_run(&encoder->matching, bytes, body);
        if (body->size < bytes->size)
            return ENCODING_DEFLATE;
        body->size = 0;
    }
    buffer_add(body, bytes->bytes, bytes->size);
    return ENCODING_PLAIN;
}

void encoder_bytes(struct column_encoder *encoder, uint32_t id, const struct buffer *bytes)
{
    encoder->chunk.failed |= bytes->failed;
    if (!bytes->size)
        return;
    enum encoding encoding = pack(encoder, bytes, &encoder->best);
    add_column(&encoder->chunk, id, encoding, &encoder->best);
}

static const struct buffer *as_varints(struct column_encoder *encoder, const uint64_t *numbers,
                                       size_t count)
{
    encoder->varints.size = 0;
    for (size_t row = 0; row < count; row++)
        buffer_add_varint(&encoder->varints, numbers[row]);
    return &encoder->varints;
}

void encoder_record(struct column_encoder *encoder, uint32_t id, const uint64_t *fields,
                    size_t count)
{
    encoder_bytes(encoder, id, as_varints(encoder, fields, count));
}

/* The token methods work on what token_encoder_split last made. */
static enum encoding apply(struct column_encoder *encoder, enum method method,
                           const uint64_t *numbers, size_t count, struct buffer *body)
{
    if (method == METHOD_VARINTS) {
        while (count && !numbers[count - 1])
            count--;
        return pack(encoder, as_varints(encoder, numbers, count), body);
    }
    const struct token_encoder *split = &encoder->tokens;
    encoder->stream.size = 0;
    deflater_run(method == METHOD_TOKENS_HUFFMAN ? &encoder->huffman : &encoder->matching,
                 &split->tokens, &encoder->stream);
    body->size = 0;
    buffer_add(body, split->table.bytes, split->table.size);
    buffer_add_varint(body, encoder->stream.size);
    buffer_add(body, encoder->stream.bytes, encoder->stream.size);
    buffer_add(body, split->low_bits.bytes, split->low_bits.size);
    body->failed |= split->table.failed || split->low_bits.failed || encoder->stream.failed;
    return ENCODING_TOKENS;
}

/* Tries every method, and leaves the winner's work in `best`. */
static enum method compete(struct column_encoder *encoder, const uint64_t *numbers, size_t count,
                           enum encoding *encoding)
{
    enum method winner = METHOD_VARINTS;
    *encoding = apply(encoder, winner, numbers, count, &encoder->best);
    if (encoder->best.size <= TOO_SHORT_TO_DEFLATE)
        return winner;
    token_encoder_split(&encoder->tokens, numbers, count, true);
    for (enum method method = METHOD_TOKENS_HUFFMAN; method < METHOD_COUNT; method++) {
        apply(encoder, method, numbers, count, &encoder->trial);
        encoder->chunk.failed |= encoder->trial.failed || encoder->best.failed;
        if (encoder->trial.size < encoder->best.size) {
            struct buffer beaten = encoder->best;
            encoder->best = encoder->trial;
            encoder->trial = beaten;
            *encoding = ENCODING_TOKENS;
            winner = method;
        }
    }
    return winner;
}

void encoder_numbers(struct column_encoder *encoder, uint32_t id, const uint64_t *numbers,
                     size_t count)
{
    size_t equal = 0;
    while (equal < count && numbers[equal] == numbers[0])
        equal++;
    if (equal == count) {
        if (count && numbers[0])
            add_column(&encoder->chunk, id, ENCODING_CONSTANT, as_varints(encoder, numbers, 1));
        return;
    }

    enum encoding encoding;
    if (count <= 2 * TRIAL_ROWS) {
        compete(encoder, numbers, count, &encoding);
    } else {
        enum method method = compete(encoder, numbers + count / 2, TRIAL_ROWS, &encoding);
        if (method != METHOD_VARINTS)
            token_encoder_split(&encoder->tokens, numbers, count, encoder->tokens.common_count > 0);
        encoding = apply(encoder, method, numbers, count, &encoder->best);
    }
    add_column(&encoder->chunk, id, encoding, &encoder->best);
}
