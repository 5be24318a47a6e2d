/*
 * floor FILE FIRST-LAST...: prints the nanoseconds that zlib takes to check a sound recording and
 * to inflate the columns whose IDs lie in those ranges. No reader of them can take less.
 */
#include "codec/chunk_header.h"
#include "codec/column_decoder.h"
#include "live/clock.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_wanted(uint32_t id, char **ranges)
{
    for (char *rest; *ranges; ranges++)
        if (strtoul(*ranges, &rest, 10) <= id && *rest && id <= strtoul(rest + 1, NULL, 10))
            return true;
    return false;
}

/* A column's deflate stream, or nothing. */
static struct cursor stream_of(const struct column *column)
{
    struct cursor body = column->body;
    if (column->encoding == ENCODING_DEFLATE) {
        cursor_varint(&body);
        return body;
    }
    if (column->encoding != ENCODING_TOKENS)
        return cursor_over(NULL, 0);
    for (unsigned common = cursor_u8(&body); common; common--)
        cursor_varint(&body);
    return cursor_slice(&body, cursor_varint(&body));
}

int main(int argc, char **argv)
{
    static uint8_t payload[MAX_PAYLOAD], inflated[MAX_PAYLOAD];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        perror("floor FILE FIRST-LAST...");
        return 1;
    }
    struct column_decoder decoder = {0};
    struct chunk_header header;
    uint64_t spent = 0;
    bool sound = true;
    for (uint8_t bytes[CHUNK_HEADER_SIZE]; sound && fread(bytes, sizeof bytes, 1, file);) {
        sound = chunk_header_decode(bytes, &header) && header.length <= sizeof payload &&
                fread(payload, 1, header.length, file) == header.length &&
                columns_open(&decoder, payload, header.length);
        uint64_t start = clock_now();
        sound = sound && chunk_crc(payload, header.length) == header.payload_crc;
        for (size_t at = 0; sound && at < decoder.columns.count; at++) {
            struct cursor stream = stream_of(&decoder.columns.items[at]);
            /* With more room than the stream fills, the status says nothing. */
            if (stream.left && is_wanted(decoder.columns.items[at].id, argv + 2))
                inflater_run(&decoder.inflater, stream.at, stream.left, inflated, sizeof inflated);
        }
        spent += clock_now() - start;
    }
    columns_free(&decoder);
    fclose(file);
    if (!sound)
        fprintf(stderr, "floor: %s is not sound\n", argv[1]);
    return !sound || printf("%" PRIu64 "\n", spent) < 0;
}
