#include "codec/zlib_stream.h"

#include <stdlib.h>

/* Negative for no zlib wrapper: the chunk's CRC already covers these bytes. */
enum { RAW_WINDOW_BITS = -15, MEMORY_LEVEL = 8 };

/* zlib allocates through this library, so that a test which fails allocations reaches it too. */
static voidpf allocate(voidpf context, uInt count, uInt size)
{
    (void)context;
    return calloc(count, size);
}

static void release(voidpf context, voidpf block)
{
    (void)context;
    free(block);
}

static bool deflater_restart(struct deflater *deflater)
{
    if (deflater->ready)
        return deflateReset(&deflater->stream) == Z_OK;
    deflater->stream = (z_stream){.zalloc = allocate, .zfree = release};
    deflater->ready = deflateInit2(&deflater->stream, deflater->level, Z_DEFLATED, RAW_WINDOW_BITS,
                                   MEMORY_LEVEL, deflater->strategy) == Z_OK;
    return deflater->ready;
}

void deflater_run(struct deflater *deflater, const struct buffer *in, struct buffer *out)
{
    if (in->failed || !deflater_restart(deflater)) {
        out->failed = true;
        return;
    }
    z_stream *stream = &deflater->stream;
    stream->next_in = in->bytes;
    stream->avail_in = (uInt)in->size;
    /* deflateBound promises nothing for the smallest inputs in some versions of zlib. */
    stream->avail_out = (uInt)deflateBound(stream, in->size) + 16;
    stream->next_out = buffer_room(out, stream->avail_out);
    if (stream->next_out && deflate(stream, Z_FINISH) == Z_STREAM_END)
        out->size += stream->total_out;
    else
        out->failed = true;
}

void deflater_free(struct deflater *deflater)
{
    if (deflater->ready)
        deflateEnd(&deflater->stream);
    deflater->ready = false;
}

static bool inflater_restart(struct inflater *inflater)
{
    if (inflater->ready)
        return inflateReset(&inflater->stream) == Z_OK;
    inflater->stream = (z_stream){.zalloc = allocate, .zfree = release};
    inflater->ready = inflateInit2(&inflater->stream, RAW_WINDOW_BITS) == Z_OK;
    return inflater->ready;
}

enum tally_status inflater_run(struct inflater *inflater, const uint8_t *in, size_t in_size,
                               uint8_t *out, size_t out_size)
{
    if (!inflater_restart(inflater))
        return TALLY_NO_MEMORY;
    z_stream *stream = &inflater->stream;
    stream->next_in = in;
    stream->avail_in = (uInt)in_size;
    stream->next_out = out;
    stream->avail_out = (uInt)out_size;
    int result = inflate(stream, Z_FINISH);
    if (result == Z_MEM_ERROR)
        return TALLY_NO_MEMORY;
    bool exact = result == Z_STREAM_END && !stream->avail_in && !stream->avail_out;
    return exact ? TALLY_OK : TALLY_DAMAGED;
}

void inflater_free(struct inflater *inflater)
{
    if (inflater->ready)
        inflateEnd(&inflater->stream);
    inflater->ready = false;
}
