/* The job of the encoding thread: put rounds into time order, and write samples and checkpoints. */
#ifndef LIVE_ENCODER_H
#define LIVE_ENCODER_H

#include "ingest/ingest.h"
#include "live/detachment.h"
#include "live/layouts.h"
#include "live/queue.h"
#include "live/readings.h"

/* Fill in the first group, and zero the rest. */
struct encoder {
    const struct plan *plan;
    const struct layouts *layouts;
    struct tally_writer *writer;
    struct ingest *ingest;
    uint64_t clock_origin_ns;
    bool lower_bound; /* every count misses part of the run */

    struct detachment detachment;
    uint64_t unreadable_records;
    ARRAY(const struct tally_reading *) readings; /* of `checkpoint` */
    struct tally_checkpoint checkpoint;           /* the last one written */
};

/* Works until the queue ends. False at once if the writer fails. */
bool encoder_run(struct encoder *encoder, struct queue *queue);

/*
 * Adds what the records have shown to `readings`, and writes them. encoder->checkpoint then points
 * into them. `flags` is enum tally_checkpoint_flag.
 */
bool encoder_checkpoint(struct encoder *encoder, struct readings *readings, uint32_t flags);

void encoder_release(struct encoder *encoder);

#endif
