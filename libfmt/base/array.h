/* The growable array. A zeroed one is empty. Macros evaluate `array` more than once. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

#define ARRAY(type) \
    struct { \
        type *items; \
        size_t count; \
        size_t capacity; \
    }

/* These return false, and leave the array as it was, when memory is short. */

/* Makes room for `total` items in all. */
#define array_reserve(array, total) \
    ((total) <= (array)->capacity || \
     array_grow(&(array)->items, &(array)->capacity, (total), sizeof(*(array)->items)))

#define array_push(array, ...) \
    (array_reserve(array, (array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* Sets the count; items that this adds are zeroed. */
#define array_resize(array, total) \
    array_set_count(&(array)->items, &(array)->count, &(array)->capacity, (total), \
                    sizeof(*(array)->items))

#define array_free(array) \
    (free((void *)(array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Fills `count` items with copies of the first, at the speed of memcpy. */
void repeat_first(void *items, size_t count, size_t item_size);

/* For the macros. `items` is the address of the array's pointer. */
bool array_grow(void *items, size_t *capacity, size_t total, size_t item_size);
bool array_set_count(void *items, size_t *count, size_t *capacity, size_t total, size_t item_size);

#endif
