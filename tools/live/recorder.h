/*
 * Records one run. It prints nothing; the caller starts the workload and decides when to stop.
 *
 *     recorder_open, recorder_begin     then release the child, and wait for the end
 *     recorder_stop, recorder_finish    then look at recorder_summary
 *     recorder_close                    at any point
 */
#ifndef LIVE_RECORDER_H
#define LIVE_RECORDER_H

#include "ingest/binaries.h"
#include "live/description.h"

struct recorder_setup {
    const struct plan *plan;
    struct run_subject subject;
    struct tally_writer *writer; /* the recorder's own until recorder_finish returns */
    struct binaries *binaries;
    pid_t child; /* forked and not yet released; 0 without a command */
};

struct recorder;

/*
 * Opens counters and rings, and writes nothing. What `setup` points to must outlive the recorder.
 * NULL on failure; then *error is one line for the user, which the caller frees.
 */
struct recorder *recorder_open(const struct recorder_setup *setup, char **error);

/* Writes the description and starts measuring. On false, *error is NULL if the writer failed. */
bool recorder_begin(struct recorder *recorder, char **error);

/* Becomes readable if the writer fails. */
int recorder_failure_fd(const struct recorder *recorder);

/* Stops the counters. Gives how long they have been measuring, the delay included. */
uint64_t recorder_stop(struct recorder *recorder);

/* How a run ended, as far as the caller knows. */
struct run_ending {
    struct tally_outcome outcome;
    bool rusage_is_partial; /* some descendants are missing from it */
    struct pairs notes;
};

/* Writes all that is left and ends the run. False if the writer has failed, now or before. */
bool recorder_finish(struct recorder *recorder, const struct run_ending *ending);

/* What was written, for the ledger. It lives as long as the recorder and the ending. */
struct recorded_run {
    const struct tally_run *run;
    struct tally_summary summary; /* its outcome, its checkpoint, and the notes not in the plan */
};

struct recorded_run recorder_summary(const struct recorder *recorder);

/* Takes NULL. */
void recorder_close(struct recorder *recorder);

#endif
