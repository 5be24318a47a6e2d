/* A run's checkpoints, thinned evenly so that a run of any length fits a small chart. */
#ifndef CMD_HTML_TIMELINE_H
#define CMD_HTML_TIMELINE_H

#include "cli/json.h"

/* Zero it, then set `event_count`. */
struct timeline {
    size_t event_count;
    uint64_t seen;
    unsigned halvings;
    ARRAY(int64_t) times;
    ARRAY(struct tally_reading) readings; /* event_count of them for each time */
};

void timeline_add(struct timeline *timeline, const struct tally_checkpoint *checkpoint);

/* Writes the members that describe one event between each time and the one before. */
void timeline_write_event(struct json *json, const struct timeline *timeline,
                          const struct tally_run *run, size_t event);

void timeline_free(struct timeline *timeline);

#endif
