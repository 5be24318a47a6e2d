/* The functions of one build, by address. A zeroed table is empty. */
#ifndef SYMBOLS_SYMBOL_TABLE_H
#define SYMBOLS_SYMBOL_TABLE_H

#include "base/arena.h"
#include "symbols/elf_file.h"
#include "symbols/range_index.h"

struct symbol_table {
    struct range_index index; /* its values are positions in `names` */
    ARRAY(const char *) names;
    size_t first_stub; /* the names from here on are those of PLT stubs */
    struct arena text;
};

/* Either file may be NULL. Both must outlive the table. */
void symbol_table_load(struct symbol_table *table, const struct elf_file *binary,
                       const struct elf_file *debug);

/* Leaves the table empty. */
void symbol_table_free(struct symbol_table *table);

#endif
