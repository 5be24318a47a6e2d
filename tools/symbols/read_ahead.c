#include "symbols/read_ahead.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

/* Files in /proc come a page at a time, which is too little to wake the reader for. */
enum { BATCH = 1 << 16 };

static bool send_all(int sink, const char *bytes, size_t size)
{
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = TEMP_FAILURE_RETRY(send(sink, bytes, size, MSG_NOSIGNAL))) < 0)
            return false;
    return true;
}

static void *relay(void *context)
{
    struct read_ahead *ahead = context;
    char bytes[BATCH];
    size_t held = 0;
    for (ssize_t got = 1; got && !ahead->error;) {
        got = TEMP_FAILURE_RETRY(read(ahead->file, bytes + held, sizeof bytes - held));
        held += got > 0 ? (size_t)got : 0;
        bool is_due = !got || held == sizeof bytes;
        if (got < 0 || (is_due && !send_all(ahead->sink, bytes, held)))
            ahead->error = errno;
        if (is_due)
            held = 0;
    }
    shutdown(ahead->sink, SHUT_WR);
    return NULL;
}

int read_ahead_open(struct read_ahead *ahead, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        *ahead = (struct read_ahead){.source = ends[0], .file = file, .sink = ends[1]};
        if (pthread_create(&ahead->thread, NULL, relay, ahead) == 0)
            return 0;
        close(ends[0]);
        close(ends[1]);
    }
    *ahead = (struct read_ahead){.source = file, .file = file, .sink = -1};
    return 0;
}

int read_ahead_close(struct read_ahead *ahead)
{
    close(ahead->source);
    if (ahead->sink < 0)
        return 0;
    pthread_join(ahead->thread, NULL);
    close(ahead->sink);
    close(ahead->file);
    return ahead->error;
}
