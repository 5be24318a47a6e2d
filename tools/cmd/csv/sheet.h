/* What the five tables share: the input, the writer, and the cells that start and end every row. */
#ifndef CMD_CSV_SHEET_H
#define CMD_CSV_SHEET_H

#include "analysis/amount.h"
#include "analysis/names.h"
#include "cli/csv.h"
#include "cli/input.h"

struct sheet {
    struct input *input;
    struct csv *csv;
    struct names names;
    bool with_labels;
    bool with_stacks;
    bool is_filtered; /* by a filter on samples */

    /* What sheet_survey found in the runs that will be selected. */
    struct interner label_keys;
    struct interner members; /* the names of events that are read with another's samples */
    uint32_t fields;         /* enum tally_field, of any selected event */
    bool has_denied_kernel;  /* likewise */

    bool has_sampled_event; /* among those selected so far */
    struct arena run_arena; /* emptied as each run begins */
    struct csv_cells run_cells;
    struct csv_cells label_cells;
};

/* Each of these writes a whole table, unless the input fails. */
void write_samples_table(struct sheet *sheet);
void write_totals_table(struct sheet *sheet);
void write_functions_table(struct sheet *sheet);
void write_intervals_table(struct sheet *sheet);
void write_runs_table(struct sheet *sheet);

/* Adds `run`, `run_id` and then these columns. The list ends with NULL. */
void sheet_fixed_columns(struct sheet *sheet, const char *const *names);

/* Looks ahead for what decides the later columns, unless --columns wants none of them. */
void sheet_survey(struct sheet *sheet);

/* Adds the labels' columns and writes the header. False if the input has failed. */
bool sheet_begin(struct sheet *sheet);

/* input_next, keeping the run's cells up to date. */
const struct input_item *sheet_next(struct sheet *sheet);

static inline void sheet_begin_row(struct sheet *sheet)
{
    csv_repeat(sheet->csv, sheet->run_cells);
}

static inline void sheet_end_row(struct sheet *sheet)
{
    csv_repeat(sheet->csv, sheet->label_cells);
    csv_end_row(sheet->csv);
}

/* A count, times the scale of its event; give 1 for a plain number. */
void sheet_amount(struct sheet *sheet, struct amount amount, double scale);

void sheet_free(struct sheet *sheet);

#endif
