/* What `tally record` says on standard error. -q silences all but the failures. */
#ifndef RECORD_TELL_H
#define RECORD_TELL_H

#include "cmd/record/series.h"
#include "live/recorder.h"

void tell_cannot_run(const struct series *series, int error);

/* Prints each note once, however many runs repeat it. */
void tell_notes(struct series *series, const struct tally_pair *notes, size_t count);

/* Gives whether there is progress to show, and so a reason to call again soon. */
bool tell_progress(const struct series *series, uint64_t this_run_ns);

/* Prints the run's notes, and keeps its summary for the closing line. */
void tell_of_run(struct series *series, const struct recorded_run *recorded);

/* Why a series stopped before its last run. */
void tell_early_end(const struct series *series, int exit_code);

void tell_closing_line(const struct series *series, const char *name, uint64_t bytes);

#endif
