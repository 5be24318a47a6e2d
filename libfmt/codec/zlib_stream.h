/* Raw deflate streams. Each is set up on first use, so a zeroed one is ready. */
#ifndef CODEC_ZLIB_STREAM_H
#define CODEC_ZLIB_STREAM_H

#include "base/buffer.h"
#include "tally.h"

#define ZLIB_CONST
#include <zlib.h>

struct deflater {
    z_stream stream;
    bool ready;
    int level; /* set these two before first use */
    int strategy;
};

struct inflater {
    z_stream stream;
    bool ready;
};

/* Appends one whole stream to `out`, or sets out->failed. */
void deflater_run(struct deflater *deflater, const struct buffer *in, struct buffer *out);
void deflater_free(struct deflater *deflater);

/* TALLY_DAMAGED unless `in` is exactly one stream of exactly `out_size` bytes. */
enum tally_status inflater_run(struct inflater *inflater, const uint8_t *in, size_t in_size,
                               uint8_t *out, size_t out_size);
void inflater_free(struct inflater *inflater);

#endif
