/*
 * A small process, forked before the recorder has done anything, that forks each workload for it.
 *
 * A child's peak memory starts at its parent's size, and its exec pays for discarding that. Forked
 * by the recorder itself, each run of a series would be charged for the symbol tables of those
 * before. This way it also gets the signal actions, limits and descriptors that we were given.
 */
#ifndef LIVE_LAUNCHER_H
#define LIVE_LAUNCHER_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

/* A zeroed one has not been started. */
struct launcher {
    char *const *arguments; /* ends with NULL */
    char *program;          /* the file that arguments[0] stands for */
    bool output_to_stderr;  /* for when the recording takes standard output */
    pid_t pid;
    int channel;
    struct rusage *before_exec; /* shared: what the latest child had used when it called exec */
};

/* Finds the program as a shell would. Gives 0, or the errno value that exec would give. */
int launcher_find_program(struct launcher *launcher, char *const *arguments);

/* The exit code of a shell whose exec gave this errno value. */
int launcher_exit_code_for(int error);

/* False, and errno, on failure. The launcher ends when we do. */
bool launcher_start(struct launcher *launcher);

/*
 * Gives a new child of the caller's, or -1 and errno. It waits for a byte on *gate, and then runs
 * the program; if that fails it sends back errno, as an int. If *gate is closed instead, it exits.
 */
pid_t launcher_fork(const struct launcher *launcher, int *gate);

void launcher_stop(struct launcher *launcher);

#endif
