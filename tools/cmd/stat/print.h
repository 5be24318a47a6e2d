/* stat's three forms of output. */
#ifndef CMD_STAT_PRINT_H
#define CMD_STAT_PRINT_H

#include "cli/json.h"
#include "cmd/stat/grouping.h"
#include "support/number.h"

void print_text(struct output *output, struct grouping *grouping);

void print_separated(struct output *output, struct grouping *grouping, const char *separator);

/* Call the first for each run before it joins the grouping, and then the second. */
void print_run_json(struct json *json, const struct input_item *end, const struct run_view *view,
                    const struct grouping *grouping);
void print_groups_json(struct json *json, struct grouping *grouping);

/* ---- The parts of print_text ---- */

void print_run_figures(struct output *output, const struct run_view *view, const char *filter);
void print_group_figures(struct output *output, const struct group *group, const char *filter);

/* "1.52 insn per cycle", "2.31% of all branches", or "". */
struct number_text derived_text(struct derived derived);

/* "runs 1-10, 14", cut short if it is long. The caller frees it. */
char *run_numbers_text(const uint64_t *runs, size_t count);

#endif
