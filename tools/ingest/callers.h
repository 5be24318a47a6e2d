/*
 * Whether a link can be a real caller. In code without frame pointers the kernel follows whatever
 * the register holds, and reports data, or a table's function pointers, as return addresses. So
 * does an unwinder in assembly code whose table leaves out its pushes.
 */
#ifndef INGEST_CALLERS_H
#define INGEST_CALLERS_H

#include "ingest/chain.h"

/* A zeroed one is ready for use. */
struct callers {
    struct known_caller *cache;
};

/* How many links come before the first that cannot be real. The sampled address always counts. */
size_t callers_count_believable(struct callers *callers, struct binaries *binaries,
                                const struct address_space *space, const struct chain *chain);

void callers_free(struct callers *callers);

#endif
