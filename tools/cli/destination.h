/*
 * Where a recording is written.
 *
 *     struct destination *to = destination_open(&settings.destination, DESTINATION_REWRITE);
 *     tally_writer_open(&writer, destination_write, to, NULL);
 *     ...
 *     return destination_close(to) ? EXIT_DONE : EXIT_FAILED;
 *
 * An existing file is refused without --force or --append, except that the default one is moved
 * to .old. New files have mode 0600. Appenders take turns under an exclusive flock. "-" is
 * standard output, unless that is a terminal. Descriptors are closed on exec.
 *
 * Opening catches SIGPIPE and SIGXFSZ with a handler that does nothing, so that they become write
 * errors here while a program started later still gets their usual actions.
 */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "cli/options.h"

#define DEFAULT_RECORDING "recording.tally"

struct destination_options {
    const char *path; /* NULL for DEFAULT_RECORDING */
    bool force;
    bool append;
};

/* -o, --output FILE; --force; --append */
extern const struct option_spec DESTINATION_OPTIONS[];

enum destination_mode {
    /*
     * Written in place, so that it can be read meanwhile and survives kill -9. A file that is being
     * replaced stays until destination_commit; the bytes wait under a temporary name till then.
     */
    DESTINATION_STREAM,
    /*
     * All or nothing: until destination_close, exiting or being interrupted leaves what was there.
     * The path may therefore be one of the command's inputs.
     */
    DESTINATION_REWRITE
};

struct destination;

/* Ends the command through fail() or usage_error() if the path cannot be used. */
struct destination *destination_open(const struct destination_options *options,
                                     enum destination_mode mode);

/* A tally_write_fn. It reports the first failure itself, in a message; later calls fail too. */
int destination_write(void *destination, const void *bytes, size_t size);

/*
 * For a stream: there is now something worth keeping, such as a workload that has started. Before
 * this, exiting or destination_abandon takes back what was written. False after a message.
 */
bool destination_commit(struct destination *destination);

/*
 * Commits, syncs the file and its folder, unlocks and frees. False if that or any write failed,
 * which has been reported: a stream then keeps what was written, and a rewrite nothing.
 */
bool destination_close(struct destination *destination);

/* Takes back whatever was not committed, and frees. Takes NULL. */
void destination_abandon(struct destination *destination);

/* For messages: the path, or "standard output". It outlives the destination. */
const char *destination_name(const struct destination *destination);

/* Whether the recording goes to the file or pipe that is standard output. */
bool destination_is_stdout(const struct destination *destination);

/* A random (version 4) UUID. */
void new_run_id(uint8_t id[TALLY_RUN_ID_SIZE]);

#endif
