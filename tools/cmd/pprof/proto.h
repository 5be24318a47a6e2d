/* Writing protocol buffers: fields into a buffer, and one outermost message through gzip. */
#ifndef CMD_PPROF_PROTO_H
#define CMD_PPROF_PROTO_H

#include "cli/output.h"

#include <zlib.h>

/* A 0 is left out, since that is what an absent field means. */
void proto_number(struct buffer *message, unsigned field, uint64_t value);

void proto_bytes(struct buffer *message, unsigned field, const void *bytes, size_t size);

/* Adds a nested message or a packed list of numbers, and empties it for its next use. */
void proto_nest(struct buffer *message, unsigned field, struct buffer *inner);

/* It must not move once it has begun. */
struct proto_stream {
    struct buffer message; /* add fields here, then call proto_stream_drain */
    struct output *output;
    z_stream gzip;
};

void proto_stream_begin(struct proto_stream *stream, struct output *output);
void proto_stream_drain(struct proto_stream *stream);
void proto_stream_end(struct proto_stream *stream);

#endif
