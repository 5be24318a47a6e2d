/*
 * What is known of the run being read: its sums, notes, last checkpoint and outcome. A chunk is
 * first staged, and counts only once all of it has proved sound. A zeroed struct is empty.
 */
#ifndef READER_RUN_STATE_H
#define READER_RUN_STATE_H

#include "base/arena.h"
#include "codec/column_decoder.h"

/* Per event, with the array of pointers that callers are given. */
struct sums {
    struct tally_sum *of;
    const struct tally_sum **pointers;
};

struct checkpoint_store {
    struct tally_checkpoint checkpoint;
    struct tally_reading *readings;
};

struct staged_chunk {
    size_t rows;
    bool has_checkpoint;
    bool has_sums;
    bool is_end;
    struct tally_outcome outcome;
};

struct run_state {
    struct arena arena;
    struct tally_run run;
    struct cursor description; /* as stored, to compare with later segments' */
    struct tally_summary summary;
    struct tally_outcome outcome;
    struct sums recorded, readable, before, here;
    struct checkpoint_store checkpoints[2]; /* the last sound one, and the one being staged */
    ARRAY(struct tally_pair) notes;
    size_t note_bytes;
    struct staged_chunk staged;
    number_array numbers; /* scratch */
};

/* These return false after filling in the decoder's failure. */

/* From a description, or from NULL if the run has none that can be read. */
bool run_state_begin(struct run_state *state, const struct cursor *description,
                     struct column_decoder *decoder);

/* Reads everything in a data or end chunk but its dictionaries and its samples. */
bool run_state_stage(struct run_state *state, bool is_end, struct column_decoder *decoder);

void run_state_commit(struct run_state *state);

/* Leaves the state empty. */
void run_state_free(struct run_state *state);

/* From reader/checkpoint.c. */
bool checkpoint_read(struct checkpoint_store *store, size_t event_count, number_array *scratch,
                     struct column_decoder *decoder);

#endif
