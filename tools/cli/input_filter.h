/* Inside cli/input: takes the selected rows out of a batch of samples. */
#ifndef CLI_INPUT_FILTER_H
#define CLI_INPUT_FILTER_H

#include "base/buffer.h"
#include "cli/input.h"

typedef ARRAY(uint8_t) verdict_list;

/* A zeroed one is ready once `selection` is set. */
struct filter {
    const struct selection *selection;
    verdict_list threads; /* by ID in the segment, so that each name is compared once */
    verdict_list stacks;
    ARRAY(uint32_t) rows;
    ARRAY(const uint64_t *) counts;
    struct buffer columns;
    struct tally_samples samples;
};

void filter_begin_segment(struct filter *filter);

/*
 * Sets the item's `samples` and `rows` from its `batch`, and adds them to `matched` (per event; may
 * be NULL). False if no row is left.
 */
bool filter_batch(struct filter *filter, struct input_item *item, struct tally_sum *matched);

void filter_free(struct filter *filter);

#endif
