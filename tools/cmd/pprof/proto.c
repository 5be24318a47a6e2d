#include "cmd/pprof/proto.h"

#include "support/memory.h"

enum wire_type { WIRE_VARINT = 0, WIRE_BYTES = 2 };

#define GZIP_WINDOW_BITS (15 + 16)
#define MEMORY_LEVEL 8
#define LEVEL 3 /* higher ones take several times as long to save a few percent */

void proto_number(struct buffer *message, unsigned field, uint64_t value)
{
    if (!value)
        return;
    buffer_add_varint(message, field << 3 | WIRE_VARINT);
    buffer_add_varint(message, value);
}

void proto_bytes(struct buffer *message, unsigned field, const void *bytes, size_t size)
{
    buffer_add_varint(message, field << 3 | WIRE_BYTES);
    buffer_add_varint(message, size);
    buffer_add(message, bytes, size);
}

void proto_nest(struct buffer *message, unsigned field, struct buffer *inner)
{
    must(!inner->failed);
    proto_bytes(message, field, inner->bytes, inner->size);
    inner->size = 0;
}

void proto_stream_begin(struct proto_stream *stream, struct output *output)
{
    *stream = (struct proto_stream){.output = output};
    must(deflateInit2(&stream->gzip, LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                      Z_DEFAULT_STRATEGY) == Z_OK);
}

static void compress_message(struct proto_stream *stream, int flush)
{
    struct buffer *pending = &stream->output->pending;
    must(!stream->message.failed);
    stream->gzip.next_in = stream->message.bytes;
    stream->gzip.avail_in = (uInt)stream->message.size;
    do {
        stream->gzip.next_out = must_have(buffer_room(pending, OUTPUT_BATCH));
        stream->gzip.avail_out = OUTPUT_BATCH;
        deflate(&stream->gzip, flush); /* with room to write in, it cannot fail */
        pending->size += OUTPUT_BATCH - stream->gzip.avail_out;
        output_drain(stream->output);
    } while (!stream->gzip.avail_out);
    stream->message.size = 0;
}

void proto_stream_drain(struct proto_stream *stream)
{
    if (stream->message.size >= OUTPUT_BATCH)
        compress_message(stream, Z_NO_FLUSH);
}

void proto_stream_end(struct proto_stream *stream)
{
    compress_message(stream, Z_FINISH);
    deflateEnd(&stream->gzip);
    buffer_free(&stream->message);
}
