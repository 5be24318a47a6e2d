/* The exit codes of every command. */
#ifndef CLI_EXIT_CODE_H
#define CLI_EXIT_CODE_H

enum exit_code {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_DAMAGED = 3, /* or incomplete; the output holds all that could be read */
    EXIT_REGRESSION = 4,
    /* record passes on its workload's status, so its own codes are those of env and timeout. */
    EXIT_RECORDER_FAILED = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127
};

#endif
