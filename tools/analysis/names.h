/*
 * The names that outlive a segment. Each distinct string is kept once and demangled once, so equal
 * names are equal pointers, good until names_free. They are still untrusted bytes: escape them on
 * the way out. A zeroed pool is empty, and demangles as perf does.
 */
#ifndef ANALYSIS_NAMES_H
#define ANALYSIS_NAMES_H

#include "analysis/demangle.h"
#include "base/interner.h"

struct names {
    struct demangler demangler; /* set its style before the first name */
    struct interner strings;
    ARRAY(const char *) demangled; /* by number in `strings`; NULL until asked for */
};

const char *names_keep(struct names *names, const char *text);

/* The symbol demangled, or as it is if it cannot be. */
const char *names_function(struct names *names, const char *symbol);

/* What follows a module path's last slash, as perf shows modules. It points into `path`. */
const char *names_short_module(const char *path);

/* What to call code without a name: "[libc.so.6]", "[vdso]", or "[unknown]" for the path "". */
const char *names_unnamed_code(struct names *names, const char *path);

/* Leaves the pool empty and usable. */
void names_free(struct names *names);

#endif
