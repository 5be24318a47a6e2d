/*
 * One unit's DWARF line program, decoded. libdw merges all its sequences into one sorted list, in
 * which the rows of functions that the linker dropped (and left at address 0) fall among those of
 * live code and give wrong lines. This keeps the sequences apart. A zeroed table is empty.
 */
#ifndef SYMBOLS_LINE_TABLE_H
#define SYMBOLS_LINE_TABLE_H

#include "base/cursor.h"
#include "symbols/range_index.h"

struct line_row {
    uint32_t file; /* a position in the unit's list of files */
    uint32_t line;
};

struct line_table {
    struct range_index index; /* its values are positions in `rows` */
    ARRAY(struct line_row) rows;
};

/* `program` starts at the unit's header. Sequences that begin below `first_code` are dropped. */
void line_table_load(struct line_table *table, struct cursor program, uint64_t first_code);

/* NULL if no sequence holds the address. */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);

void line_table_free(struct line_table *table);

#endif
