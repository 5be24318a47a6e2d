/*
 * A file written under a temporary name beside its final one. It is removed if the command ends
 * before replacement_install. A symbolic link is followed, not replaced.
 */
#ifndef CLI_REPLACEMENT_H
#define CLI_REPLACEMENT_H

#include "cli/undo.h"

#include <stdbool.h>

struct replacement {
    int descriptor; /* open to read and write, with mode 0600; the caller closes it */
    char *path;     /* the final one */
    char *temporary;
    struct undo undo;
};

/* NULL, with errno set, if it cannot be created. */
struct replacement *replacement_begin(const char *path);

/* Gives it its final name. Returns 0 or an errno value: EEXIST if it may not replace a file. */
int replacement_install(struct replacement *replacement, bool may_replace);

/* Removes the file unless it was installed. Takes NULL. */
void replacement_free(struct replacement *replacement);

#endif
