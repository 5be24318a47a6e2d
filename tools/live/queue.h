/* Rounds of records on their way from the draining thread to the encoding one. */
#ifndef LIVE_QUEUE_H
#define LIVE_QUEUE_H

#include "base/buffer.h"

#include <pthread.h>

/* A time in which side-band records may have been lost. Zeroed for none. */
struct side_band_gap {
    uint64_t from;
    uint64_t until;
};

/* What one pass over all the rings found. */
struct round {
    struct round *next;
    struct buffer side_band;   /* records */
    struct buffer samples;     /* records */
    struct buffer checkpoints; /* each a struct readings */
    struct side_band_gap gap;
    bool flush; /* the writer has held its samples for long enough */
};

struct queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct round *oldest;
    struct round *newest;
    struct round *spare;
    size_t bytes;
    bool ended;
};

void queue_init(struct queue *queue);

/* The memory in rounds that were put and not yet released. Bounding it is the producer's job. */
size_t queue_bytes(struct queue *queue);

/* For the producer: an empty round to fill and put. */
struct round *queue_new_round(struct queue *queue);
void queue_put(struct queue *queue, struct round *round);
void queue_end(struct queue *queue);

/* Waits, and gives all the rounds there are, linked from the oldest. NULL after the end. */
struct round *queue_take(struct queue *queue);
void queue_release(struct queue *queue, struct round *round);

void queue_free(struct queue *queue);

#endif
