/*
 * Unfinished work on a file, which is taken back if the command exits or a signal ends it. Signals
 * that the command ignores or handles itself are left alone, and so are forked children.
 */
#ifndef CLI_UNDO_H
#define CLI_UNDO_H

#include <sys/types.h>

/* It must not move between undo_arm and undo_cancel or undo_now. */
struct undo {
    const char *remove; /* the file to delete; or NULL, to cut `descriptor` back to `length` */
    int descriptor;
    off_t length;
    /* The rest is private. */
    pid_t owner;
    struct undo *next;
};

void undo_arm(struct undo *undo);

/* These do nothing unless it is armed. */
void undo_cancel(struct undo *undo);
void undo_now(struct undo *undo);

#endif
