/* The inside of `struct ingest`, for the files that handle its kinds of record. */
#ifndef INGEST_STATE_H
#define INGEST_STATE_H

#include "ingest/ingest.h"
#include "ingest/stacks.h"

#include <time.h>

struct event_state {
    struct tally_attr attr; /* all zeros if the run has none */
    uint32_t fields;
    size_t members;
    struct ingest_tally tally;
};

struct ingest {
    struct ingest_options options;
    bool live;
    bool has_wide_addresses; /* the recorded machine is a 64-bit one */
    enum unwind_arch arch;
    bool has_clock; /* the samples' clock is one that clock_gettime reads */
    clockid_t clock;
    int64_t wall_origin_ns; /* since 1970, at the run's clock_origin_ns */

    struct event_state *events;
    struct ingest_totals totals;
    struct tasks tasks;
    struct kernel kernel;
    struct stacks stacks;
    struct remarks remarks;
    uint64_t distrust_until; /* side-band records up to this time are not believed; or 0 */

    struct chain chain;
    struct increments increments; /* of the counters that no thread has to itself */
    uint64_t *counts;
};

/* In samples.c. */
bool ingest_sample(struct ingest *ingest, uint32_t event, const struct abi_record *record);

/* In side_band.c: MMAP, MMAP2, COMM, FORK, EXIT and KSYMBOL records. */
void ingest_side_band(struct ingest *ingest, const struct abi_record *record);

/* Before naming a sample, lets /proc make up for what the process has lost. */
void ingest_recover_process(struct ingest *ingest, struct process *process, uint64_t time);

#endif
