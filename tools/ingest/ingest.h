/*
 * Turns one run's perf records, given in time order, into named samples in a tally_writer. It
 * follows processes, threads and mappings, decides which file may name a mapping, and builds
 * stacks.
 *
 *     ingest_fields                      for each sampled event of the run's description
 *     tally_writer_begin_run, ingest_open
 *     ingest_record...                   and, for each checkpoint: ingest_fill_reading per event,
 *                                        then tally_writer_checkpoint
 *     ingest_write_notes, tally_writer_end_run, ingest_close
 *
 * It holds the writer's IDs and makes the writer forget when it is crowded, so add no entries or
 * samples of your own. A call that returns false has met the failure in tally_writer_error.
 * One thread at a time may use it.
 */
#ifndef INGEST_INGEST_H
#define INGEST_INGEST_H

#include "abi/record.h"
#include "ingest/binaries.h"
#include "tally.h"

#include <stdbool.h>

#define INGEST_NO_EVENT UINT32_MAX

struct ingest_options {
    struct tally_writer *writer;
    /*
     * Must outlive the ingest. It reads clock_origin_ns, started_ns, the `arch` fact (as uname
     * spells it), and each event's flags, fields and `granted` attr. A sample without a period
     * takes the attr's. With sample_max_stack 0, stacks count as cut at the kernel's default of 127
     * frames.
     */
    const struct tally_run *run;
    struct binaries *binaries; /* may serve one run after another */
    bool lines;                /* store source lines and inline frames */
};

struct ingest;

/* The tally_event.fields of a sampled event that leads `members` other events. */
uint32_t ingest_fields(const struct tally_attr *granted, size_t members);

struct ingest *ingest_open(const struct ingest_options *options);

/* Takes NULL. */
void ingest_close(struct ingest *ingest);

/*
 * Takes a record of any type, and passes over those that mean nothing to it. `event` is the index
 * in the run of the event that wrote it, or INGEST_NO_EVENT for a side-band event that is not in
 * the run. Group read values must come leader first, then the members in the run's order.
 *
 * While recording, a LOST record of no event acts as ingest_distrust_mappings. In a perf.data file
 * what was lost is unknown, and nearly always samples: there, a process loses its names only if it
 * has reused addresses, or is then sampled outside its mappings.
 */
bool ingest_record(struct ingest *ingest, uint32_t event, const struct abi_record *record);

/* ---- What was there before the records began: for attaching, and for the waiting child ---- */

/* Declares or renames a thread. */
void ingest_thread(struct ingest *ingest, int32_t pid, int32_t tid, const char *comm);

/* Takes a running process's threads, names and mappings from /proc. False if it is gone. */
bool ingest_read_process(struct ingest *ingest, int32_t pid);

/* ---- For the recorder ---- */

/*
 * Says that mapping and task records may be missing from this point of the order until `until`, on
 * the samples' clock. Every mapping and thread name is dropped, and learnt again from later records
 * or from /proc. Do not wait for a LOST record, which follows the samples that it puts in doubt.
 */
void ingest_distrust_mappings(struct ingest *ingest, uint64_t until);

/*
 * Call it on each MMAP or MMAP2 record as soon as it leaves the ring, ahead of
 * the ordering, so that the file is opened before it can be deleted. Other records are ignored.
 */
void ingest_preview(struct ingest *ingest, const struct abi_record *record);

/* ---- What the records have shown so far ---- */

struct ingest_tally {
    uint64_t samples;
    uint64_t sampled;
    uint64_t lost;         /* by LOST records, which blame whichever event writes next */
    uint64_t lost_samples; /* by LOST_SAMPLES records */
    uint64_t throttles;
};

const struct ingest_tally *ingest_tally(const struct ingest *ingest, uint32_t event);

struct ingest_totals {
    uint64_t lost_records; /* by LOST and LOST_SAMPLES records of no event */
    uint64_t samples;
    uint64_t chained_stacks;   /* samples with a user-space frame-pointer chain */
    uint64_t broken_stacks;    /* of those: garbage, or no caller at all */
    uint64_t unwound_stacks;   /* samples with registers and stack memory to unwind */
    uint64_t truncated_stacks; /* of those, the ones that did not reach their root */
};

const struct ingest_totals *ingest_totals(const struct ingest *ingest);

/* Whether there were enough frame-pointer stacks to judge, and many of them were broken. */
bool ingest_frame_pointers_look_broken(const struct ingest *ingest);

/*
 * Sets `tasks` and `throttles`, and their bits in `known`. The rest is the caller's, who knows
 * better than the records: losses (see ingest_tally) and CPUs (those where the counter ran).
 */
void ingest_fill_reading(const struct ingest *ingest, uint32_t event,
                         struct tally_reading *reading);

/* Notes in the run which sampled modules went without names and why, and what was distrusted. */
bool ingest_write_notes(struct ingest *ingest);

/* The same remarks, for the terminal. They live until the next call on the ingest. */
const struct tally_pair *ingest_notes(struct ingest *ingest, size_t *count);

#endif
