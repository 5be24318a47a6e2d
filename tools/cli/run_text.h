/* How commands name a run and say how it ended. The caller frees each text; all are visible. */
#ifndef CLI_RUN_TEXT_H
#define CLI_RUN_TEXT_H

#include "cli/input.h"
#include "cli/json.h"

/* The command line, or "(unknown command)". */
char *run_command_text(const struct tally_run *run);

/* "commit=abc flags=-O2", quoted as for a shell; "" if there are none. */
char *run_labels_text(const struct tally_run *run);

/* "complete", "failed (exit 2)", "failed (signal 11)", "incomplete" or "damaged". */
char *run_status_text(const struct tally_outcome *outcome);

/* The members that open a run's object, from a RUN_END: its names, labels, status and times. */
void json_run_heading(struct json *json, const struct input_item *end);

#endif
