/* What stat shows of one run. It outlives the reader's item. */
#ifndef CMD_STAT_RUN_VIEW_H
#define CMD_STAT_RUN_VIEW_H

#include "analysis/derived.h"
#include "analysis/ledger.h"
#include "cli/input.h"

struct event_view {
    char *name;
    char *unit;
    bool is_selected;
    struct ledger ledger;     /* of the whole run */
    struct tally_sum matched; /* under a filter on samples */
    struct derived derived;
};

struct run_view {
    uint64_t number;
    char *machine;                /* "HOST (CPU MODEL)", or as much of that as is known */
    int64_t started_ns;           /* 0 if unknown */
    struct tally_outcome outcome; /* without its facts */
    uint64_t delay_ns;            /* of its wall time, before counting began */
    struct event_view *events;
    size_t event_count;
    name_list remarks; /* the run's notes, and whatever else qualifies its figures */
};

/* From a RUN_END. */
struct run_view *run_view_of(const struct input_item *end);

/* Takes NULL. */
void run_view_free(struct run_view *view);

#endif
