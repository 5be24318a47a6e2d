/*
 * The hash table. It is only an index: it maps hashes to positions in an array of the caller's,
 * and the caller compares keys. base/interner.h is the ready-made form. A zeroed index is empty.
 *
 *     struct hash_probe probe = hash_index_probe(&index, hash);
 *     for (uint32_t at; hash_probe_next(&probe, &at);)
 *         if (things[at].key == key)
 *             return &things[at];
 */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash_slot {
    uint32_t hash;
    uint32_t successor; /* the value plus 1, so that 0 marks an empty slot */
};

struct hash_index {
    struct hash_slot *slots;
    size_t mask;
    size_t count;
};

struct hash_probe {
    const struct hash_index *index;
    size_t at;
    uint32_t hash;
};

static inline uint64_t hash_mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ (state >> 32);
}

static inline uint32_t hash_pair(uint64_t first, uint64_t second)
{
    return (uint32_t)hash_mix(hash_mix(hash_mix(1, first), second), 0);
}

uint32_t hash_bytes(const void *bytes, size_t size);

static inline struct hash_probe hash_index_probe(const struct hash_index *index, uint32_t hash)
{
    return (struct hash_probe){index, hash, hash};
}

/* Gives each value that was added with the probe's hash. The index must not change meanwhile. */
static inline bool hash_probe_next(struct hash_probe *probe, uint32_t *value)
{
    if (!probe->index->slots)
        return false;
    for (;;) {
        struct hash_slot slot = probe->index->slots[probe->at++ & probe->index->mask];
        if (!slot.successor)
            return false;
        if (slot.hash == probe->hash) {
            *value = slot.successor - 1;
            return true;
        }
    }
}

/* False when memory is short, or for the value UINT32_MAX. */
bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t value);
void hash_index_remove(struct hash_index *index, uint32_t hash, uint32_t value);

/* Leaves the index empty and usable. */
void hash_index_free(struct hash_index *index);

#endif
