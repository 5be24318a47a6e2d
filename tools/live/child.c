#include "live/child.h"

#include "base/array.h"
#include "live/clock.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool child_fork(struct child *child, const struct launcher *launcher)
{
    *child = (struct child){.gate = -1, .before_exec = launcher->before_exec};
    procfs_own_children(&child->strangers);
    /* Orphans then come to us, which is how we learn of those that outlive the command. */
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    child->pid = launcher_fork(launcher, &child->gate);
    return child->pid > 0;
}

int child_release(struct child *child)
{
    int error = 0;
    child->released_at = clock_now();
    /* If it has been killed meanwhile, its exit status will say so. */
    if (send(child->gate, "", 1, MSG_NOSIGNAL) != 1 ||
        read(child->gate, &error, sizeof error) != sizeof error)
        error = 0;
    close(child->gate);
    child->gate = -1;
    return error;
}

static uint64_t nanoseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_usec * 1000;
}

static struct tally_outcome outcome_of(int status, const struct rusage *usage, uint64_t wall_ns)
{
    uint32_t signal = WIFSIGNALED(status) ? (uint32_t)WTERMSIG(status) : 0;
    uint32_t exit_code = signal ? 128 + signal : (uint32_t)WEXITSTATUS(status);
    return (struct tally_outcome){.size = sizeof(struct tally_outcome),
                                  .status = exit_code ? TALLY_RUN_FAILED : TALLY_RUN_COMPLETE,
                                  .known = TALLY_OUTCOME_EXIT | TALLY_OUTCOME_WALL |
                                           TALLY_OUTCOME_CPU | TALLY_OUTCOME_MAX_RSS |
                                           TALLY_OUTCOME_FAULTS | TALLY_OUTCOME_SWITCHES,
                                  .exit_code = exit_code,
                                  .signal = signal,
                                  .wall_ns = wall_ns,
                                  .user_ns = nanoseconds(usage->ru_utime),
                                  .system_ns = nanoseconds(usage->ru_stime),
                                  .max_rss_bytes = (uint64_t)usage->ru_maxrss * 1024,
                                  .minor_faults = (uint64_t)usage->ru_minflt,
                                  .major_faults = (uint64_t)usage->ru_majflt,
                                  .voluntary_switches = (uint64_t)usage->ru_nvcsw,
                                  .involuntary_switches = (uint64_t)usage->ru_nivcsw};
}

/* Waiting at the gate is our doing, and no counter would have seen it. */
static void leave_out(struct rusage *usage, const struct rusage *earlier)
{
    usage->ru_minflt -= earlier->ru_minflt;
    usage->ru_majflt -= earlier->ru_majflt;
    usage->ru_nvcsw -= earlier->ru_nvcsw;
    usage->ru_nivcsw -= earlier->ru_nivcsw;
}

bool child_reap(struct child *child)
{
    int status;
    struct rusage usage;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (pid == child->pid) {
            leave_out(&usage, child->before_exec);
            child->outcome = outcome_of(status, &usage, clock_now() - child->released_at);
            child->ended = true;
        } else if (!pid_list_has(&child->strangers, pid)) {
            child->had_orphans = true;
        }
    }
    return child->ended;
}

void child_survivors(const struct child *child, struct pid_list *pids)
{
    struct pid_list children = {0};
    procfs_own_children(&children);
    for (size_t i = 0; i < children.count; i++)
        if (!pid_list_has(&child->strangers, children.items[i]))
            pid_list_add(pids, children.items[i]);
    array_free(&children);
}

void child_free(struct child *child)
{
    if (child->gate >= 0) {
        close(child->gate);
        waitpid(child->pid, NULL, 0);
    }
    array_free(&child->strangers);
}
