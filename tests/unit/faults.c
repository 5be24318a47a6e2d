/* Each write, read and allocation in the library is made to fail in turn. */
#include "base/cursor.h"
#include "lib/random_run.h"
#include "lib/salvage_check.h"
#include "lib/tap.h"
#include "lib/transcript.h"
#include "support/memory.h"

#include <errno.h>

/* The link line sends the library's allocations here. The names are the linker's. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

static bool inside_library;
static long allocations_left = -1; /* the one that finds this at 0 fails, and no other */

static bool allocation_fails(void)
{
    return (inside_library || inside_writer) && allocations_left-- == 0;
}

void *__wrap_malloc(size_t size)
{
    return allocation_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return allocation_fails() ? NULL : __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

struct device {
    struct buffer file;
    struct cursor unread;
    long calls_left; /* the call that finds this at 0 fails */
};

static int write_or_fail(void *context, const void *bytes, size_t size)
{
    struct device *device = context;
    bool fails = device->calls_left-- == 0;
    buffer_add(&device->file, bytes, fails ? size / 2 : size);
    return fails ? ENOSPC : 0;
}

static int read_or_fail(void *context, void *bytes, size_t size, size_t *got)
{
    struct device *device = context;
    (void)size;
    *got = device->unread.left < 200 ? device->unread.left : 200;
    memcpy(bytes, cursor_bytes(&device->unread, *got), *got);
    return device->calls_left-- == 0 ? EIO : 0;
}

/* Gives the first failure, or TALLY_MISUSE if the writer went on after it. */
static enum tally_status write_all(struct device *device, uint64_t seed, struct buffer *expected)
{
    must_have(buffer_room(&device->file, 1 << 20));
    struct tally_writer_options options = {sizeof options, .chunk_rows = 280,
                                           .segment_bytes = 3000};
    struct tally_writer *writer;
    inside_library = true;
    enum tally_status status = tally_writer_open(&writer, write_or_fail, device, &options);
    inside_library = false;
    if (status)
        return status;
    status = write_random_run(writer, seed, 400, expected);
    const struct tally_error *error = tally_writer_error(writer);
    if (status && (tally_writer_flush(writer) != status || error->status != status ||
                   (status == TALLY_IO_ERROR && error->system_error != ENOSPC)))
        status = TALLY_MISUSE;
    tally_writer_close(writer);
    return status;
}

static void test_writer(uint64_t seed, enum tally_status failure, const char *what)
{
    struct device device = {.calls_left = -1};
    struct buffer whole = {0};
    must(write_all(&device, seed, &whole) == TALLY_OK);
    struct original original = original_index(buffer_text(&whole));

    long turn = 0;
    unsigned unclean = 0;
    for (;; turn++) {
        struct buffer expected = {0};
        long *left = failure == TALLY_IO_ERROR ? &device.calls_left : &allocations_left;
        *left = turn;
        device.file.size = 0;
        enum tally_status status = write_all(&device, seed, &expected);
        bool injected = *left < 0;
        *left = -1;
        buffer_free(&expected);
        if (!injected)
            break;
        struct reading_result read = read_recording(device.file.bytes, device.file.size, 0);
        unclean += status != failure || read.incomplete_runs != read.runs ||
                   (device.file.size && read.status != TALLY_END) ||
                   !invents_nothing(&original, buffer_text(&read.text));
        buffer_free(&read.text);
    }
    ok(turn > 5 && !unclean, "a failure of each of %ld %s is reported, and what was written reads",
       turn, what);
    original_free(&original);
    buffer_free(&whole);
    buffer_free(&device.file);
}

static enum tally_status read_all(struct device *device)
{
    device->unread = cursor_over(device->file.bytes, device->file.size);
    struct tally_reader *reader;
    const struct tally_item *item;
    inside_library = true;
    enum tally_status status = tally_reader_open(&reader, read_or_fail, device);
    while (status == TALLY_OK)
        status = tally_reader_next(reader, &item);
    if (reader && tally_reader_next(reader, &item) != status)
        status = TALLY_MISUSE;
    tally_reader_close(reader);
    inside_library = false;
    return status;
}

static void test_reader(enum tally_status failure, const char *what)
{
    struct device device = {.calls_left = -1};
    struct buffer expected = {0};
    for (uint64_t seed = 1; seed <= 3; seed++)
        must(write_all(&device, seed, &expected) == TALLY_OK);
    for (size_t at = 40; at < device.file.size; at += 9000)
        device.file.bytes[at] ^= 1; /* so that salvaging allocates too */

    long turn = 0;
    unsigned unclean = 0;
    for (;; turn++) {
        long *left = failure == TALLY_IO_ERROR ? &device.calls_left : &allocations_left;
        *left = turn;
        enum tally_status status = read_all(&device);
        bool injected = *left < 0;
        *left = -1;
        unclean += status != (injected ? failure : TALLY_END);
        if (!injected)
            break;
    }
    ok(turn > 5 && !unclean, "a failure of each of %ld %s is reported as such", turn, what);
    buffer_free(&expected);
    buffer_free(&device.file);
}

int main(void)
{
    test_writer(1, TALLY_IO_ERROR, "writes");
    test_writer(1, TALLY_NO_MEMORY, "allocations for steady samples");
    test_writer(2, TALLY_NO_MEMORY, "allocations for wild samples");
    test_reader(TALLY_IO_ERROR, "reads");
    test_reader(TALLY_NO_MEMORY, "allocations in the reader");
    return done_testing();
}
