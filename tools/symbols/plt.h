/*
 * The stubs through which x86-64 and arm64 code calls other libraries. Linkers order them as they
 * please, so each is decoded to find the slot that it jumps through, and the slot's relocation.
 */
#ifndef SYMBOLS_PLT_H
#define SYMBOLS_PLT_H

#include "symbols/elf_file.h"

struct plt_stub {
    uint64_t start;
    uint64_t end;
    const char
        *target; /* NULL if the target is chosen at run time, by the function at `resolver` */
    uint64_t resolver;
};

struct plt {
    ARRAY(struct plt_stub) stubs;
};

void plt_read(struct plt *plt, const struct elf_file *file);

#endif
