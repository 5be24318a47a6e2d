#include "cli/input_source.h"

#include "cli/files.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool source_init(struct source *source, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    *source = (struct source){.path = is_stdin ? NULL : path,
                              .name = is_stdin ? "standard input" : path,
                              .descriptor = -1};
    struct stat status;
    if (is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status) || access(path, R_OK))
        message("%s: %s", source->name, strerror(errno));
    else if (S_ISDIR(status.st_mode))
        message("%s: is a folder; name the recordings in it", source->name);
    else if (is_stdin && isatty(STDIN_FILENO))
        message("standard input is a terminal; pipe a recording in, or name a file");
    else
        return true;
    return false;
}

static ssize_t read_some(int descriptor, void *bytes, size_t size)
{
    ssize_t got;
    do
        got = read(descriptor, bytes, size);
    while (got < 0 && errno == EINTR);
    return got;
}

/* Swaps the source's pipe for a nameless file with the same bytes. */
static bool spool(struct source *source)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char *path = must_format("%s/tally-XXXXXX", folder);
    int copy = mkstemp(path);
    bool copying = copy >= 0 && unlink(path) == 0;
    char bytes[65536];
    ssize_t got = 0;
    while (copying && (got = read_some(source->descriptor, bytes, sizeof bytes)) > 0)
        copying = file_write_all(copy, bytes, (size_t)got) == 0;
    if (got < 0)
        message("%s: %s", source->name, strerror(errno));
    else if (!copying)
        message(
            "%s: must be read twice, but cannot be copied to %s: %s; set TMPDIR, or name a file",
            source->name, folder, strerror(errno));
    free(path);
    close(source->descriptor);
    source->descriptor = copy;
    return copying && got == 0;
}

static bool open_source(struct source *source, bool is_last_pass)
{
    source->descriptor =
        source->path ? open(source->path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status)) {
        message("%s: %s", source->name, strerror(errno));
        return false;
    }
    bool is_file = S_ISREG(status.st_mode);
    if (is_file && !source->was_read)
        source->size = (uint64_t)status.st_size;
    /* A named file is opened anew for each pass, so that there may be thousands. */
    source->is_kept = !is_last_pass && !(is_file && source->path);
    if (source->is_kept && is_file)
        source->start = lseek(source->descriptor, 0, SEEK_CUR);
    return !source->is_kept || is_file || spool(source);
}

bool source_begin(struct source *source, bool is_last_pass)
{
    source->position = 0;
    if (source->descriptor < 0 && !open_source(source, is_last_pass))
        return false;
    if (source->is_kept && lseek(source->descriptor, (off_t)source->start, SEEK_SET) < 0) {
        message("%s: %s", source->name, strerror(errno));
        return false;
    }
    return true;
}

int source_read(void *context, void *bytes, size_t size, size_t *got)
{
    struct source *source = context;
    if (source->was_read && size > source->size - source->position)
        size = (size_t)(source->size - source->position);
    ssize_t count = size ? read_some(source->descriptor, bytes, size) : 0;
    if (count < 0)
        return errno;
    *got = (size_t)count;
    source->position += *got;
    if (source->position < source->size)
        progress_show("reading %s: %d%%", source->name,
                      (int)(100 * (double)source->position / (double)source->size));
    return 0;
}

void source_end(struct source *source)
{
    progress_clear();
    source->was_read = true;
    source->size = source->position;
    if (!source->is_kept)
        source_free(source);
}

void source_free(struct source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
    source->descriptor = -1;
}
