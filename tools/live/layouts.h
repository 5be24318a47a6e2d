/* Tells whose a record is, and so how to decode it. Read-only once made, so threads may share it.
 */
#ifndef LIVE_LAYOUTS_H
#define LIVE_LAYOUTS_H

#include "abi/record.h"
#include "live/counters.h"

struct sampler_id {
    uint64_t id;
    uint32_t event;
};

struct layouts {
    struct abi_layout side_band;
    ARRAY(struct abi_layout) of_event;
    ARRAY(struct sampler_id) ids; /* ascending; empty if records carry none */
};

/* False, and errno, if the kernel will not give an ID. Free them either way. */
bool layouts_make(struct layouts *layouts, const struct counters *counters);

/* For a record from a ring of samples. False if it names no sampler of this run. */
bool layouts_event_of(const struct layouts *layouts, const void *record, size_t size,
                      uint32_t *event);

void layouts_free(struct layouts *layouts);

/* Takes the next record from a series of whole ones. NULL at the end. */
static inline const uint8_t *next_record(struct cursor *records, struct abi_header *header)
{
    if (records->left < ABI_HEADER_SIZE)
        return NULL;
    *header = abi_header_decode(records->at, abi_host_is_big_endian());
    return header->size < ABI_HEADER_SIZE ? NULL : cursor_bytes(records, header->size);
}

#endif
