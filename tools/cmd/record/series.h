/* One invocation's runs: the warm-ups, then the recorded ones. */
#ifndef RECORD_SERIES_H
#define RECORD_SERIES_H

#include "cmd/record/settings.h"
#include "ingest/binaries.h"
#include "live/child.h"
#include "live/plan.h"

struct series {
    struct settings settings;
    struct plan plan;
    struct launcher launcher;
    struct destination *destination;
    struct tally_writer *writer;
    struct binaries *binaries;

    uint64_t started_at;
    int64_t done;     /* runs, the warm-ups included */
    int64_t recorded; /* runs written whole */
    bool committed;   /* the destination holds something worth keeping */
    int stop_signal;  /* the user has asked to stop; else 0 */
    bool target_ended;
    struct pairs told; /* the notes that have been printed */
    char *summary;     /* of the last recorded run */
};

/* Each gives the exit code that the run calls for, and has reported any failure. */
int series_warm_up(struct series *series);
int series_record(struct series *series);

#endif
