#include "live/target_watch.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool current_runs(struct target_watch *watch)
{
    pid_t id = watch->target->ids.items[watch->at];
    if (watch->target->kind == TARGET_THREADS)
        return procfs_thread_runs(id);
#ifdef SYS_pidfd_open
    if (watch->fd < 0)
        watch->fd = (int)syscall(SYS_pidfd_open, id, 0);
#endif
    if (watch->fd < 0)
        return procfs_process_runs(id);
    struct pollfd ended = {watch->fd, POLLIN};
    return poll(&ended, 1, 0) <= 0;
}

bool target_watch_has_ended(struct target_watch *watch)
{
    for (; watch->at < watch->target->ids.count; watch->at++) {
        if (current_runs(watch))
            return false;
        target_watch_close(watch);
    }
    return true;
}

void target_watch_close(struct target_watch *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
    watch->fd = -1;
}
