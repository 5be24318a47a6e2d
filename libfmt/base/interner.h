/*
 * Numbers distinct keys 0, 1, 2... in the order first seen. Keep what belongs to a key in an array
 * under the same number. A key is bytes, so a struct used as one must have no padding.
 * A zeroed interner is empty.
 */
#ifndef BASE_INTERNER_H
#define BASE_INTERNER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/hash.h"

struct interned {
    const char *bytes; /* aligned, followed by a NUL, and never moved */
    size_t size;
};

struct interner {
    ARRAY(struct interned) keys;
    struct hash_index index;
    struct arena arena;
};

/* Finds or adds the key: it is new if keys.count grew. False when memory is short. */
bool interner_add(struct interner *interner, const void *key, size_t size, uint32_t *number);

bool interner_find(const struct interner *interner, const void *key, size_t size, uint32_t *number);

static inline const void *interner_key(const struct interner *interner, uint32_t number)
{
    return interner->keys.items[number].bytes;
}

/* Leaves the interner empty and usable. */
void interner_free(struct interner *interner);

#endif
