/* Input that can be read more than once: bytes in memory, or part of a file. */
#ifndef IMPORT_SOURCE_H
#define IMPORT_SOURCE_H

#include "base/buffer.h"

struct source {
    const uint8_t *bytes; /* NULL for a file */
    int descriptor;       /* which stays its opener's to close */
    uint64_t start;       /* in the file */
    uint64_t size;
};

static inline struct source source_in_memory(const void *bytes, size_t size)
{
    return (struct source){.bytes = bytes ? bytes : (const void *)"", .size = size};
}

static inline bool source_holds(const struct source *source, uint64_t offset, uint64_t size)
{
    return offset <= source->size && size <= source->size - offset;
}

/* Reads exactly `size` bytes and returns 0, or returns an errno value. */
int source_read_at(const struct source *source, uint64_t offset, void *bytes, size_t size);

/* ---- Scratch files, which have no name and go when they are closed ---- */

/* TMPDIR, else /var/tmp, since /tmp is often held in memory. */
const char *scratch_folder(void);

/* These return 0 or an errno value. */
int scratch_open(struct source *scratch);
int scratch_append(struct source *scratch, const void *bytes, size_t size);

/* Takes a zeroed source too. */
void scratch_close(struct source *scratch);

/* ---- Reading part of a source from front to back ---- */

#define WINDOW_BYTES ((size_t)128 * 1024)

struct window {
    const struct source *source;
    uint64_t offset; /* of the next byte; move it at will */
    uint64_t end;
    int error; /* the errno value of a read that failed */
    uint8_t *held;
    uint64_t held_from;
    size_t held_size;
};

/* The source must hold the range, and outlive the window. */
struct window window_over(const struct source *source, uint64_t offset, uint64_t end);
void window_free(struct window *window);

static inline uint64_t window_left(const struct window *window)
{
    return window->offset < window->end ? window->end - window->offset : 0;
}

const uint8_t *window_refill(struct window *window, size_t size);

/*
 * The next `size` bytes, from 1 to WINDOW_BYTES, good until the next call. It does not move on.
 * NULL if there are not so many, or they cannot be read.
 */
static inline const uint8_t *window_peek(struct window *window, size_t size)
{
    uint64_t at = window->offset - window->held_from;
    if (at < window->held_size && size <= window->held_size - at)
        return window->held + at;
    return window_refill(window, size);
}

#endif
