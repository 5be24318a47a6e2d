#include "live/event_files.h"

#include "support/memory.h"
#include "support/nearest.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define SYSFS_FILE_SIZE 4096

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

PRINTF_LIKE(2, 0) static bool make_path(char path[PATH_MAX], const char *format, va_list arguments)
{
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    errno = ENAMETOOLONG;
    return length >= 0 && length < PATH_MAX;
}

PRINTF_LIKE(1, 0) static char *read_line(const char *format, va_list arguments)
{
    char path[PATH_MAX];
    int file = make_path(path, format, arguments) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    char text[SYSFS_FILE_SIZE + 1];
    ssize_t size = read(file, text, SYSFS_FILE_SIZE);
    int error = errno;
    close(file);
    errno = error;
    if (size < 0)
        return NULL;
    text[size] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return must_copy(text);
}

char *kernel_file_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = read_line(format, arguments);
    va_end(arguments);
    return line;
}

bool kernel_file_number(int64_t *number, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = read_line(format, arguments);
    va_end(arguments);
    if (!line)
        return false;
    char *end;
    int64_t value = strtoll(line, &end, 10);
    bool is_number = end != line && !*end;
    free(line);
    if (is_number)
        *number = value;
    else
        errno = EINVAL;
    return is_number;
}

bool kernel_file_holds(const char *part, const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    FILE *file = make_path(path, format, arguments) ? fopen(path, "re") : NULL;
    va_end(arguments);
    if (!file)
        return false;
    char line[SYSFS_FILE_SIZE];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strstr(line, part) != NULL;
    fclose(file);
    return found;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

struct name_list kernel_folder_names(const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    DIR *folder = make_path(path, format, arguments) ? opendir(path) : NULL;
    va_end(arguments);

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
