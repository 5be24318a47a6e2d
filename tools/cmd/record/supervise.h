/* Waiting for a run to end, and passing signals on to its workload. */
#ifndef RECORD_SUPERVISE_H
#define RECORD_SUPERVISE_H

#include "cmd/record/series.h"
#include "live/recorder.h"

/*
 * Returns when the child has ended, or the attached target has, or the user insists on stopping.
 * False if the recorder failed first. Either `child` or `recorder` may be NULL.
 */
bool supervise(struct series *series, struct child *child, struct recorder *recorder);

/* After a failure: ends a workload that is still running, and says so. Takes NULL. */
void supervise_abandon(struct series *series, struct child *child);

/* Between runs: notices a request to stop. */
void supervise_check_signals(struct series *series);

#endif
