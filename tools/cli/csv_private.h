/* The state that csv.c (the table and its files) and csv_cell.c (the cells) share. */
#ifndef CLI_CSV_PRIVATE_H
#define CLI_CSV_PRIVATE_H

#include "cli/csv.h"
#include "cli/output.h"

struct csv_dialect_rules {
    const char *file_start;
    const char *line_end;
    char separator;
    char decimal_point;
};

struct csv {
    struct csv_options options;
    struct csv_dialect_rules rules;

    ARRAY(char *) names;   /* of all columns */
    ARRAY(char *) wanted;  /* by --columns; empty without it */
    ARRAY(size_t) chosen;  /* for each of those, its index in `names` */
    ARRAY(size_t) offsets; /* of each cell in `row` */

    /*
     * Each cell is added to `cells` with `cell_end` after it. That is the output itself and the
     * separator. Under --split or --columns it is `row`, which moves to the output at its end; and
     * under --columns the cells end in NULs, so that they can be told apart there.
     */
    struct buffer *cells;
    char cell_end;
    struct buffer row;
    struct buffer text;      /* of one cell, before it is quoted */
    ARRAY(size_t) kept_from; /* places in `cells`: one for each open csv_begin_cells */

    struct buffer header;
    struct output *output;
    char *part_path;
    uint64_t parts;
    uint64_t rows; /* in this part */
    uint64_t most_rows;
};

#endif
