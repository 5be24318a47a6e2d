/*
 * Finds and decodes the columns of one chunk's payload. The functions return false after filling in
 * `failure`, whose status is TALLY_DAMAGED if the payload breaks a rule of the format.
 */
#ifndef CODEC_COLUMN_DECODER_H
#define CODEC_COLUMN_DECODER_H

#include "base/array.h"
#include "base/cursor.h"
#include "codec/failure.h"
#include "codec/format.h"
#include "codec/zlib_stream.h"

struct column {
    uint32_t id;
    unsigned encoding;
    struct cursor body;
};

struct column_decoder {
    struct failure failure;
    ARRAY(struct column) columns;
    uint64_t rows_allowed;
    struct inflater inflater;
    struct buffer inflated;
    struct buffer low_bits;
};

typedef ARRAY(uint64_t) number_array;

/* The payload must stay in place while its columns are read. */
bool columns_open(struct column_decoder *decoder, const uint8_t *payload, size_t size);
void columns_free(struct column_decoder *decoder);

bool columns_have(const struct column_decoder *decoder, uint32_t id);

/* A column of bytes, good until the next column is read. An absent one is empty. */
bool columns_bytes(struct column_decoder *decoder, uint32_t id, size_t limit, struct cursor *bytes);

/* A column of exactly `count` numbers, which become the array. An absent one is all zeros. */
bool columns_numbers(struct column_decoder *decoder, uint32_t id, size_t count,
                     number_array *numbers);

/* Checks rows that the payload declares against what a payload of its size may hold. */
bool columns_claim_rows(struct column_decoder *decoder, uint64_t rows);

/* Fails with TALLY_DAMAGED or TALLY_OVER_LIMIT. */
bool malformed(struct column_decoder *decoder, const char *what);
bool over_limit(struct column_decoder *decoder, const char *what, uint64_t limit);

#endif
