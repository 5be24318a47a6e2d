/*
 * Writing CSV as spec/tables.md describes it. Name every column, begin, then give each row's cells
 * in that order; the writer sees to --columns, the dialect, --split and the row warning.
 *
 *     struct csv *csv = csv_open(&options);
 *     csv_column(csv, "function");
 *     csv_column(csv, "samples");
 *     csv_begin(csv);
 *     csv_text(csv, name), csv_unsigned(csv, count), csv_end_row(csv);
 *     csv_close(csv);
 */
#ifndef CLI_CSV_H
#define CLI_CSV_H

#include "base/arena.h"
#include "cli/options.h"

/* In the order of csv_dialect_names. */
enum csv_dialect { CSV_PLAIN, CSV_EXCEL, CSV_EXCEL_EU, CSV_TSV };

/* "csv", "excel", "excel-eu", "tsv", NULL: the values of --dialect. */
extern const char *const csv_dialect_names[];

/* Zeroed options write plain CSV, all of it, to standard output. */
struct csv_options {
    const char *path; /* -o; NULL or "-" for standard output */
    enum csv_dialect dialect;
    bool no_formula_guard;
    const char *columns;    /* names with commas between them; NULL for all */
    uint64_t split;         /* rows in each of PATH-001.csv, PATH-002.csv...; 0 for one file */
    struct operands inputs; /* which the output must not overwrite */
};

/* --dialect and --no-formula-guard; then --columns and --split. Both fill a struct csv_options. */
extern const struct option_spec CSV_DIALECT_OPTIONS[];
extern const struct option_spec CSV_LAYOUT_OPTIONS[];

struct csv;

/* Creates no file yet. */
struct csv *csv_open(const struct csv_options *options);

/* Whether a column of this name would be written. */
bool csv_wants(const struct csv *csv, const char *name);

/* Adds a column, and says whether it will be written. The name may be untrusted bytes. */
bool csv_column(struct csv *csv, const char *name);

/* Whether --columns is given and names none but the columns so far. */
bool csv_has_enough_columns(const struct csv *csv);

/* Writes the header. Exits with a message if --columns names no column or the file is refused. */
void csv_begin(struct csv *csv);

void csv_empty(struct csv *csv);                  /* unknown */
void csv_text(struct csv *csv, const char *text); /* escaped, guarded and quoted */
void csv_unsigned(struct csv *csv, uint64_t value);
void csv_signed(struct csv *csv, int64_t value);
void csv_address(struct csv *csv, uint64_t value);
void csv_decimal(struct csv *csv, double value, int places); /* empty unless finite */
void csv_number(struct csv *csv, const char *text); /* already written out, as in -1.5; or "" */
void csv_end_row(struct csv *csv);

/* Neighbouring cells, formatted once for many rows. */
struct csv_cells {
    const char *bytes; /* never NULL */
    size_t size;
};

/* The cells given between these two calls go to the arena instead of the row. They may nest. */
void csv_begin_cells(struct csv *csv);
struct csv_cells csv_end_cells(struct csv *csv, struct arena *arena);

void csv_repeat(struct csv *csv, struct csv_cells cells);

/* Finishes the table and frees the writer. As in cli/output.h, a failed write ends the command. */
void csv_close(struct csv *csv);

/* Frees the writer, and leaves an unfinished file as it was. */
void csv_discard(struct csv *csv);

#endif
