/* Two sets of runs side by side: their comparisons, and a call tree that holds both. */
#ifndef CMD_HTML_CONTRAST_H
#define CMD_HTML_CONTRAST_H

#include "analysis/call_tree.h"
#include "analysis/comparison.h"
#include "cli/input.h"

struct contrasted_event {
    const char *name;
    const char *unit;
    double scale;
    uint32_t index;         /* in the run in hand; UINT32_MAX if that does not sample it */
    struct profile profile; /* of that run, which joins the tree only if it turns out complete */
    struct call_tree tree;
    uint64_t runs[SIDE_COUNT];
};

struct contrast {
    struct comparison totals, functions;
    struct names *names;
    ARRAY(struct contrasted_event) events;
};

/* `files` are the baseline and the candidate. `names` must outlive the contrast. */
void contrast_init(struct contrast *contrast, struct names *names, struct operands files,
                   bool events_only);

/* Takes every item of a file in turn: 0 is the baseline. Batches need profile_fields(0). */
void contrast_add(struct contrast *contrast, size_t file, const struct input_item *item);

/* After the last item. False, after a message, if there is nothing to compare. */
bool contrast_judge(struct contrast *contrast);

void contrast_free(struct contrast *contrast);

#endif
