/* The fixed header of every chunk. Its layout is the same in every version of the format. */
#ifndef CODEC_CHUNK_HEADER_H
#define CODEC_CHUNK_HEADER_H

#include "tally.h"

#include <stdbool.h>

#define CHUNK_SYNC "\x89T\r\n"
enum { CHUNK_SYNC_SIZE = 4, CHUNK_HEADER_SIZE = 28 };

struct chunk_header {
    uint8_t version;
    uint8_t kind;
    uint16_t position; /* chunks since the first of its segment */
    uint32_t run_tag;
    uint32_t sequence; /* chunks since the first of its run */
    uint32_t length;
    uint32_t payload_crc;
};

void chunk_header_encode(const struct chunk_header *header, uint8_t bytes[CHUNK_HEADER_SIZE]);

/* False unless the sync marker and the header's own CRC are right. */
bool chunk_header_decode(const uint8_t bytes[CHUNK_HEADER_SIZE], struct chunk_header *header);

uint32_t chunk_crc(const uint8_t *bytes, size_t size);
uint32_t chunk_run_tag(const uint8_t run_id[TALLY_RUN_ID_SIZE]);

#endif
