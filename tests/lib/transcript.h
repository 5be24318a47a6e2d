/*
 * A recording as lines of text, with every ID replaced by what it stands for, so that what was
 * written can be compared with what is read.
 */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "base/buffer.h"
#include "tally.h"

void transcribe_run(struct buffer *text, const struct tally_run *run);
void transcribe_frame(struct buffer *text, const struct tally_location *location,
                      const struct tally_module *module);
void transcribe_thread(struct buffer *text, const struct tally_thread *thread);

/* `number` counts the event's samples from 0. `thread` and `stack` are already text. */
void transcribe_sample(struct buffer *text, const struct tally_run *run, uint64_t number,
                       const struct tally_sample *sample, const char *thread, const char *stack);
void transcribe_checkpoint(struct buffer *text, const struct tally_run *run,
                           const struct tally_checkpoint *checkpoint);
void transcribe_end(struct buffer *text, const struct tally_outcome *outcome,
                    const struct tally_pair *notes, size_t note_count);

struct reading_result {
    struct buffer text;
    enum tally_status status; /* TALLY_END if all went well */
    char message[256];        /* of the failure, or else of the first problem */
    unsigned runs, segments, problems;
    unsigned complete_runs; /* or failed: neither incomplete nor damaged */
    unsigned incomplete_runs;
    uint64_t samples;
};

/* Reads all fields. The input is given to the reader `step` bytes at a time, or all at once for 0.
 */
struct reading_result read_recording(const uint8_t *bytes, size_t size, size_t step);

/* A tally_write_fn whose context is a struct buffer. */
int write_to_buffer(void *buffer, const void *bytes, size_t size);

#endif
