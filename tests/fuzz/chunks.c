#include "fuzz/chunks.h"

#include "base/cursor.h"
#include "codec/chunk_header.h"
#include "codec/format.h"
#include "codec/zlib_stream.h"
#include "fuzz/fuzz.h"
#include "lib/seeded.h"
#include "support/memory.h"

enum { MOST_INFLATED = 1 << 14, GROWTH = 16 };

struct chunk {
    struct chunk_header header;
    size_t start;
    size_t end; /* past the input's, if the chunk is cut */
};

/* The next chunk from chunk->end on, whatever its checksums. */
static bool next_chunk(const uint8_t *bytes, size_t size, struct chunk *chunk)
{
    if (chunk->end >= size)
        return false;
    const uint8_t *at = memmem(bytes + chunk->end, size - chunk->end, CHUNK_SYNC, CHUNK_SYNC_SIZE);
    if (!at || bytes + size - at < CHUNK_HEADER_SIZE)
        return false;
    chunk_header_decode(at, &chunk->header);
    chunk->start = (size_t)(at - bytes);
    chunk->end = chunk->start + CHUNK_HEADER_SIZE + chunk->header.length;
    return true;
}

void chunks_repair(uint8_t *bytes, size_t size)
{
    for (struct chunk chunk = {0}; next_chunk(bytes, size, &chunk);) {
        if (chunk.end <= size && chunk.header.payload_crc)
            chunk.header.payload_crc =
                chunk_crc(bytes + chunk.start + CHUNK_HEADER_SIZE, chunk.header.length);
        chunk_header_encode(&chunk.header, bytes + chunk.start);
    }
}

/* Fills `content` and returns the encoding that it is in. */
static unsigned unpack(struct cursor body, unsigned encoding, struct buffer *content)
{
    struct cursor stream = body;
    uint64_t size = cursor_varint(&stream);
    if (encoding == ENCODING_DEFLATE && size <= MOST_INFLATED) {
        struct inflater inflater = {0};
        uint8_t *room = must_have(buffer_room(content, size));
        bool is_inflated = inflater_run(&inflater, stream.at, stream.left, room, size) == TALLY_OK;
        inflater_free(&inflater);
        content->size = is_inflated ? size : 0;
        if (is_inflated)
            return ENCODING_PLAIN;
    }
    buffer_add(content, body.at, body.left);
    return encoding;
}

static void add_column(struct buffer *payload, uint64_t id, unsigned encoding, struct cursor body)
{
    buffer_add_varint(payload, id);
    buffer_add_varint(payload, body.left << ENCODING_BITS | encoding);
    buffer_add(payload, body.at, body.left);
}

static void add_mutated(struct buffer *payload, uint64_t id, unsigned encoding, struct cursor body,
                        uint64_t *seed)
{
    struct buffer content = {0};
    uint64_t choice = seeded_below(seed, 8);
    if (choice > 1) {
        encoding = unpack(body, encoding, &content);
        must_have(buffer_room(&content, GROWTH));
        size_t room = content.size + (choice > 4 && content.size ? 0 : GROWTH);
        content.size = LLVMFuzzerMutate(content.bytes, content.size, room);
    } else if (choice) {
        encoding = ENCODING_CONSTANT;
        uint64_t power = UINT64_C(1) << seeded_below(seed, 64);
        buffer_add_varint(&content, 2 * power - seeded_below(seed, 3));
    }
    if (choice)
        add_column(payload, id, encoding, cursor_over(content.bytes, content.size));
    buffer_free(&content);
}

/* With 0 for `chosen` it only counts the columns. */
static size_t copy_columns(struct cursor columns, size_t chosen, struct buffer *payload,
                           uint64_t *seed)
{
    size_t count = 0;
    while (columns.left) {
        uint64_t id = cursor_varint(&columns);
        uint64_t shape = cursor_varint(&columns);
        unsigned encoding = shape & ((1U << ENCODING_BITS) - 1);
        struct cursor body = cursor_slice(&columns, shape >> ENCODING_BITS);
        if (++count == chosen)
            add_mutated(payload, id, encoding, body, seed);
        else if (chosen)
            add_column(payload, id, encoding, body);
    }
    return count;
}

size_t chunks_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed)
{
    struct chunk chosen = {0};
    size_t seen = 0;
    for (struct chunk chunk = {0}; next_chunk(bytes, size, &chunk) && chunk.end <= size;)
        if (!seeded_below(&seed, ++seen))
            chosen = chunk;
    if (!seen)
        return 0;
    struct cursor columns =
        cursor_over(bytes + chosen.start + CHUNK_HEADER_SIZE, chosen.header.length);
    struct buffer payload = {0};
    size_t count = copy_columns(columns, 0, &payload, &seed);
    copy_columns(columns, 1 + seeded_below(&seed, count + 1), &payload, &seed);

    uint8_t header[CHUNK_HEADER_SIZE];
    uint64_t fate = seeded_below(&seed, 32);
    chosen.header.length = (uint32_t)payload.size;
    chosen.header.payload_crc = fate != 2;
    chunk_header_encode(&chosen.header, header);
    struct buffer file = {0};
    buffer_add(&file, bytes, fate == 1 ? chosen.end : chosen.start);
    if (fate) {
        buffer_add(&file, header, sizeof header);
        buffer_add(&file, payload.bytes, payload.size);
    }
    buffer_add(&file, bytes + chosen.end, size - chosen.end);
    size = file.size <= room ? file.size : 0;
    if (size)
        memcpy(bytes, file.bytes, size);
    buffer_free(&payload);
    buffer_free(&file);
    return size;
}
