/* Names in the kernel: from the running one while recording, and otherwise only on evidence. */
#ifndef INGEST_KERNEL_H
#define INGEST_KERNEL_H

#include "base/buffer.h"
#include "ingest/address_space.h"
#include "symbols/kallsyms.h"

#define KERNEL_PATH "[kernel.kallsyms]"

/* Zero it, then set `spaces` and `started_ns`. */
struct kernel {
    struct address_spaces *spaces;
    int64_t started_ns;
    struct address_space *space; /* from a perf.data file's mappings, and from KSYMBOL records */
    uint64_t changes;            /* grows whenever an address may have changed its meaning */
    char *anchor;                /* a symbol, such as _text, whose address was recorded */
    uint64_t anchor_address;
    char build_id[BUILD_ID_TEXT_SIZE];
    bool prepared;
    bool names_modules;
    struct kallsyms *table;
    struct kallsyms *own_table;
    const char *problem; /* why there is no table, once one has been needed */
    struct buffer module_path;
    char module_build_id[BUILD_ID_TEXT_SIZE];
};

/* The strings live until the next call on the kernel. */
struct kernel_place {
    const char *module;
    const char *build_id;
    const char *function; /* "" if unknown */
};

void kernel_map(struct kernel *kernel, const struct abi_mmap *mapping);
void kernel_add_symbol(struct kernel *kernel, const struct abi_ksymbol *symbol);
struct kernel_place kernel_find(struct kernel *kernel, uint64_t address);
void kernel_free(struct kernel *kernel);

#endif
