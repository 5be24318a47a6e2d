/*
 * The name that a misspelt one most likely meant.
 *
 *     struct nearest nearest = {.wanted = typed};
 *     for (...)
 *         nearest_offer(&nearest, name);
 *     if (nearest.name) ...
 */
#ifndef SUPPORT_NEAREST_H
#define SUPPORT_NEAREST_H

#include <stdbool.h>
#include <stddef.h>

struct nearest {
    const char *wanted;
    const char *name; /* the best offer, not copied; NULL while none is near enough to suggest */
    size_t distance;
};

/*
 * Returns whether this name is the new best. Nearness is edit distance, blind to case, in which a
 * swap of neighbours is one edit; a name that starts with what was typed is near too. The first of
 * equals wins.
 */
bool nearest_offer(struct nearest *nearest, const char *name);

#endif
