/*
 * The samples of the chunk being filled. They are sorted into lanes, one for each event, thread and
 * CPU, since a sample is most like the one before it in its lane. A zeroed batch is empty.
 */
#ifndef WRITER_BATCH_H
#define WRITER_BATCH_H

#include "base/hash.h"
#include "codec/column_encoder.h"
#include "codec/schema.h"
#include "codec/time_model.h"

struct lane {
    uint32_t event, missing, thread, cpu;
    uint32_t known; /* the event's fields, less the missing ones */
};

struct batch_row {
    uint32_t lane;
    uint32_t site;
    uint64_t time; /* in units of the run's time resolution */
    uint64_t period;
    uint64_t address_error;
    uint64_t data_address;
    uint64_t weight;
    size_t first_count; /* in the batch's counts */
};

struct batch {
    ARRAY(struct batch_row) rows;
    ARRAY(struct lane) lanes;
    struct hash_index lane_index;
    ARRAY(uint64_t) counts;
    uint32_t sites_before; /* the segment's, when the batch began */

    /* Scratch for encoding. */
    ARRAY(uint64_t) numbers;
    ARRAY(uint64_t) per_lane;
    ARRAY(uint64_t) steps;
    ARRAY(struct lane_clock) clocks;
};

/* Fills in the row's lane and first count. False when memory is short. */
bool batch_add(struct batch *batch, const struct lane *lane, struct batch_row *row,
               const uint64_t *counts, size_t members);

/* Adds the samples to the chunk and empties the batch. `here` is their sum for each event. */
void batch_encode(struct batch *batch, const struct tally_run *run, const struct tally_sum *here,
                  struct column_encoder *encoder);

void batch_free(struct batch *batch);

/* From writer/batch_times.c: finds the best way to predict the times, and leaves it in `steps`. */
enum time_mode batch_choose_time_mode(struct batch *batch, size_t event_count);

/* Leaves the errors of the first `rows` predictions in `numbers`, and gives their count. */
size_t batch_time_errors(struct batch *batch, enum time_mode mode, size_t rows);

#endif
