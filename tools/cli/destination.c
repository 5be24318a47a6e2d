#include "cli/destination.h"

#include "cli/files.h"
#include "cli/message.h"
#include "cli/replacement.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PRIVATE_MODE 0600
#define COPY_BYTES 65536

const struct option_spec DESTINATION_OPTIONS[] = {
    {'o', "output", "FILE",
     "write the recording to FILE, or - for standard output (default: " DEFAULT_RECORDING
     ", after moving the last one to .old)",
     option_text, offsetof(struct destination_options, path)},
    {0, "append", NULL, "add to the recording if it exists", option_flag,
     offsetof(struct destination_options, append)},
    {0, "force", NULL, "replace the file if it exists", option_flag,
     offsetof(struct destination_options, force)},
    {0}};

struct destination {
    struct destination_options options;
    enum destination_mode mode;
    const char *name;
    char *path; /* of the regular file, links followed; else NULL */
    int descriptor;
    int error;                       /* the first, which has been reported */
    struct replacement *replacement; /* while the bytes go to a temporary file */
    struct undo undo;                /* while uncommitted bytes go to the file itself */
};

static void explain(void (*say)(const char *, ...), const char *name, int error)
{
    if (error == EEXIST)
        say("%s exists; use --append to add to it, or --force to replace it", name);
    else
        say("cannot write %s: %s", name, strerror(error));
}

static void report(struct destination *to, int error)
{
    if (error && !to->error) {
        to->error = error;
        explain(message, to->name, error);
    }
}

/* Where the file system has no locks, goes on without one. */
static int lock(const struct destination *to, int descriptor)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return 0;
    message("waiting for another command to finish writing %s", to->name);
    return flock(descriptor, LOCK_EX) == 0 ? 0 : errno;
}

/* Opens the file itself, locked, and arms its undo. Returns 0 or an errno value. */
static int open_in_place(struct destination *to)
{
    const int flags = O_RDWR | O_APPEND | O_CLOEXEC;
    for (;;) {
        int descriptor = open(to->path, flags | O_CREAT | O_EXCL, PRIVATE_MODE);
        bool created = descriptor >= 0;
        if (!created && errno == EEXIST && to->options.append) {
            descriptor = open(to->path, flags);
            if (descriptor < 0 && errno == ENOENT)
                continue;
        }
        if (descriptor < 0)
            return errno;

        /* Whoever held the lock may have removed or replaced the file. */
        struct stat file;
        int error = lock(to, descriptor);
        if (!error && stat(to->path, &file) == 0 && file_is_open_as(&file, descriptor)) {
            to->descriptor = descriptor;
            to->undo =
                (struct undo){created && !file.st_size ? to->path : NULL, descriptor, file.st_size};
            undo_arm(&to->undo);
            return 0;
        }
        close(descriptor);
        if (error)
            return error;
    }
}

static int open_temporary(struct destination *to)
{
    to->replacement = replacement_begin(to->path);
    if (!to->replacement)
        return errno;
    to->descriptor = to->replacement->descriptor;
    return lock(to, to->descriptor);
}

static int check_appendable(const char *path)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    if (file_start(descriptor) == FILE_STARTS_OTHERWISE)
        fail("%s is not a tally recording, so --append would spoil it; choose another file", path);
    close(descriptor);
    return 0;
}

static bool may_replace(const struct destination *to)
{
    return to->options.force || (!to->options.path && !to->options.append);
}

/* Returns 0 or an errno value. */
static int open_path(struct destination *to)
{
    struct stat file;
    bool exists = stat(to->name, &file) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(file.st_mode)) {
        to->descriptor = open(to->name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return to->descriptor < 0 ? errno : 0;
    }
    if (exists && file_is_open_as(&file, STDOUT_FILENO)) {
        to->descriptor = STDOUT_FILENO;
        return 0;
    }
    if (exists && !to->options.append && !may_replace(to))
        return EEXIST;
    int error = exists && to->options.append ? check_appendable(to->name) : 0;
    if (error)
        return error;
    to->path = file_follow_links(to->name);
    bool in_place = to->mode == DESTINATION_STREAM && (to->options.append || !exists);
    return in_place ? open_in_place(to) : open_temporary(to);
}

struct destination *destination_open(const struct destination_options *options,
                                     enum destination_mode mode)
{
    if (options->append && options->force)
        usage_error("--append keeps the file and --force replaces it; choose one");
    if (options->path && !*options->path)
        usage_error("the output's name is empty");
    file_survive_signal(SIGPIPE);
    file_survive_signal(SIGXFSZ);

    struct destination *to = must_alloc(1, sizeof *to);
    to->options = *options;
    to->mode = mode;
    to->name = options->path ? options->path : DEFAULT_RECORDING;
    to->descriptor = STDOUT_FILENO;
    int error = 0;
    if (strcmp(to->name, "-") == 0)
        to->name = "standard output";
    else
        error = open_path(to);

    const char *name = to->name;
    if (error || isatty(to->descriptor)) {
        destination_abandon(to);
        if (error)
            explain(fail, name, error);
        usage_error("%s is a terminal, and a recording is binary; redirect it or name a file",
                    name);
    }
    return to;
}

int destination_write(void *destination, const void *bytes, size_t size)
{
    struct destination *to = destination;
    if (!to->error)
        report(to, file_write_all(to->descriptor, bytes, size));
    return to->error;
}

/* Moves the temporary file's bytes to the end of the recording. */
static int append_temporary(struct destination *to)
{
    int from = to->descriptor;
    int error = open_in_place(to);
    if (error)
        return error;
    char *bytes = must_alloc(COPY_BYTES, 1);
    ssize_t size;
    for (off_t at = 0; !error && (size = pread(from, bytes, COPY_BYTES, at)); at += size)
        error = size < 0 ? errno : file_write_all(to->descriptor, bytes, (size_t)size);
    free(bytes);
    close(from);
    return error;
}

static int install_temporary(struct destination *to)
{
    int error = file_sync(to->descriptor);
    if (!error && !to->options.path) {
        char *old = must_format("%s.old", to->path);
        if (rename(to->path, old) != 0 && errno != ENOENT)
            error = errno;
        free(old);
    }
    return error ? error : replacement_install(to->replacement, may_replace(to));
}

bool destination_commit(struct destination *destination)
{
    struct destination *to = destination;
    if (to->replacement && !to->error) {
        report(to, to->options.append ? append_temporary(to) : install_temporary(to));
        replacement_free(to->replacement);
        to->replacement = NULL;
    }
    if (!to->error)
        undo_cancel(&to->undo);
    return !to->error;
}

bool destination_close(struct destination *destination)
{
    struct destination *to = destination;
    destination_commit(to);
    report(to, file_sync(to->descriptor));
    if (to->path)
        report(to, file_sync_folder(to->path));
    bool whole = !to->error;
    destination_abandon(to);
    return whole;
}

void destination_abandon(struct destination *destination)
{
    if (!destination)
        return;
    undo_now(&destination->undo);
    replacement_free(destination->replacement);
    if (destination->descriptor > STDERR_FILENO)
        close(destination->descriptor);
    free(destination->path);
    free(destination);
}

const char *destination_name(const struct destination *destination)
{
    return destination->name;
}

bool destination_is_stdout(const struct destination *destination)
{
    struct stat file;
    return fstat(destination->descriptor, &file) == 0 && file_is_open_as(&file, STDOUT_FILENO);
}

void new_run_id(uint8_t id[TALLY_RUN_ID_SIZE])
{
    if (getentropy(id, TALLY_RUN_ID_SIZE) != 0)
        fail("cannot get random bytes for the run's ID: %s", strerror(errno));
    id[6] = (uint8_t)(0x40 | (id[6] & 0x0f));
    id[8] = (uint8_t)(0x80 | (id[8] & 0x3f));
}
