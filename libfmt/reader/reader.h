/* The reader's state, shared by its files. */
#ifndef READER_READER_H
#define READER_READER_H

#include "reader/batch.h"
#include "reader/run_state.h"
#include "reader/scanner.h"

enum run_phase {
    BETWEEN_RUNS,
    RUN_UNDESCRIBED, /* chunks have been seen, but no description that can be read */
    RUN_OPEN,
    RUN_CLOSING, /* its last items are being handed out */
    RUN_CLOSED   /* RUN_END has been handed out, and the caller may still be using it */
};

/* Where the reader is in the run. */
struct run_position {
    enum run_phase phase;
    uint32_t tag;
    uint64_t next_sequence;
    uint64_t offset;
    uint64_t end;
    bool saw_end_chunk; /* of an undescribed run */
    bool damaged;
    bool after_problem; /* no chunk has been read since, so a segment's start may have been lost */
    bool in_segment;
    uint32_t segment_sequence; /* of the segment's first chunk */
    uint32_t segment_fields;   /* that were wanted when it began */
    bool samples_waiting;
    bool checkpoint_waiting;
    uint64_t chunk_offset; /* of what is waiting */
};

struct tally_reader {
    struct scanner scanner;
    struct column_decoder decoder; /* its failure is the reader's */
    enum tally_status stopped;     /* TALLY_OK until the end or a failure */
    uint32_t wanted;

    struct frame frame;
    bool has_frame;
    struct run_position position;
    struct run_state state;
    struct dictionaries held;
    struct batch_reader batch;

    struct tally_item item;
    bool has_item;
    struct failure problem;
};

/* From reader/steps.c: does a little work, which may set has_item or `stopped`. */
void reader_step(struct tally_reader *reader);

#endif
