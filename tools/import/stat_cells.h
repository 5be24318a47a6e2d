/* Makes sense of a line's cells, once it has been split at one separator. */
#ifndef IMPORT_STAT_CELLS_H
#define IMPORT_STAT_CELLS_H

#include "import/stat_row.h"

/* Reads parser->cells. The kind is never ROW_BANNER. */
struct stat_row stat_cells_read(struct stat_row_parser *parser, char separator);

#endif
