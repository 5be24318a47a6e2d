/* The numbers that spec/format.md fixes: chunk kinds, column IDs, encodings and limits. */
#ifndef CODEC_FORMAT_H
#define CODEC_FORMAT_H

#include <stdint.h>

enum chunk_kind { CHUNK_SEGMENT = 1, CHUNK_DATA = 2, CHUNK_END = 3, CHUNK_CRITICAL = 0x80 };

enum encoding {
    ENCODING_PLAIN = 0,
    ENCODING_DEFLATE = 1,
    ENCODING_CONSTANT = 2,
    ENCODING_TOKENS = 3,
    ENCODING_BITS = 3 /* of the varint that also holds a column's length */
};

enum column_id {
    COLUMN_DESCRIPTION = 1,
    COLUMN_OUTCOME = 2,
    COLUMN_NOTES = 3,

    COLUMN_EXTENTS = 8,
    COLUMN_NAMES = 9,
    COLUMN_TEXTS = 10,
    COLUMN_MODULES = 16, /* each dictionary's fields follow its first column */
    COLUMN_SYMBOLS = 24,
    COLUMN_LOCATIONS = 32,
    COLUMN_STACKS = 40,
    COLUMN_SITES = 44,
    COLUMN_THREADS = 48,
    COLUMN_MAPPINGS = 56,

    COLUMN_SAMPLES_BEFORE = 64,
    COLUMN_SAMPLED_BEFORE = 65,
    COLUMN_SAMPLES_HERE = 66,
    COLUMN_SAMPLED_HERE = 67,

    COLUMN_BATCH = 72,
    COLUMN_LANE_EVENT = 73,
    COLUMN_LANE_MISSING = 74,
    COLUMN_LANE_THREAD = 75,
    COLUMN_LANE_CPU = 76,
    COLUMN_TIME_STEP = 77,
    COLUMN_LANE = 80,
    COLUMN_TIME = 81,
    COLUMN_PERIOD = 82,
    COLUMN_SITE = 83,
    COLUMN_ADDRESS = 84,
    COLUMN_DATA_ADDRESS = 85,
    COLUMN_WEIGHT = 86,

    COLUMN_CHECKPOINT = 96,
    COLUMN_READING_KNOWN = 97,
    COLUMN_READING_FLAGS = 98,
    COLUMN_READINGS = 99, /* and on, in the order of reading_fields */

    COLUMN_COUNTS = 1024, /* plus a group member's event index */
    COLUMN_PADDING = 16383
};

enum limit {
    MAX_PAYLOAD = 16 << 20,    /* bytes in a chunk, and in a column once inflated */
    MAX_RECORD = 4 << 20,      /* bytes in a description, an outcome, or all of a run's notes */
    MAX_ROWS = 1 << 16,        /* samples in a chunk, or entries of one dictionary */
    MAX_COUNT_CELLS = 1 << 19, /* a chunk's rows times the run's group members with counts */
    MAX_ENTRIES = 1 << 19,     /* of one dictionary in a segment */
    MAX_TEXT_BYTES = 32 << 20, /* of a segment's names and texts */
    MAX_ROWS_PER_BYTE = 64     /* so that a reader's work is bounded by the file's size */
};

/* Maps differences, taken modulo 2^64, to small numbers: 0, -1, 1, -2... to 0, 1, 2, 3... */
static inline uint64_t zigzag(uint64_t difference)
{
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t unzigzag(uint64_t code)
{
    return code >> 1 ^ (0 - (code & 1));
}

/* An ID is 0 if it is the next that its column has not yet used, and else itself plus 1. */
static inline uint64_t reference_encode(uint64_t *next_new, uint64_t id)
{
    uint64_t code = id == *next_new ? 0 : id + 1;
    if (id >= *next_new)
        *next_new = id + 1;
    return code;
}

static inline uint64_t reference_decode(uint64_t *next_new, uint64_t code)
{
    uint64_t id = code ? code - 1 : *next_new;
    if (id >= *next_new)
        *next_new = id + 1;
    return id;
}

#endif
