/* The folders in which the kernel describes its events. */
#ifndef LIVE_EVENT_FILES_H
#define LIVE_EVENT_FILES_H

#include "live/event_spec.h"
#include "support/kernel_file.h"

/* The folders that `roots` names, or for NULL this machine's. */
const char *pmus_root(const struct event_roots *roots);
const char *tracing_root(const struct event_roots *roots);

/* A zeroed list is empty. It owns its names. */
struct name_list {
    char **items;
    size_t count;
    size_t capacity;
};

/* A folder's entries in byte order, without hidden ones. Empty, and errno, if it is unreadable. */
struct name_list kernel_folder_names(const char *format, ...) PRINTF_LIKE(1, 2);

void name_list_free(struct name_list *names);

/* A copy of the name that `typed` most likely meant, or NULL. */
char *name_list_nearest(const struct name_list *names, const char *typed);

#endif
