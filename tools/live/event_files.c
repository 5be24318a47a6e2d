#include "live/event_files.h"

#include "support/memory.h"
#include "support/nearest.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

const char *pmus_root(const struct event_roots *roots)
{
    return roots ? roots->pmus : "/sys/bus/event_source/devices";
}

/* Some systems mount only debugfs, where the tracing files used to be. */
const char *tracing_root(const struct event_roots *roots)
{
    if (roots)
        return roots->tracing;
    bool is_in_debugfs = access("/sys/kernel/tracing/events", F_OK) != 0 && errno == ENOENT &&
                         access("/sys/kernel/debug/tracing/events", F_OK) == 0;
    return is_in_debugfs ? "/sys/kernel/debug/tracing" : "/sys/kernel/tracing";
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

struct name_list kernel_folder_names(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = must_vformat(format, arguments);
    va_end(arguments);
    DIR *folder = opendir(path);
    int error = errno;
    free(path);
    errno = error;

    struct name_list names = {0};
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            must(array_push(&names, must_copy(entry->d_name)));
    closedir(folder);
    if (names.count)
        qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    errno = 0;
    return names;
}

void name_list_free(struct name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    array_free(names);
}

char *name_list_nearest(const struct name_list *names, const char *typed)
{
    struct nearest nearest = {.wanted = typed};
    for (size_t i = 0; i < names->count; i++)
        nearest_offer(&nearest, names->items[i]);
    return nearest.name ? must_copy(nearest.name) : NULL;
}
