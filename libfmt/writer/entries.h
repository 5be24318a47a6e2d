/*
 * The entries that the caller has described, under the IDs that the caller holds. They outlive
 * segments; writer/definitions.h gives them their IDs in the file.
 */
#ifndef WRITER_ENTRIES_H
#define WRITER_ENTRIES_H

#include "base/interner.h"
#include "codec/failure.h"
#include "codec/schema.h"

/* Keys of the interners. An ID is an interner's number plus 1. */
struct module_key {
    uint32_t path, build_id, kind, offset_kind;
};

struct symbol_key {
    uint64_t region;
    uint32_t module, name, file, unused;
};

struct location_key {
    uint64_t offset;
    uint32_t symbol, line, flags, unused;
};

struct thread_key {
    uint32_t comm, flags;
    int32_t pid, tid;
};

struct stack_entry {
    uint32_t parent, location;
    uint32_t depth;
    uint32_t text_bytes; /* of all its frames: a bound on what one sample can add to a chunk */
};

struct entries {
    struct interner names, texts, modules, symbols, locations, threads;
    ARRAY(uint32_t) location_text_bytes;
    /* Stacks are looked up for every frame of every sample, so they skip the interner's copying. */
    ARRAY(struct stack_entry) stacks;
    struct hash_index stack_index;
};

bool entries_add_module(struct entries *entries, const struct tally_module *module, uint32_t *id,
                        struct failure *failure);
bool entries_add_location(struct entries *entries, const struct tally_location *location,
                          uint32_t *id, struct failure *failure);
bool entries_add_stack(struct entries *entries, uint32_t parent, uint32_t location, uint32_t *id,
                       struct failure *failure);
bool entries_add_thread(struct entries *entries, const struct tally_thread *thread, uint32_t *id,
                        struct failure *failure);

static inline const void *entry_key(const struct interner *interner, uint32_t id)
{
    return interner_key(interner, id - 1);
}

/* Fails unless the ID is 0 or at most `count`. */
bool check_id(struct failure *failure, uint32_t id, size_t count, const char *kind);

bool entries_are_crowded(const struct entries *entries);

/* Leaves them empty and usable. */
void entries_free(struct entries *entries);

#endif
