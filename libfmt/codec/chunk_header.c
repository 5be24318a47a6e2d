#include "codec/chunk_header.h"

#include "base/cursor.h"

#include <zlib.h>

enum { CHECKED_SIZE = CHUNK_HEADER_SIZE - 4 };

uint32_t chunk_crc(const uint8_t *bytes, size_t size)
{
    return (uint32_t)crc32(0, bytes, (uInt)size);
}

uint32_t chunk_run_tag(const uint8_t run_id[TALLY_RUN_ID_SIZE])
{
    return chunk_crc(run_id, TALLY_RUN_ID_SIZE);
}

static uint8_t *put(uint8_t *at, uint32_t value, unsigned width)
{
    for (; width; width--, value >>= 8)
        *at++ = (uint8_t)value;
    return at;
}

void chunk_header_encode(const struct chunk_header *header, uint8_t bytes[CHUNK_HEADER_SIZE])
{
    uint8_t *at = bytes;
    for (const char *sync = CHUNK_SYNC; *sync; sync++)
        *at++ = (uint8_t)*sync;
    at = put(at, header->version, 1);
    at = put(at, header->kind, 1);
    at = put(at, header->position, 2);
    at = put(at, header->run_tag, 4);
    at = put(at, header->sequence, 4);
    at = put(at, header->length, 4);
    at = put(at, header->payload_crc, 4);
    put(at, chunk_crc(bytes, CHECKED_SIZE), 4);
}

bool chunk_header_decode(const uint8_t bytes[CHUNK_HEADER_SIZE], struct chunk_header *header)
{
    if (memcmp(bytes, CHUNK_SYNC, CHUNK_SYNC_SIZE) != 0)
        return false;
    struct cursor cursor = cursor_over(bytes, CHUNK_HEADER_SIZE);
    cursor_bytes(&cursor, CHUNK_SYNC_SIZE);
    header->version = cursor_u8(&cursor);
    header->kind = cursor_u8(&cursor);
    header->position = cursor_u16(&cursor);
    header->run_tag = cursor_u32(&cursor);
    header->sequence = cursor_u32(&cursor);
    header->length = cursor_u32(&cursor);
    header->payload_crc = cursor_u32(&cursor);
    return cursor_u32(&cursor) == chunk_crc(bytes, CHECKED_SIZE);
}
