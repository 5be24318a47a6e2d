/* Inside cli/input: which runs and events a selection takes, and why it took none. */
#ifndef CLI_INPUT_CHOICE_H
#define CLI_INPUT_CHOICE_H

#include "base/interner.h"
#include "cli/selection.h"

/* A zeroed one is ready once `selection` is set. */
struct choice {
    const struct selection *selection;
    uint64_t labelled_in_all; /* runs that pass --where, from a pass before; for --run -1 */
    /* The rest is of the current pass. */
    uint64_t runs;
    uint64_t labelled;
    uint64_t numbered;           /* pass --run as well */
    uint64_t chosen;             /* and have an event that -e names */
    ARRAY(bool) event_selected;  /* in the current run */
    ARRAY(bool) name_found;      /* per -e name */
    struct interner labels_seen; /* a few KEY=VALUE, for the message */
    struct interner events_seen;
};

/* Whether runs have to be counted before any can be chosen. */
bool choice_counts_back(const struct selection *selection);

void choice_begin_pass(struct choice *choice);

/* Call it for every run, in order. If it is taken, `event_selected` is set. */
bool choice_takes(struct choice *choice, const struct tally_run *run);

/* After the last pass: says what was asked for and is not there. */
void choice_report(const struct choice *choice);

void choice_free(struct choice *choice);

#endif
