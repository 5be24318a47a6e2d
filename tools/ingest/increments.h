/* Turns the running values that a group's samples carry into increments since the sample before. */
#ifndef INGEST_INCREMENTS_H
#define INGEST_INCREMENTS_H

#include "abi/values.h"
#include "base/interner.h"

/* What tells one group of counters from another. Parts that are not needed are 0. */
struct counter_key {
    uint64_t id;
    uint32_t event;
    uint32_t cpu;
};

/* Zeroed, it has seen nothing, and every counter starts from 0. */
struct increments {
    struct interner counters;
    ARRAY(size_t) starts; /* by counter: its place in `values` */
    ARRAY(uint64_t) values;
};

/*
 * Sets one increment per member, the leader left out; a key's group must keep its size. False if a
 * value went backwards, so that the increments are unknown.
 */
bool increments_advance(struct increments *increments, struct counter_key key,
                        const struct abi_values *values, uint64_t *members);

void increments_free(struct increments *increments);

#endif
