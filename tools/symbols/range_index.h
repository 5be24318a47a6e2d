/* Address ranges, which may nest or overlap. Add, then seal, then find. A zeroed one is empty. */
#ifndef SYMBOLS_RANGE_INDEX_H
#define SYMBOLS_RANGE_INDEX_H

#include "base/array.h"

#include <stdint.h>

struct range {
    uint64_t start;
    uint64_t end; /* the first address past it */
    uint32_t value;
    uint32_t outer; /* 1 + the position of the last range that is open at `start`, or 0 */
};

struct range_index {
    ARRAY(struct range) ranges;
};

/* Passes over an empty range. */
void range_index_add(struct range_index *index, uint64_t start, uint64_t end, size_t value);
void range_index_seal(struct range_index *index);

/* The smallest range that holds the address; among equals, that of the highest value. Or NULL. */
const struct range *range_index_find(const struct range_index *index, uint64_t address);

void range_index_free(struct range_index *index);

#endif
