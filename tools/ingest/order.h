/*
 * Puts records from several rings into time order. It never looks inside one, so a checkpoint or
 * anything else with a time can travel with them, told apart by its tag.
 *
 * A round is one pass over every ring. A record that one round finds can be older than records of
 * the round before, but not than those of the round before that. So at the end of a round, all
 * that is no newer than the previous round's newest record can go. Equal times keep the order in
 * which they were added. A record that comes later still is delivered late, with its true time.
 */
#ifndef INGEST_ORDER_H
#define INGEST_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct timed_record {
    uint64_t time;
    uint32_t tag; /* the caller's own */
    uint32_t size;
    const void *bytes; /* when delivered: aligned to 8 bytes, and good until the callback returns */
};

/* Must not call the order. False stops the delivery, and the call that caused it returns false. */
typedef bool order_deliver_fn(void *context, const struct timed_record *record);

struct order;

/* Rather than hold more than about `memory_limit` bytes, it delivers the older half early. */
struct order *order_open(size_t memory_limit, order_deliver_fn *deliver, void *context);

/* Drops what is still held. Takes NULL. */
void order_close(struct order *order);

/* Copies the record. */
bool order_add(struct order *order, const struct timed_record *record);

/* Call it after every round, empty ones too: an empty round releases all that is held. */
bool order_end_round(struct order *order);

/* Delivers everything. */
bool order_flush(struct order *order);

#endif
