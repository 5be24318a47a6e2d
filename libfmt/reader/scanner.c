#include "reader/scanner.h"

#include "codec/format.h"
#include "reader/foreign.h"

enum {
    READ_SIZE = 64 << 10,
    MOST_DIAGNOSES = 4, /* a text-mode transfer alters nearly every chunk, so a few will tell */
    /* Enough to get past any damaged first chunk, yet endless noise is refused quickly. */
    LONGEST_LEAD_IN = 4 * MAX_PAYLOAD
};

static size_t available(const struct scanner *scanner)
{
    return scanner->window.size - scanner->start;
}

static const uint8_t *unread(const struct scanner *scanner)
{
    return scanner->window.bytes + scanner->start;
}

static void advance(struct scanner *scanner, size_t size)
{
    scanner->start += size;
    scanner->offset += size;
}

/* Reads until `wanted` bytes are available or the input ends. */
static bool fill(struct scanner *scanner, size_t wanted, struct failure *failure)
{
    struct buffer *window = &scanner->window;
    while (available(scanner) < wanted && !scanner->exhausted) {
        /* Moving no more bytes than were consumed keeps the total work linear. */
        if (scanner->start && scanner->start >= available(scanner)) {
            memmove(window->bytes, unread(scanner), available(scanner));
            window->size = available(scanner);
            scanner->start = 0;
        }
        uint8_t *room = buffer_room(window, READ_SIZE);
        if (!room)
            return fail_memory(failure);
        size_t got = 0;
        int error = scanner->read(scanner->context, room, READ_SIZE, &got);
        if (error) {
            fail_with(failure, TALLY_IO_ERROR, "cannot read: %s", strerror(error));
            failure->error.system_error = error;
            return false;
        }
        if (got > READ_SIZE)
            return fail_with(failure, TALLY_MISUSE,
                             "the read callback gave more than was asked for");
        window->size += got;
        scanner->exhausted = !got;
    }
    return true;
}

/* Where the first valid header lies wholly within the bytes, or `size` if none does. */
static size_t find_header(const uint8_t *bytes, size_t size, struct chunk_header *header)
{
    for (size_t at = 0; at + CHUNK_HEADER_SIZE <= size; at++) {
        const uint8_t *sync = memchr(bytes + at, CHUNK_SYNC[0], size - CHUNK_HEADER_SIZE + 1 - at);
        if (!sync)
            break;
        at = (size_t)(sync - bytes);
        if (chunk_header_decode(sync, header))
            return at;
    }
    return size;
}

static bool starts_like_chunk(const uint8_t *bytes, size_t size)
{
    return memcmp(bytes, CHUNK_SYNC, size < CHUNK_SYNC_SIZE ? size : CHUNK_SYNC_SIZE) == 0;
}

static bool not_a_recording(const char *reason, struct failure *failure)
{
    return fail_with(failure, TALLY_NOT_A_RECORDING, "%s", reason);
}

static bool look_at_opening(struct scanner *scanner, struct failure *failure)
{
    size_t size = available(scanner);
    if (!size)
        return not_a_recording("it is empty", failure);
    scanner->opening_size = size < SCANNER_OPENING_SIZE ? size : SCANNER_OPENING_SIZE;
    memcpy(scanner->opening, unread(scanner), scanner->opening_size);
    const char *reason = foreign_format(scanner->opening, scanner->opening_size);
    return !reason || not_a_recording(reason, failure);
}

/* Moves to the next valid header, or to the end of the input. */
static bool seek_header(struct scanner *scanner, struct frame *frame, struct failure *failure)
{
    for (;;) {
        if (!fill(scanner, CHUNK_HEADER_SIZE, failure))
            return false;
        size_t size = available(scanner);
        size_t at = find_header(unread(scanner), size, &frame->header);
        frame->at_end = at == size;
        if (!frame->at_end || scanner->exhausted) {
            advance(scanner, at);
            return true;
        }
        advance(scanner, size - CHUNK_HEADER_SIZE + 1);
        if (!scanner->found_header && scanner->offset > LONGEST_LEAD_IN)
            return true;
    }
}

static bool check_header(const struct chunk_header *header, struct failure *failure)
{
    if (header->version != TALLY_FORMAT_VERSION)
        return fail_with(
            failure, TALLY_UNSUPPORTED,
            "it is in format version %u, which needs a newer release of tally; this one "
            "reads version %u",
            header->version, TALLY_FORMAT_VERSION);
    if (header->kind & CHUNK_CRITICAL)
        return fail_with(failure, TALLY_UNSUPPORTED,
                         "it has a critical chunk of kind %u, which needs a newer release of tally",
                         header->kind);
    return header->length <= MAX_PAYLOAD ||
           fail_with(failure, TALLY_OVER_LIMIT, "past the format's limit of %d bytes in a chunk",
                     MAX_PAYLOAD);
}

static bool payload_is_sound(const struct scanner *scanner, const struct chunk_header *header)
{
    if (available(scanner) - CHUNK_HEADER_SIZE < header->length)
        return false;
    const uint8_t *payload = unread(scanner) + CHUNK_HEADER_SIZE;
    /* Without this, overlapping false headers could have the same bytes summed without end. */
    struct chunk_header inner;
    if (scanner->offset < scanner->suspect_until &&
        find_header(payload, header->length, &inner) < header->length)
        return false;
    return chunk_crc(payload, header->length) == header->payload_crc;
}

static bool diagnose(struct scanner *scanner, const struct chunk_header *header,
                     struct failure *failure)
{
    if (scanner->is_mangled || scanner->diagnoses == MOST_DIAGNOSES)
        return true;
    scanner->diagnoses++;
    if (!fill(scanner, CHUNK_HEADER_SIZE + (size_t)header->length + READ_SIZE, failure))
        return false;
    scanner->is_mangled = gained_carriage_returns(header, unread(scanner) + CHUNK_HEADER_SIZE,
                                                  available(scanner) - CHUNK_HEADER_SIZE);
    return true;
}

bool scanner_next(struct scanner *scanner, struct frame *frame, struct failure *failure)
{
    *frame = (struct frame){.gap.offset = scanner->offset};
    if (!fill(scanner, CHUNK_HEADER_SIZE, failure) ||
        (!scanner->opening_size && !look_at_opening(scanner, failure)))
        return false;
    uint8_t first[CHUNK_SYNC_SIZE] = {0};
    memcpy(first, unread(scanner),
           available(scanner) < sizeof first ? available(scanner) : sizeof first);

    /* A torn header claims bytes of whatever follows it, so the search goes on from just inside. */
    uint64_t claimed_end = scanner->unsound_end;
    advance(scanner, claimed_end ? 1 : 0);
    scanner->unsound_end = 0;
    if (!seek_header(scanner, frame, failure))
        return false;
    frame->offset = scanner->offset;
    struct gap *gap = &frame->gap;
    gap->length = frame->offset - gap->offset;
    gap->torn = claimed_end ? frame->offset < claimed_end
                            : gap->length < CHUNK_HEADER_SIZE &&
                                  starts_like_chunk(first, (size_t)gap->length);
    if (frame->at_end)
        return scanner->found_header || gap->torn ||
               not_a_recording(mangled_or_unknown(scanner->opening, scanner->opening_size),
                               failure);

    scanner->found_header = true;
    size_t size = CHUNK_HEADER_SIZE + (size_t)frame->header.length;
    if (!check_header(&frame->header, failure) || !fill(scanner, size, failure))
        return false;
    if (payload_is_sound(scanner, &frame->header)) {
        frame->payload = unread(scanner) + CHUNK_HEADER_SIZE;
        advance(scanner, size);
        return true;
    }
    scanner->unsound_end = scanner->offset + size;
    if (scanner->unsound_end > scanner->suspect_until)
        scanner->suspect_until = scanner->unsound_end;
    return diagnose(scanner, &frame->header, failure);
}

void scanner_free(struct scanner *scanner)
{
    buffer_free(&scanner->window);
}
