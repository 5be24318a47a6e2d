/* A binary's unwind rules: read with libdw, and cached per address. A zeroed table is empty. */
#ifndef SYMBOLS_UNWIND_TABLE_H
#define SYMBOLS_UNWIND_TABLE_H

#include "base/interner.h"
#include "symbols/elf_file.h"
#include "symbols/unwind_rule.h"

struct cached_rule {
    uint64_t address;
    const struct unwind_rule *rule;
};

struct unwind_table {
    Dwarf_CFI *eh_frame;
    Dwarf *dwarf;
    Dwarf_CFI *debug_frame;
    ARRAY(struct cached_rule) cache;
    struct hash_index by_address;
    struct interner rules; /* a few hundred distinct ones serve a whole program */
};

/* Each takes NULL, and a file without that section. The file must outlive the table. */
void unwind_table_load_eh_frame(struct unwind_table *table, struct elf_file *file);
void unwind_table_load_debug_frame(struct unwind_table *table, struct elf_file *file);

/* Fills in a zeroed rule from the sections loaded so far. False if they have none. */
bool unwind_table_read(struct unwind_table *table, unsigned machine, uint64_t address,
                       struct unwind_rule *rule);

/* NULL if the address is not in the cache. */
const struct cached_rule *unwind_table_recall(const struct unwind_table *table, uint64_t address);

/* Caches a rule, or with NULL the lack of one. The copy that it gives lives until the next call. */
const struct unwind_rule *unwind_table_remember(struct unwind_table *table, uint64_t address,
                                                const struct unwind_rule *rule);

void unwind_table_free(struct unwind_table *table);

#endif
