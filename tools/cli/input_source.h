/* Inside cli/input: one file or pipe, which can be read again if that is asked for in time. */
#ifndef CLI_INPUT_SOURCE_H
#define CLI_INPUT_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct source {
    const char *path; /* NULL for standard input */
    const char *name;
    int descriptor;
    bool is_kept;  /* the descriptor stays open for the next pass */
    bool was_read; /* to its end, so `size` is settled: what is appended later is not seen */
    int64_t start; /* where a kept descriptor's bytes begin */
    uint64_t size; /* 0 if unknown */
    uint64_t position;
};

/* These return false after a message. */

/* Checks, without opening it, that the path is something to read. "-" is standard input. */
bool source_init(struct source *source, const char *path);

/* Begins a pass. If it is not the last, a pipe is first copied to a temporary file. */
bool source_begin(struct source *source, bool is_last_pass);

/* A tally_read_fn, whose context is the source. */
int source_read(void *context, void *bytes, size_t size, size_t *got);

void source_end(struct source *source);
void source_free(struct source *source);

#endif
