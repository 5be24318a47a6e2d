/* Inside cli/input: tells the user of damage and repeats, in a line a run and only so many lines.
 */
#ifndef CLI_INPUT_TROUBLE_H
#define CLI_INPUT_TROUBLE_H

#include "cli/input.h"

/* A zeroed one is ready. */
struct trouble {
    uint64_t reports;
    uint64_t repeats;
    uint64_t told_resolution_ns;
    /* The current run's problems. */
    uint64_t damaged_places;
    uint64_t damaged_at;
    char first_damage[200];
    bool is_cut;
    uint64_t cut_at;
};

/* A PROBLEM item. One inside a run is kept for trouble_end_run. */
void trouble_add(struct trouble *trouble, const struct input_item *item);

/* Says nothing of a sound run. */
void trouble_end_run(struct trouble *trouble, const struct input_item *end);

void trouble_repeat(struct trouble *trouble, const struct input_item *begin, uint64_t first_number,
                    bool is_skipped);

/* Says so, once, if sample times have been rounded. */
void trouble_rounded_times(struct trouble *trouble, const struct input_item *item);

/* Counts what was held back. */
void trouble_finish(const struct trouble *trouble);

#endif
