#include "cli/replacement.h"

#include "cli/files.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct replacement *replacement_begin(const char *path)
{
    struct replacement *replacement = must_alloc(1, sizeof *replacement);
    replacement->path = file_follow_links(path);
    char *folder = file_folder(replacement->path);
    replacement->temporary = must_format("%s.tally-XXXXXX", folder);
    replacement->undo.remove = replacement->temporary;
    free(folder);

    /* No signal may fall between creating the file and arranging for its removal. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    replacement->descriptor = mkstemp(replacement->temporary);
    int error = errno;
    if (replacement->descriptor >= 0)
        undo_arm(&replacement->undo);
    sigprocmask(SIG_SETMASK, &before, NULL);

    if (replacement->descriptor < 0) {
        replacement_free(replacement);
        errno = error;
        return NULL;
    }
    fcntl(replacement->descriptor, F_SETFD, FD_CLOEXEC);
    return replacement;
}

int replacement_install(struct replacement *replacement, bool may_replace)
{
    if (!may_replace) {
        /* link, unlike rename, refuses a file that has appeared meanwhile. */
        if (link(replacement->temporary, replacement->path) == 0) {
            undo_now(&replacement->undo);
            return 0;
        }
        if (access(replacement->path, F_OK) == 0)
            return EEXIST;
    }
    if (rename(replacement->temporary, replacement->path) != 0)
        return errno;
    undo_cancel(&replacement->undo);
    return 0;
}

void replacement_free(struct replacement *replacement)
{
    if (!replacement)
        return;
    undo_now(&replacement->undo);
    free(replacement->path);
    free(replacement->temporary);
    free(replacement);
}
