/* The cells of the samples table that come from a segment's dictionaries, each formatted once. */
#ifndef CMD_CSV_SAMPLE_CELLS_H
#define CMD_CSV_SAMPLE_CELLS_H

#include "cmd/csv/sheet.h"

/* Zero it, then set `sheet`. The arrays go by the current segment's IDs. */
struct sample_cells {
    struct sheet *sheet;
    struct arena arena;
    ARRAY(struct csv_cells) threads;   /* pid, tid, comm */
    ARRAY(struct csv_cells) modules;   /* module */
    ARRAY(struct csv_cells) functions; /* function */
    ARRAY(struct csv_cells) locations; /* module, offset, function, file, line */
    ARRAY(struct csv_cells) frames;    /* by location: not cells, but frames of a folded stack */
    ARRAY(uint32_t) path;
    struct buffer text;
};

/* Call this for each batch, since the dictionaries grow. */
void sample_cells_prepare(struct sample_cells *cells, const struct tally_reader *reader);

/* pid, tid and comm. */
void sample_cells_thread(struct sample_cells *cells, const struct tally_reader *reader,
                         uint32_t thread);

/* The innermost frame's module, offset, function, file and line. */
void sample_cells_leaf(struct sample_cells *cells, const struct tally_reader *reader,
                       uint32_t stack);

void sample_cells_stack(struct sample_cells *cells, const struct tally_reader *reader,
                        uint32_t stack);

/* Frees all that it holds, which makes it ready for another segment. */
void sample_cells_forget(struct sample_cells *cells);

#endif
