/* A run's description, from the plan and the machine. */
#ifndef LIVE_DESCRIPTION_H
#define LIVE_DESCRIPTION_H

#include "live/plan.h"

/* What the plan does not know about a run. */
struct run_subject {
    uint8_t id[TALLY_RUN_ID_SIZE];
    const char *program; /* the command's file; NULL without a command */
    const char *const *command;
    size_t command_count;
    const struct tally_pair *labels;
    size_t label_count;
};

/* The run starts now. Release it with tally_run_free. NULL if it is past a limit of the format. */
struct tally_run *describe_new_run(const struct plan *plan, const struct run_subject *subject);

#endif
