/* The writer's state, shared by its files. */
#ifndef WRITER_WRITER_H
#define WRITER_WRITER_H

#include "codec/chunk_header.h"
#include "writer/batch.h"
#include "writer/definitions.h"

/* All that starts afresh with each run. */
struct run_writer {
    struct tally_run *run; /* NULL between runs */
    struct buffer description;
    size_t chunk_rows;
    ARRAY(struct tally_sum) before; /* per event: in earlier chunks, or skipped */
    ARRAY(struct tally_sum) here;   /* per event: in the batch */
    bool has_skipped;

    struct buffer notes; /* not yet written */
    size_t note_count;
    size_t note_bytes;

    uint64_t sequence;
    uint32_t position;
    uint64_t segment_offset;
    bool segment_is_over; /* the next sample or checkpoint begins another */

    struct entries entries;
    struct definitions defined;
    struct batch batch;
};

struct tally_writer {
    tally_write_fn *write;
    void *context;
    struct tally_writer_options options;
    struct failure failure;
    bool broken;
    uint64_t offset;
    struct column_encoder encoder;
    ARRAY(uint64_t) per_event; /* scratch */
    struct run_writer current;
};

/* These return false after filling in writer->failure. */

/* From writer/sample.c. */
bool check_more_samples(struct tally_writer *writer, uint32_t event, uint64_t more);
bool write_sample(struct tally_writer *writer, const struct tally_sample *sample);

/* From writer/chunks.c. */
bool write_segment_start(struct tally_writer *writer);

/* Writes all that is pending, and the checkpoint if there is one. */
bool write_pending(struct tally_writer *writer, const struct tally_checkpoint *checkpoint);

bool write_end(struct tally_writer *writer, const struct buffer *outcome);

#endif
