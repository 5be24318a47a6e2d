#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

uint32_t hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t state = size;
    /* Each step waits for the one before it, so a long key is taken as two interleaved ones. */
    uint64_t second = 0;
    for (uint64_t pair[2]; size >= sizeof pair; size -= sizeof pair, at += sizeof pair) {
        memcpy(pair, at, sizeof pair);
        state = hash_mix(state, pair[0]);
        second = hash_mix(second + 1, pair[1]);
    }
    state += second << 1;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        state = hash_mix(state, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return hash_pair(state, word);
}

static void place(struct hash_slot *slots, size_t mask, struct hash_slot slot)
{
    size_t at = slot.hash & mask;
    while (slots[at].successor)
        at = (at + 1) & mask;
    slots[at] = slot;
}

static bool grow(struct hash_index *index)
{
    size_t capacity = index->slots ? (index->mask + 1) * 2 : 16;
    struct hash_slot *slots = calloc(capacity, sizeof *slots);
    if (!slots)
        return false;
    for (size_t at = 0; index->slots && at <= index->mask; at++)
        if (index->slots[at].successor)
            place(slots, capacity - 1, index->slots[at]);
    free(index->slots);
    index->slots = slots;
    index->mask = capacity - 1;
    return true;
}

bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t value)
{
    bool crowded = !index->slots || index->count >= index->mask / 8 * 5;
    if (value == UINT32_MAX || (crowded && !grow(index)))
        return false;
    place(index->slots, index->mask, (struct hash_slot){hash, value + 1});
    index->count++;
    return true;
}

void hash_index_remove(struct hash_index *index, uint32_t hash, uint32_t value)
{
    struct hash_probe probe = hash_index_probe(index, hash);
    uint32_t found;
    do {
        if (!hash_probe_next(&probe, &found))
            return;
    } while (found != value);

    /* Later slots move back into the hole, so that no probe stops short of them. */
    size_t mask = index->mask;
    size_t hole = (probe.at - 1) & mask;
    for (size_t at = (hole + 1) & mask; index->slots[at].successor; at = (at + 1) & mask) {
        if (((at - index->slots[at].hash) & mask) >= ((at - hole) & mask)) {
            index->slots[hole] = index->slots[at];
            hole = at;
        }
    }
    index->slots[hole] = (struct hash_slot){0};
    index->count--;
}

void hash_index_free(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}
