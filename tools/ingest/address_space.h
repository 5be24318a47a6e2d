/* A process's executable mappings. A forked child shares its parent's until either changes them. */
#ifndef INGEST_ADDRESS_SPACE_H
#define INGEST_ADDRESS_SPACE_H

#include "base/array.h"
#include "ingest/image.h"

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset; /* in the file */
    struct image *image;
};

static inline uint64_t mapping_offset(const struct mapping *mapping, uint64_t address)
{
    return address - mapping->start + mapping->offset;
}

/* NULL stands for one with no mappings. */
struct address_space {
    ARRAY(struct mapping) mappings; /* in order, and apart */
    size_t users;
    uint64_t version;  /* while it stays the same, so does what each mapped address means */
    uint64_t revision; /* changes with any mapping, so also when an address comes to be mapped */
    bool reused;       /* some address has held two different files */
};

/* What the address spaces of one run have in common. */
struct address_spaces {
    struct binaries *binaries;
    uint64_t versions;
};

struct address_space *address_space_share(struct address_space *space);
void address_space_release(struct address_spaces *all, struct address_space **space);

/*
 * Replaces whatever was in the mapping's range, taking over the caller's use of its image. A
 * mapping without an image only clears the range.
 */
void address_space_map(struct address_spaces *all, struct address_space **space,
                       struct mapping mapping);

/* Good until the address space changes. NULL if nothing is mapped there. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);

#endif
