/* Reading the small files and folders in which the kernel describes its events. */
#ifndef LIVE_EVENT_FILES_H
#define LIVE_EVENT_FILES_H

#include "live/event_spec.h"

/* The folders that `roots` names, or for NULL this machine's. */
const char *pmus_root(const struct event_roots *roots);
const char *tracing_root(const struct event_roots *roots);

/* The first line of the file whose path the format gives; the caller frees it. NULL and errno. */
char *kernel_file_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* False, and errno, unless the file holds a decimal number. */
bool kernel_file_number(int64_t *number, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether the file can be read and a line of it holds `part`. */
bool kernel_file_holds(const char *part, const char *format, ...) PRINTF_LIKE(2, 3);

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
