/* C++ and Rust symbols as people write them. analysis/names.h does this once per string. */
#ifndef ANALYSIS_DEMANGLE_H
#define ANALYSIS_DEMANGLE_H

#include "base/buffer.h"

enum demangle_style {
    DEMANGLE_NAME,      /* work<int, double>, as perf shows it; overloads share a name */
    DEMANGLE_SIGNATURE, /* void work<int, double>(int, double) */
    DEMANGLE_NONE
};

/* "name", "signature", "none", NULL: the values of --demangle. */
extern const char *const DEMANGLE_STYLES[];
#define DEMANGLE_HELP \
    "show C++ and Rust functions by name (the default), with their signature, or mangled (none)"

/* A zeroed one is ready. */
struct demangler {
    enum demangle_style style;
    unsigned abandoned; /* symbols that were built never to finish */
    size_t excess;      /* bytes by which the names so far have outgrown their symbols */
    struct buffer text;
};

/*
 * The whole name, good until the next call; or NULL if the symbol is not mangled, is malformed, or
 * would take unreasonable time or space. A name is never cut short. Call it from one thread only.
 */
const char *demangle(struct demangler *demangler, const char *symbol);

void demangler_free(struct demangler *demangler);

#endif
