/*
 * Aligned text tables. Cells are made visible (see cli/text.h), so they may hold untrusted names.
 *
 *     struct table table = {.layout = "rl"};
 *     table_heading(&table, "Samples\tFunction");
 *     table_cell(&table, number_grouped(samples).text);
 *     table_cell(&table, name);
 *     table_end_row(&table);
 *     table_print(&table, output);
 */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/output.h"

struct table {
    /* A letter per column: l or r aligns it; L is l, but may be cut to fit a terminal. */
    const char *layout;
    size_t indent;
    /* The rest is private. */
    ARRAY(struct table_entry) entries;
    struct buffer texts;
    enum style style;
};

/* A whole row in bold, from titles with tabs between them. */
void table_heading(struct table *table, const char *titles);

void table_cell(struct table *table, const char *text);
void table_cellf(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);

/* For the cells that follow, to the end of the row. */
void table_style(struct table *table, enum style style);

/* A row may have fewer cells than there are columns, or none. */
void table_end_row(struct table *table);

/* A whole row of free text, which takes no part in the alignment. */
void table_line(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * Columns stand two spaces apart, one that is empty throughout takes no room, and no line ends in
 * a space. Frees the rows, leaving the table empty and usable.
 */
void table_print(struct table *table, struct output *output);

#endif
