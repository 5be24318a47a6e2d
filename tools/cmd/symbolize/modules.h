/* The modules met in a recording: the binary found for each, and what it has given. */
#ifndef SYMBOLIZE_MODULES_H
#define SYMBOLIZE_MODULES_H

#include "base/interner.h"
#include "cli/output.h"
#include "symbols/binary.h"

enum finding {
    FINDING_MATCH,
    FINDING_NOTHING,
    FINDING_OTHER_BUILD,
    FINDING_DEBUG_FILE_ONLY, /* which cannot place the file offsets that were recorded */
    FINDING_NO_BUILD_ID,
    FINDING_RUNTIME_ADDRESSES /* the kernel and JIT code: no file says where they were loaded */
};

struct module {
    const char *path;
    const char *build_id;
    enum finding finding;
    struct binary *binary; /* NULL unless the finding is a match */
    bool is_closed;        /* to save descriptors; it is sought again when needed */
    char *source;          /* the file that its names came from, once closed */

    struct interner offsets;
    uint64_t named_before;
    uint64_t named;
    uint64_t with_lines;
};

/* Starts zeroed, but for `search`. */
struct modules {
    struct debug_search search;
    struct interner keys;
    ARRAY(struct module) list;
    size_t open_count;
};

/* Seeks the module's binary if need be. Result and binary live until the next call. */
struct module *modules_get(struct modules *modules, const struct tally_module *recorded);

/* Adds a location to the module's figures, once for each address. */
void module_count(struct module *module, const struct tally_location *before,
                  const struct tally_location *after);

/* A line per module. */
void modules_report(struct modules *modules, struct output *output);

void modules_free(struct modules *modules);

#endif
