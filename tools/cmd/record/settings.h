/* The command line of `tally record`, checked and turned into a request. */
#ifndef RECORD_SETTINGS_H
#define RECORD_SETTINGS_H

#include "cli/destination.h"
#include "live/request.h"

struct settings {
    struct request request;
    struct destination_options destination;
    struct operands command; /* empty when attaching without one */
    label_list labels;
    int64_t runs;
    int64_t warmups;
    bool quiet;

    /* As they were typed. */
    text_list sampled;
    text_list counted;
    struct pid_list pids;
    struct pid_list tids;
    bool all_cpus;
};

/* Ends the command if the arguments cannot be used. */
void settings_read(struct settings *settings, int argc, char **argv);

void settings_free(struct settings *settings);

#endif
