/* Profiles as folded lines, merged by their text and sorted. */
#ifndef CMD_FOLDED_LINES_H
#define CMD_FOLDED_LINES_H

#include "analysis/profile.h"
#include "cli/output.h"

#define MAX_WEIGHTS 2

struct line_style {
    bool by_samples; /* else by period */
    bool annotate;
};

/* Writes each stack with a weight from each of the profiles, of which there are 1 or 2. */
void lines_write(struct output *output, const struct profile *profiles, size_t count,
                 struct line_style style);

#endif
