#include "import/source.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int source_read_at(const struct source *source, uint64_t offset, void *bytes, size_t size)
{
    if (!source_holds(source, offset, size))
        return EINVAL;
    if (source->bytes) {
        memcpy(bytes, source->bytes + offset, size);
        return 0;
    }
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(source->descriptor, (char *)bytes + done, size - done,
                            (off_t)(source->start + offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return EIO; /* the file has shrunk */
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

const char *scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    if (folder && *folder)
        return folder;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int scratch_open(struct source *scratch)
{
    char *path = must_format("%s/tally-import-XXXXXX", scratch_folder());
    *scratch = (struct source){.descriptor = mkostemp(path, O_CLOEXEC)};
    int error = scratch->descriptor < 0 || unlink(path) ? errno : 0;
    free(path);
    if (error)
        scratch_close(scratch);
    return error;
}

int scratch_append(struct source *scratch, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = write(scratch->descriptor, (const char *)bytes + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return errno;
    }
    scratch->size += size;
    return 0;
}

void scratch_close(struct source *scratch)
{
    if (scratch->descriptor > 0)
        close(scratch->descriptor);
    *scratch = (struct source){0};
}

struct window window_over(const struct source *source, uint64_t offset, uint64_t end)
{
    return (struct window){.source = source, .offset = offset, .end = end};
}

void window_free(struct window *window)
{
    free(window->held);
    window->held = NULL;
    window->held_size = 0;
}

const uint8_t *window_refill(struct window *window, size_t size)
{
    uint64_t left = window_left(window);
    if (size > left || window->error)
        return NULL;
    if (!window->held)
        window->held = must_have(malloc(WINDOW_BYTES));
    size_t wanted = left < WINDOW_BYTES ? (size_t)left : WINDOW_BYTES;
    window->error = source_read_at(window->source, window->offset, window->held, wanted);
    window->held_from = window->offset;
    window->held_size = window->error ? 0 : wanted;
    return window->error ? NULL : window->held;
}
