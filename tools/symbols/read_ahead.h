/*
 * Reads a file on a thread of its own. The kernel takes far longer to print /proc/kallsyms than
 * its reader does to store and parse it, and this lets the two overlap.
 */
#ifndef SYMBOLS_READ_AHEAD_H
#define SYMBOLS_READ_AHEAD_H

#include <pthread.h>

struct read_ahead {
    int source; /* read the file's bytes from this */
    int file;
    int sink; /* -1 if no thread could start; `source` is then the file itself */
    int error;
    pthread_t thread;
};

/* These give 0 or an errno value. The struct must stay in place between them. */
int read_ahead_open(struct read_ahead *ahead, const char *path);
int read_ahead_close(struct read_ahead *ahead);

#endif
