/*
 * Builds a chunk, giving each column the encoding that makes it smallest. Add columns in the order
 * of their IDs. A lack of memory shows in chunk.failed.
 */
#ifndef CODEC_COLUMN_ENCODER_H
#define CODEC_COLUMN_ENCODER_H

#include "codec/format.h"
#include "codec/token_encoder.h"
#include "codec/zlib_stream.h"

struct column_encoder {
    struct buffer chunk; /* room for the header, then the payload */
    uint64_t rows;       /* that the payload declares: the caller adds them up */
    struct deflater matching;
    struct deflater huffman;
    struct token_encoder tokens;
    struct buffer varints;
    struct buffer stream;
    struct buffer best;
    struct buffer trial;
};

void encoder_init(struct column_encoder *encoder, int level);
void encoder_free(struct column_encoder *encoder);

void encoder_begin_chunk(struct column_encoder *encoder);

/* Pads the payload if it is too short for its rows. */
void encoder_end_chunk(struct column_encoder *encoder);

/* An empty column of bytes, or a column of numbers that are all 0, is left out. */
void encoder_bytes(struct column_encoder *encoder, uint32_t id, const struct buffer *bytes);
void encoder_numbers(struct column_encoder *encoder, uint32_t id, const uint64_t *numbers,
                     size_t count);

/* A column of bytes that holds these numbers as varints. */
void encoder_record(struct column_encoder *encoder, uint32_t id, const uint64_t *fields,
                    size_t count);

#endif
