/* What a reader of a finished run has to be told, beyond its numbers. */
#ifndef LIVE_RUN_NOTES_H
#define LIVE_RUN_NOTES_H

#include "live/encoder.h"
#include "live/recorder.h"

struct run_evidence {
    const struct recorder_setup *setup;
    const struct run_ending *ending;
    const struct encoder *encoder;
    const struct readings *last;
    size_t unsure_threads;
};

/* Returns whether the counters turn out to have missed part of the run. */
bool run_notes_add(const struct run_evidence *evidence, struct pairs *notes);

#endif
