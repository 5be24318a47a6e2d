#include "live/child.h"

#include "base/array.h"
#include "live/clock.h"
#include "live/signals.h"
#include "support/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int why_not_executable(const char *path)
{
    struct stat file;
    if (stat(path, &file))
        return errno;
    if (S_ISDIR(file.st_mode))
        return EISDIR;
    return eaccess(path, X_OK) ? errno : 0;
}

int launch_find_program(struct launch *launch)
{
    const char *name = launch->arguments[0];
    if (strchr(name, '/')) {
        launch->program = must_copy(name);
        return why_not_executable(name);
    }
    const char *folder = getenv("PATH");
    int error = ENOENT;
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = must_format("%.*s%s/%s", length, folder, length ? "" : ".", name);
        int why = why_not_executable(path);
        if (!why) {
            launch->program = path;
            return 0;
        }
        if (why == EACCES && eaccess(path, F_OK) == 0)
            error = why;
        free(path);
        folder += length;
        if (!*folder)
            return error;
    }
}

int child_exit_code_for(int error)
{
    return error == ENOENT || error == ENOTDIR ? 127 : 126;
}

static _Noreturn void run_when_released(int channel, const struct launch *launch,
                                        const sigset_t *mask)
{
    signals_restore();
    setrlimit(RLIMIT_NOFILE, &launch->files);
    if (launch->output_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    char word;
    if (read(channel, &word, 1) != 1)
        _exit(0);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(launch->program, launch->arguments); /* unlike execv, it runs a script without #! */
    int error = errno;
    send(channel, &error, sizeof error, MSG_NOSIGNAL);
    _exit(child_exit_code_for(error));
}

/* Reads all of /proc, so it first asks whether there are any. */
static void list_children(struct pid_list *children)
{
    siginfo_t info;
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT))
        return;
    struct pid_list all = {0};
    procfs_processes(&all);
    for (size_t i = 0; i < all.count; i++) {
        struct task_status status;
        if (procfs_status(all.items[i], &status) && status.parent == getpid())
            pid_list_add(children, all.items[i]);
    }
    array_free(&all);
}

bool child_fork(struct child *child, const struct launch *launch)
{
    *child = (struct child){.channel = -1};
    list_children(&child->strangers);
    /* Orphans then come to us, which is how we learn of those that outlive the command. */
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask);
    child->pid = fork();
    if (child->pid == 0) {
        close(ends[0]);
        run_when_released(ends[1], launch, &mask);
    }
    int error = errno;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(ends[1]);
    child->channel = ends[0];
    errno = error;
    return child->pid > 0;
}

int child_release(struct child *child)
{
    int error = 0;
    child->released_at = clock_now();
    /* If it has been killed meanwhile, its exit status will say so. */
    if (send(child->channel, "", 1, MSG_NOSIGNAL) != 1 ||
        read(child->channel, &error, sizeof error) != sizeof error)
        error = 0;
    close(child->channel);
    child->channel = -1;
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

bool child_reap(struct child *child)
{
    int status;
    struct rusage usage;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (pid == child->pid) {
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
    list_children(&children);
    for (size_t i = 0; i < children.count; i++)
        if (!pid_list_has(&child->strangers, children.items[i]))
            pid_list_add(pids, children.items[i]);
    array_free(&children);
}

void child_free(struct child *child)
{
    if (child->channel >= 0) {
        close(child->channel);
        if (child->pid > 0)
            waitpid(child->pid, NULL, 0);
    }
    array_free(&child->strangers);
}
