/* A list of keys and values that owns its strings: a run's facts, or its notes. */
#ifndef LIVE_PAIRS_H
#define LIVE_PAIRS_H

#include "base/buffer.h"
#include "tally.h"

/* A zeroed list is empty. */
struct pairs {
    struct tally_pair *items;
    size_t count;
    size_t capacity;
};

void pairs_add(struct pairs *pairs, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
void pairs_free(struct pairs *pairs);

#endif
