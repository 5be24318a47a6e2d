#include "import/perf_records.h"

#include "support/memory.h"

#include <inttypes.h>
#include <zstd.h>

enum { UNPACKED_BYTES = 256 * 1024, PROGRESS_BYTES = 1024 * 1024 };

/* One source. Its compressed records form one zstd stream, cut without regard for what it holds. */
struct walk {
    struct perf_file *file;
    perf_record_fn *visit;
    void *context;
    struct window window;
    ZSTD_DStream *stream;
    ZSTD_outBuffer unpacked; /* between compressed records, the start of one inner record */
};

struct cursor perf_record_body(const struct perf_file *file, const struct perf_record *record)
{
    return perf_file_cursor(file, record->bytes + ABI_HEADER_SIZE,
                            record->header.size - ABI_HEADER_SIZE);
}

/* These two give false, which ends the walk. */
static bool stop_at_damage(struct walk *walk, const char *what)
{
    job_harm(walk->file->job, TALLY_RUN_DAMAGED, "import.damaged",
             "the file is damaged at byte %" PRIu64 " (%s); the records before that are kept, and "
             "the %" PRIu64 " bytes from there on are not",
             walk->window.offset, what, window_left(&walk->window));
    return false;
}

static bool stop_at_cut(struct walk *walk)
{
    if (walk->window.error)
        return job_fail(walk->file->job, "cannot read it: %s", strerror(walk->window.error));
    if (!walk->file->is_cut)
        job_harm(walk->file->job, TALLY_RUN_INCOMPLETE, "import.cut",
                 "the records stop in the middle of one, at byte %" PRIu64
                 "; every whole record is kept",
                 walk->window.offset);
    return false;
}

static bool is_plausible(struct abi_header header)
{
    uint32_t type = header.type & ~(uint32_t)PERF_SIMPLEPERF_TYPE;
    return header.size >= ABI_HEADER_SIZE && header.type && type < PERF_TYPE_LIMIT;
}

static bool visit_unpacked(struct walk *walk)
{
    uint8_t *start = walk->unpacked.dst;
    struct cursor cursor = cursor_over(start, walk->unpacked.pos);
    while (cursor.left >= ABI_HEADER_SIZE) {
        struct perf_record record = {abi_header_decode(cursor.at, walk->file->big_endian)};
        if (!is_plausible(record.header))
            return stop_at_damage(walk, "what is compressed there is not a record");
        if (record.header.size > cursor.left)
            break;
        record.bytes = cursor_bytes(&cursor, record.header.size);
        if (!walk->visit(walk->context, &record))
            return false;
    }
    memmove(start, cursor.at, cursor.left);
    walk->unpacked.pos = cursor.left;
    return true;
}

static bool unpack(struct walk *walk, const struct perf_record *record)
{
    struct cursor packed = perf_record_body(walk->file, record);
    if (record->header.type == PERF_COMPRESSED2)
        packed = cursor_slice(&packed, cursor_u64(&packed)); /* padding follows */
    if (packed.failed)
        return stop_at_damage(walk, "a compressed record is shorter than it says");
    if (!walk->stream) {
        walk->stream = must_have(ZSTD_createDStream());
        walk->unpacked = (ZSTD_outBuffer){must_have(malloc(UNPACKED_BYTES)), UNPACKED_BYTES, 0};
    }
    ZSTD_inBuffer input = {packed.at, packed.left, 0};
    /* While it fills the output, the decoder may be holding more. */
    for (bool is_full = false; is_full || input.pos < input.size;) {
        size_t status = ZSTD_decompressStream(walk->stream, &walk->unpacked, &input);
        if (ZSTD_isError(status))
            return stop_at_damage(walk, "it cannot be decompressed");
        is_full = walk->unpacked.pos == walk->unpacked.size;
        if (!visit_unpacked(walk))
            return false;
    }
    return true;
}

static uint64_t payload_size(const struct perf_file *file, const struct perf_record *record)
{
    struct cursor body = perf_record_body(file, record);
    if (record->header.type == PERF_AUXTRACE)
        return cursor_u64(&body);
    return record->header.type == PERF_TRACING_DATA ? cursor_u32(&body) : 0;
}

static bool visit_next(struct walk *walk)
{
    struct window *window = &walk->window;
    const uint8_t *header = window_peek(window, ABI_HEADER_SIZE);
    if (!header)
        return stop_at_cut(walk);
    struct perf_record record = {abi_header_decode(header, walk->file->big_endian)};
    if (!is_plausible(record.header))
        return stop_at_damage(walk, "no record starts there");
    record.bytes = window_peek(window, record.header.size);
    if (!record.bytes)
        return stop_at_cut(walk);
    record.payload_size = payload_size(walk->file, &record);
    if (record.payload_size > window_left(window) - record.header.size)
        return stop_at_cut(walk);

    bool is_packed =
        record.header.type == PERF_COMPRESSED || record.header.type == PERF_COMPRESSED2;
    if (!(is_packed ? unpack(walk, &record) : walk->visit(walk->context, &record)))
        return false;
    window->offset += record.header.size + record.payload_size;
    return true;
}

bool perf_records_visit(struct perf_file *file, const char *step, perf_record_fn *visit,
                        void *context)
{
    uint64_t total = 0;
    for (size_t i = 0; i < file->source_count; i++)
        total += file->sources[i].size;

    uint64_t done = 0;
    for (size_t i = 0; i < file->source_count && file->job->result.status != IMPORT_FAILED; i++) {
        const struct source *source = &file->sources[i];
        struct walk walk = {file, visit, context};
        walk.window = i ? window_over(source, 0, source->size)
                        : window_over(source, file->data_start, file->data_end);
        uint64_t shown = 0;
        while (window_left(&walk.window) && visit_next(&walk)) {
            if (walk.window.offset - shown >= PROGRESS_BYTES) {
                shown = walk.window.offset;
                job_progress(file->job, step, done + shown, total);
            }
        }
        if (!window_left(&walk.window) && walk.unpacked.pos)
            stop_at_cut(&walk);
        window_free(&walk.window);
        ZSTD_freeDStream(walk.stream);
        free(walk.unpacked.dst);
        done += source->size;
    }
    return file->job->result.status != IMPORT_FAILED;
}
