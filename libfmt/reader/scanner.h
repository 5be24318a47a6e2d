/* Finds chunks in the input, passing over whatever is not one, in time linear in the input. */
#ifndef READER_SCANNER_H
#define READER_SCANNER_H

#include "codec/chunk_header.h"
#include "codec/failure.h"

/* Bytes that belong to no sound chunk. */
struct gap {
    uint64_t offset;
    uint64_t length;
    bool torn; /* they are the start of a chunk, as a writer that was stopped would leave them */
};

struct frame {
    struct gap gap; /* since the last sound chunk, or from the start of the last unsound one */
    uint64_t offset;
    bool at_end; /* of the input: there is no header */
    struct chunk_header header;
    const uint8_t *payload; /* good until the next frame; NULL if it is cut short or damaged */
};

enum { SCANNER_OPENING_SIZE = 16 };

struct scanner {
    tally_read_fn *read;
    void *context;
    struct buffer window;
    size_t start;    /* of the unread bytes in the window */
    uint64_t offset; /* of those bytes in the input */
    bool exhausted;
    bool found_header;
    uint64_t unsound_end;   /* the claimed end of the last frame, if that was unsound; else 0 */
    uint64_t suspect_until; /* the furthest that an unsound frame has claimed */
    unsigned diagnoses;     /* how many unsound frames were checked for a text-mode transfer */
    bool is_mangled;        /* one of them showed it */
    uint8_t opening[SCANNER_OPENING_SIZE];
    size_t opening_size;
};

/* False after filling in `failure`. */
bool scanner_next(struct scanner *scanner, struct frame *frame, struct failure *failure);
void scanner_free(struct scanner *scanner);

#endif
