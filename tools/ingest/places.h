/* Looks up one link of a chain, and gives the writer its module and locations. */
#ifndef INGEST_PLACES_H
#define INGEST_PLACES_H

#include "ingest/chain.h"
#include "ingest/kernel.h"
#include "ingest/remarks.h"

/* The frames at one address: a function, then the calls inlined into it. */
struct place {
    const uint32_t *locations; /* good until the next call */
    size_t count;
    bool mapped;  /* false for a user address outside every mapping */
    bool lasting; /* false for JIT code, whose names vary with time */
};

/* Zero it, then set the first five fields. */
struct places {
    struct tally_writer *writer;
    struct binaries *binaries;
    struct kernel *kernel;
    struct remarks *remarks;
    bool lines;
    struct known_place *cache;
    ARRAY(uint32_t) locations; /* of the cached places */
    ARRAY(uint32_t) passing;   /* of the latest place, if it is not cached */
};

/* `jit_time` is the sample's, as jit_map_find takes it. False if the writer failed. */
bool places_find(struct places *places, const struct process *process, struct link link,
                 uint64_t jit_time, struct place *place);

/* For when the writer has forgotten its IDs. */
void places_forget(struct places *places);

void places_free(struct places *places);

#endif
