/* Reading one event's samples into a profile. */
#ifndef CMD_FOLDED_GATHER_H
#define CMD_FOLDED_GATHER_H

#include "analysis/profile_gaps.h"
#include "cli/input.h"

/* Zero it, then set the first three. Inputs that share one are read for the same event. */
struct gathering {
    bool with_gaps;
    /* If not NULL, called at the end of each run that went into the profile. */
    void (*after_run)(void *context, const struct input_item *item, uint32_t event);
    void *context;

    const char *event;     /* the first that has samples, in the profile's name pool; else NULL */
    const char *other;     /* one that was passed over; else NULL */
    uint64_t runs_without; /* that lack `event` */
    struct gap_doubts doubts;
};

/* Reads all of the input. Returns how many runs went into the profile. */
uint64_t gather(struct gathering *gathering, struct input *input, struct profile *profile);

/* Says what was passed over, and why weights with gaps are not the exact total. */
void gathering_report(const struct gathering *gathering);

#endif
