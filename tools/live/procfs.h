/* What /proc says about running tasks. Any of them may end while it is being read. */
#ifndef LIVE_PROCFS_H
#define LIVE_PROCFS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Ascending, without repeats. A zeroed list is empty; release it with array_free. */
struct pid_list {
    pid_t *items;
    size_t count;
    size_t capacity;
};

void pid_list_add(struct pid_list *list, pid_t pid);
bool pid_list_has(const struct pid_list *list, pid_t pid);

/* These add to the list. */
void procfs_processes(struct pid_list *pids);
void procfs_threads(pid_t pid, struct pid_list *tids);
void procfs_own_children(struct pid_list *pids);

/* Adds the processes that one thread has forked. False if it is gone, or the kernel does not say.
 */
bool procfs_children(pid_t tid, struct pid_list *pids);

struct task_status {
    char comm[64];
    pid_t pid; /* of the process that the thread is in */
    pid_t parent;
    bool ended; /* a zombie */
};

/* False if there is no such thread. */
bool procfs_status(pid_t tid, struct task_status *status);

bool procfs_thread_runs(pid_t tid);

/* A process runs while any of its threads does, even if the first has ended. */
bool procfs_process_runs(pid_t pid);

#endif
