#include "base/interner.h"

#include <string.h>

static bool find(const struct interner *interner, uint32_t hash, const void *key, size_t size,
                 uint32_t *number)
{
    struct hash_probe probe = hash_index_probe(&interner->index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        struct interned held = interner->keys.items[at];
        if (held.size == size && (size == 0 || memcmp(held.bytes, key, size) == 0)) {
            *number = at;
            return true;
        }
    }
    return false;
}

bool interner_find(const struct interner *interner, const void *key, size_t size, uint32_t *number)
{
    return find(interner, hash_bytes(key, size), key, size, number);
}

bool interner_add(struct interner *interner, const void *key, size_t size, uint32_t *number)
{
    uint32_t hash = hash_bytes(key, size);
    if (find(interner, hash, key, size, number))
        return true;
    *number = (uint32_t)interner->keys.count;
    const char *copy = arena_copy(&interner->arena, key, size);
    if (!copy || !array_reserve(&interner->keys, interner->keys.count + 1) ||
        !hash_index_add(&interner->index, hash, *number))
        return false;
    interner->keys.items[interner->keys.count++] = (struct interned){copy, size};
    return true;
}

void interner_free(struct interner *interner)
{
    array_free(&interner->keys);
    hash_index_free(&interner->index);
    arena_free(&interner->arena);
}
