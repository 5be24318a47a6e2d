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

void repeat_first(void *items, size_t count, size_t item_size)
{
    size_t total = count * item_size;
    for (size_t done = item_size; done < total; done *= 2)
        memcpy((char *)items + done, items, done < total - done ? done : total - done);
}
