#include "base/array.h"

#include <stdint.h>
#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t total, size_t item_size)
{
    if (total > SIZE_MAX / 2 / item_size)
        return false;
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < total)
        grown = total;
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

bool array_set_count(void *items, size_t *count, size_t *capacity, size_t total, size_t item_size)
{
    if (total > *capacity && !array_grow(items, capacity, total, item_size))
        return false;
    if (total > *count) {
        char *block;
        memcpy(&block, items, sizeof block);
        memset(block + *count * item_size, 0, (total - *count) * item_size);
    }
    *count = total;
    return true;
}
