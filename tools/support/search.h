/* Binary search for a position, which the C library's bsearch does not give. */
#ifndef SUPPORT_SEARCH_H
#define SUPPORT_SEARCH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* In an ARRAY of `type` sorted by its uint64_t `member`: the first item above `key`, or the count.
 */
#define first_above(array, type, member, key) \
    first_key_above((array)->items, (array)->count, sizeof(type), offsetof(type, member), key)

static inline size_t first_key_above(const void *items, size_t count, size_t item_size,
                                     size_t key_offset, uint64_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint64_t found;
        memcpy(&found, (const char *)items + middle * item_size + key_offset, sizeof found);
        if (found <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
