#include "cli/files.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define MOST_LINKS 40
#define USUAL_COLUMNS 80

int file_write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = write(descriptor, at, size);
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        } else if (written == 0) {
            return EIO;
        } else if (errno == EAGAIN) { /* another program made the pipe non-blocking */
            (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

bool file_is_open_as(const struct stat *file, int descriptor)
{
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && file_is_same(file, &open_file);
}

enum file_start file_start(int descriptor)
{
    static const uint8_t MAGIC[] = {0x89, 'T', '\r', '\n'};
    uint8_t start[sizeof MAGIC];
    ssize_t size = pread(descriptor, start, sizeof start, 0);
    if (size < 0 || memcmp(start, MAGIC, (size_t)size) != 0)
        return FILE_STARTS_OTHERWISE;
    return size == sizeof MAGIC ? FILE_STARTS_AS_RECORDING : FILE_STARTS_TOO_SHORT;
}

char *file_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? must_format("%.*s", (int)(slash + 1 - path), path) : must_copy("./");
}

char *file_follow_links(const char *path)
{
    char *current = must_copy(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t size = readlink(current, target, sizeof target);
        if (size <= 0)
            break;
        char *folder = file_folder(current);
        free(current);
        current = must_format("%s%.*s", target[0] == '/' ? "" : folder, (int)size, target);
        free(folder);
    }
    return current;
}

static bool is_program(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

char *file_find_program(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? must_copy(name) : NULL;
    for (const char *path = getenv("PATH"); path;) {
        int size = (int)strcspn(path, ":");
        char *candidate = must_format("%.*s%s%s", size, path, size ? "/" : "", name);
        if (is_program(candidate))
            return candidate;
        free(candidate);
        path = path[size] ? path + size + 1 : NULL;
    }
    return NULL;
}

int file_sync(int descriptor)
{
    while (fsync(descriptor) != 0)
        if (errno != EINTR)
            return errno == EINVAL || errno == ENOTSUP ? 0 : errno;
    return 0;
}

int file_sync_folder(const char *path)
{
    char *folder = file_folder(path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    free(folder);
    if (descriptor < 0)
        return 0;
    int error = file_sync(descriptor);
    close(descriptor);
    return error;
}

static void do_nothing(int number)
{
    (void)number;
}

/* Unlike SIG_IGN, a handler is not inherited across exec. */
void file_survive_signal(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

size_t file_terminal_columns(int descriptor)
{
    struct winsize size;
    if (!isatty(descriptor))
        return 0;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

bool terminal_is_dumb(void)
{
    const char *kind = getenv("TERM");
    return kind && strcmp(kind, "dumb") == 0;
}
