/* Feeds recordings to a comparison. Each gives an exit code, as input_close does. */
#ifndef COMPARE_READ_H
#define COMPARE_READ_H

#include "analysis/comparison.h"
#include "cli/selection.h"

/* A side per file. The selection applies to each on its own. */
int read_files_as_sides(struct comparison *comparison, struct operands files,
                        const struct selection *selection);

/* A side per value of the label, in the order first seen. */
int read_groups_as_sides(struct comparison *comparison, struct operands files,
                         const struct selection *selection, const char *label);

#endif
