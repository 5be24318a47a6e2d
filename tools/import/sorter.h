/* Sorts any number of records by time in bounded memory, through scratch files. */
#ifndef IMPORT_SORTER_H
#define IMPORT_SORTER_H

#include "import/job.h"
#include "ingest/order.h"

struct sorter;

/* `deliver` fails the job before it gives false. Records are at most 64 KiB. */
struct sorter *sorter_open(struct job *job, size_t memory_limit, order_deliver_fn *deliver,
                           void *context);

/* Takes NULL. */
void sorter_close(struct sorter *sorter);

/* These give false once the job has failed. Equal times keep the order in which they were added. */
bool sorter_add(struct sorter *sorter, const struct timed_record *record);
bool sorter_finish(struct sorter *sorter);

#endif
