#include "live/queue.h"

#include "support/memory.h"

#include <stdlib.h>

static size_t bytes_of(const struct round *round)
{
    return sizeof *round + round->side_band.capacity + round->samples.capacity +
           round->checkpoints.capacity;
}

static void free_rounds(struct round *round)
{
    for (struct round *next; round; round = next) {
        next = round->next;
        buffer_free(&round->side_band);
        buffer_free(&round->samples);
        buffer_free(&round->checkpoints);
        free(round);
    }
}

void queue_init(struct queue *queue)
{
    *queue = (struct queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

size_t queue_bytes(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t bytes = queue->bytes;
    pthread_mutex_unlock(&queue->lock);
    return bytes;
}

struct round *queue_new_round(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    struct round *round = queue->spare;
    queue->spare = NULL;
    pthread_mutex_unlock(&queue->lock);
    if (!round)
        return must_alloc(1, sizeof *round);
    round->side_band.size = round->samples.size = round->checkpoints.size = 0;
    round->flush = false;
    return round;
}

void queue_put(struct queue *queue, struct round *round)
{
    pthread_mutex_lock(&queue->lock);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = round;
    queue->newest = round;
    queue->bytes += bytes_of(round);
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->changed);
}

void queue_end(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->ended = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->changed);
}

struct round *queue_take(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->oldest && !queue->ended)
        pthread_cond_wait(&queue->changed, &queue->lock);
    struct round *rounds = queue->oldest;
    queue->oldest = NULL;
    pthread_mutex_unlock(&queue->lock);
    return rounds;
}

/* Keeping the last round's memory spares the producer a page fault for each page that it copies. */
void queue_release(struct queue *queue, struct round *round)
{
    round->next = NULL;
    pthread_mutex_lock(&queue->lock);
    queue->bytes -= bytes_of(round);
    struct round *unwanted = queue->spare;
    queue->spare = round;
    pthread_mutex_unlock(&queue->lock);
    free_rounds(unwanted);
}

void queue_free(struct queue *queue)
{
    free_rounds(queue->oldest);
    free_rounds(queue->spare);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}
