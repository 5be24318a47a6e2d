/* Replaces a recording's frames with those that the matching binaries give. */
#ifndef SYMBOLIZE_RENAMING_H
#define SYMBOLIZE_RENAMING_H

#include "cli/rewrite.h"
#include "cmd/symbolize/modules.h"

struct renaming {
    struct modules modules;
    /* What was last handed back. */
    struct tally_module module;
    struct rewrite_frame frames[BINARY_MAX_FRAMES];
};

/* A rewrite_hooks.replace_frame. It never takes away a name or line that it cannot give anew. */
bool renaming_replace_frame(void *renaming, const struct rewrite_frame *frame,
                            const struct rewrite_frame **frames, size_t *count);

#endif
