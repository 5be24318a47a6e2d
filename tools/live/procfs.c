#include "live/procfs.h"

#include "base/array.h"
#include "support/kernel_file.h"
#include "support/memory.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

/* Where the ID is, or belongs. */
static size_t place_of(const struct pid_list *list, pid_t pid)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle] < pid)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool pid_list_has(const struct pid_list *list, pid_t pid)
{
    size_t at = place_of(list, pid);
    return at < list->count && list->items[at] == pid;
}

void pid_list_add(struct pid_list *list, pid_t pid)
{
    if (pid_list_has(list, pid))
        return;
    size_t at = place_of(list, pid);
    must(array_push(list, pid));
    memmove(list->items + at + 1, list->items + at, (list->count - 1 - at) * sizeof pid);
    list->items[at] = pid;
}

static void add_numbered_entries(const char *path, struct pid_list *list)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
            pid_list_add(list, (pid_t)strtol(entry->d_name, NULL, 10));
    closedir(folder);
}

void procfs_processes(struct pid_list *pids)
{
    add_numbered_entries("/proc", pids);
}

void procfs_threads(pid_t pid, struct pid_list *tids)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    add_numbered_entries(path, tids);
}

/* The kernel escapes newlines in the task's name, so a name cannot forge a field. */
static const char *status_field(const char *text, const char *heading)
{
    const char *found = strstr(text, heading);
    return found ? found + strlen(heading) : "";
}

bool procfs_status(pid_t tid, struct task_status *status)
{
    *status = (struct task_status){0};
    struct buffer buffer = {0};
    const char *text = kernel_file_read(&buffer, "/proc/%d/status", tid);
    if (text) {
        char state = *status_field(text, "\nState:\t");
        status->ended = state == 'Z' || state == 'X';
        status->pid = (pid_t)strtol(status_field(text, "\nTgid:\t"), NULL, 10);
        status->parent = (pid_t)strtol(status_field(text, "\nPPid:\t"), NULL, 10);
        text = kernel_file_read(&buffer, "/proc/%d/comm", tid);
    }
    if (text && buffer.size)
        snprintf(status->comm, sizeof status->comm, "%.*s", (int)buffer.size - 1, text);
    buffer_free(&buffer);
    return text != NULL;
}

bool procfs_thread_runs(pid_t tid)
{
    struct task_status status;
    return procfs_status(tid, &status) && !status.ended;
}

bool procfs_process_runs(pid_t pid)
{
    if (procfs_thread_runs(pid))
        return true;
    struct pid_list tids = {0};
    procfs_threads(pid, &tids);
    bool runs = tids.count > 1;
    array_free(&tids);
    return runs;
}

bool procfs_children(pid_t tid, struct pid_list *pids)
{
    struct buffer buffer = {0};
    char *at = kernel_file_read(&buffer, "/proc/%d/task/%d/children", tid, tid);
    for (long pid; at && (pid = strtol(at, &at, 10)) > 0;)
        pid_list_add(pids, (pid_t)pid);
    bool is_listed = at;
    buffer_free(&buffer);
    return is_listed;
}

void procfs_own_children(struct pid_list *pids)
{
    struct pid_list all = {0};
    if (!procfs_children(getpid(), pids))
        procfs_processes(&all);
    for (size_t i = 0; i < all.count; i++) {
        struct task_status status;
        if (procfs_status(all.items[i], &status) && status.parent == getpid())
            pid_list_add(pids, all.items[i]);
    }
    array_free(&all);
}
