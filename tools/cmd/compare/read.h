/* Feeds recordings to a comparison. */
#ifndef COMPARE_READ_H
#define COMPARE_READ_H

#include "analysis/comparison.h"
#include "cli/input.h"

/* For a caller that reads the input itself. */
void read_item(struct comparison *comparison, size_t side, const struct input_item *item);

/* Of the first two sides. If not, it says which has none. */
bool both_sides_have_runs(const struct comparison *comparison);

/* These give an exit code, as input_close does. */

/* A side per file. The selection applies to each on its own. */
int read_files_as_sides(struct comparison *comparison, struct operands files,
                        const struct selection *selection);

/* A side per value of the label, in the order first seen. */
int read_groups_as_sides(struct comparison *comparison, struct operands files,
                         const struct selection *selection, const char *label);

#endif
