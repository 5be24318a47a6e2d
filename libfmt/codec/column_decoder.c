#include "codec/column_decoder.h"

#include "codec/chunk_header.h"
#include "codec/tokens.h"

#include <inttypes.h>

bool malformed(struct column_decoder *decoder, const char *what)
{
    return fail_with(&decoder->failure, TALLY_DAMAGED, "a chunk is malformed: %s", what);
}

bool over_limit(struct column_decoder *decoder, const char *what, uint64_t limit)
{
    return fail_with(&decoder->failure, TALLY_OVER_LIMIT,
                     "past the format's limit of %" PRIu64 " %s", limit, what);
}

bool columns_open(struct column_decoder *decoder, const uint8_t *payload, size_t size)
{
    decoder->columns.count = 0;
    decoder->rows_allowed = (uint64_t)(size + CHUNK_HEADER_SIZE) * MAX_ROWS_PER_BYTE;
    struct cursor cursor = cursor_over(payload, size);
    for (uint64_t previous = 0, seen = 0; cursor.left; seen++) {
        uint64_t id = cursor_varint(&cursor);
        uint64_t shape = cursor_varint(&cursor);
        struct cursor body = cursor_slice(&cursor, shape >> ENCODING_BITS);
        if (cursor.failed)
            return malformed(decoder, "a column runs past its end");
        if (seen && id <= previous)
            return malformed(decoder, "its columns are out of order");
        previous = id;
        struct column column = {(uint32_t)id, shape & ((1U << ENCODING_BITS) - 1), body};
        if (id < COLUMN_COUNTS + TALLY_MAX_EVENTS && !array_push(&decoder->columns, column))
            return fail_memory(&decoder->failure);
    }
    return true;
}

void columns_free(struct column_decoder *decoder)
{
    array_free(&decoder->columns);
    inflater_free(&decoder->inflater);
    buffer_free(&decoder->inflated);
    buffer_free(&decoder->low_bits);
}

static const struct column *find(const struct column_decoder *decoder, uint32_t id)
{
    size_t low = 0;
    size_t high = decoder->columns.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct column *column = &decoder->columns.items[middle];
        if (column->id == id)
            return column;
        if (column->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool columns_have(const struct column_decoder *decoder, uint32_t id)
{
    return find(decoder, id) != NULL;
}

bool columns_claim_rows(struct column_decoder *decoder, uint64_t rows)
{
    if (rows > decoder->rows_allowed)
        return over_limit(decoder, "rows per byte of a chunk", MAX_ROWS_PER_BYTE);
    decoder->rows_allowed -= rows;
    return true;
}

static bool inflate_exactly(struct column_decoder *decoder, struct cursor stream, size_t size,
                            struct cursor *bytes)
{
    uint8_t *room = buffer_room(&decoder->inflated, size);
    enum tally_status status =
        room ? inflater_run(&decoder->inflater, stream.at, stream.left, room, size)
             : TALLY_NO_MEMORY;
    *bytes = cursor_over(room, status == TALLY_OK ? size : 0);
    if (status == TALLY_NO_MEMORY)
        return fail_memory(&decoder->failure);
    return status == TALLY_OK || malformed(decoder, "a column does not inflate to its stated size");
}

static bool unpack(struct column_decoder *decoder, const struct column *column, size_t limit,
                   struct cursor *bytes)
{
    *bytes = column->body;
    if (column->encoding > ENCODING_TOKENS)
        return fail_with(&decoder->failure, TALLY_UNSUPPORTED,
                         "column encoding %u needs a newer release of tally", column->encoding);
    if (column->encoding > ENCODING_DEFLATE)
        return malformed(decoder, "a column of bytes is encoded as numbers");
    bool deflated = column->encoding == ENCODING_DEFLATE;
    uint64_t size = deflated ? cursor_varint(bytes) : bytes->left;
    if (size > limit)
        return over_limit(decoder, "bytes in a column", limit);
    return !deflated || inflate_exactly(decoder, *bytes, (size_t)size, bytes);
}

bool columns_bytes(struct column_decoder *decoder, uint32_t id, size_t limit, struct cursor *bytes)
{
    const struct column *column = find(decoder, id);
    *bytes = cursor_over(NULL, 0);
    return !column || unpack(decoder, column, limit, bytes);
}

/* What each token stands for: `start` plus that many low bits. */
struct token_table {
    uint64_t start[TOKEN_COUNT];
    uint64_t mask[TOKEN_COUNT];
    uint8_t low_bits[TOKEN_COUNT];
};

static void read_token_table(struct cursor *body, struct token_table *table)
{
    unsigned common = cursor_u8(body);
    for (unsigned token = 0; token < TOKEN_COUNT; token++) {
        table->start[token] = token < common ? cursor_varint(body) : bucket_start(token - common);
        table->low_bits[token] = (uint8_t)(token < common ? 0 : bucket_low_bits(token - common));
        table->mask[token] = (UINT64_C(1) << table->low_bits[token]) - 1;
    }
}

enum { SURE_BITS = 56 };

/* At least SURE_BITS. Eight bytes must be readable from the one that holds the first bit. */
static inline uint64_t bits_from(const uint8_t *bytes, size_t bit)
{
    struct cursor word = {.at = bytes + bit / 8, .left = sizeof(uint64_t)};
    return cursor_u64(&word) >> bit % 8;
}

static bool decode_tokens(struct column_decoder *decoder, struct cursor body, size_t count,
                          uint64_t *numbers)
{
    struct token_table table;
    read_token_table(&body, &table);
    struct cursor stream = cursor_slice(&body, cursor_varint(&body));
    if (body.failed)
        return malformed(decoder, "a column of tokens runs past its end");
    struct cursor inflated;
    if (!inflate_exactly(decoder, stream, count, &inflated))
        return false;
    const uint8_t *tokens = inflated.at;

    /* A padded copy lets the loop below read whole words, up to the last bit. */
    enum { PADDING = 2 * sizeof(uint64_t) };
    uint8_t *bits = buffer_room(&decoder->low_bits, body.left + PADDING);
    if (!bits)
        return fail_memory(&decoder->failure);
    memcpy(bits, body.at, body.left);
    memset(bits + body.left, 0, PADDING);
    size_t row = 0;
    size_t bit = 0;
    for (size_t all_bits = body.left * 8; row < count && bit <= all_bits; row++) {
        unsigned width = table.low_bits[tokens[row]];
        uint64_t low = bits_from(bits, bit);
        if (width > SURE_BITS)
            low = (uint32_t)low | bits_from(bits, bit + 32) << 32;
        numbers[row] = table.start[tokens[row]] + (low & table.mask[tokens[row]]);
        bit += width;
    }
    return (row == count && (bit + 7) / 8 == body.left) ||
           malformed(decoder, "a column's low bits do not match its tokens");
}

bool columns_numbers(struct column_decoder *decoder, uint32_t id, size_t count,
                     number_array *numbers)
{
    if (!array_reserve(numbers, count + 1))
        return fail_memory(&decoder->failure);
    numbers->count = count;
    uint64_t *items = numbers->items;
    const struct column *column = find(decoder, id);
    if (!column) {
        memset(items, 0, count * sizeof *items);
        return true;
    }
    if (column->encoding == ENCODING_TOKENS)
        return decode_tokens(decoder, column->body, count, items);

    struct cursor varints = column->body;
    if (column->encoding == ENCODING_CONSTANT) {
        items[0] = cursor_varint(&varints);
        repeat_first(items, count, sizeof *items);
    } else {
        if (!unpack(decoder, column, MAX_PAYLOAD, &varints))
            return false;
        for (size_t row = 0; row < count; row++)
            items[row] = varints.left ? cursor_varint(&varints) : 0;
    }
    return (!varints.failed && !varints.left) ||
           malformed(decoder, "a column holds the wrong number of values");
}
