/* Turns the signals that end a recording, and SIGCHLD, into something to poll for. */
#ifndef LIVE_SIGNALS_H
#define LIVE_SIGNALS_H

#include <stdbool.h>

struct caught_signal {
    int number;
    bool from_terminal; /* so the workload, in our process group, has had it too */
};

/* Catches SIGINT, SIGTERM, SIGCHLD, and SIGHUP unless it is ignored. False, and errno, on failure.
 */
bool signals_catch(void);

/* Readable while signals_next has something to give. */
int signals_fd(void);

bool signals_next(struct caught_signal *caught);

/*
 * While this is on, a signal to stop that comes more than a second later ends the program at once:
 * for when it is only finishing, and may be stuck on its output.
 */
void signals_set_impatient(bool impatient);

/* Whether a program that we start will ignore the signal, because we were started so. */
bool signals_were_ignored(int number);

#endif
