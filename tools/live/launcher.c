#include "live/launcher.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCRIPT_HEADER_BYTES 256

/* A request for a child: one byte, and the child's end of the gate. */
struct fork_request {
    struct msghdr message;
    struct iovec part;
    bool output_to_stderr;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void fork_request_init(struct fork_request *request)
{
    *request = (struct fork_request){.message = {.msg_iov = &request->part,
                                                 .msg_iovlen = 1,
                                                 .msg_control = request->control,
                                                 .msg_controllen = sizeof request->control},
                                     .part = {&request->output_to_stderr, sizeof(bool)}};
}

/* The usual reason why a program that is there does not start. */
static int why_no_interpreter(const char *path)
{
    char line[SCRIPT_HEADER_BYTES + 1] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    bool is_script = read(file, line, SCRIPT_HEADER_BYTES) > 2 && strncmp(line, "#!", 2) == 0;
    close(file);
    char *interpreter = line + 2 + strspn(line + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return is_script && *interpreter && eaccess(interpreter, X_OK) ? errno : 0;
}

static int why_not_executable(const char *path)
{
    struct stat file;
    if (stat(path, &file))
        return errno;
    if (S_ISDIR(file.st_mode))
        return EISDIR;
    return eaccess(path, X_OK) ? errno : 0;
}

int launcher_find_program(struct launcher *launcher, char *const *arguments)
{
    launcher->arguments = arguments;
    const char *name = arguments[0];
    if (strchr(name, '/')) {
        launcher->program = must_copy(name);
        int why = why_not_executable(name);
        return why ? why : why_no_interpreter(name);
    }
    const char *folder = getenv("PATH");
    int error = ENOENT;
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = must_format("%.*s%s/%s", length, folder, length ? "" : ".", name);
        int why = why_not_executable(path);
        if (!why) {
            launcher->program = path;
            return why_no_interpreter(path);
        }
        if (why == EACCES && eaccess(path, F_OK) == 0)
            error = why;
        free(path);
        folder += length;
        if (!*folder)
            return error;
    }
}

int launcher_exit_code_for(int error)
{
    return error == ENOENT || error == ENOTDIR ? 127 : 126;
}

static _Noreturn void run_when_released(const struct launcher *launcher, int gate,
                                        bool output_to_stderr, const sigset_t *mask)
{
    close(launcher->channel);
    if (output_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    char word;
    if (read(gate, &word, 1) != 1)
        _exit(0);
    sigprocmask(SIG_SETMASK, mask, NULL);
    getrusage(RUSAGE_SELF, launcher->before_exec);
    execvp(launcher->program, launcher->arguments); /* unlike execv, it runs a script without #! */
    int error = errno;
    send(gate, &error, sizeof error, MSG_NOSIGNAL);
    _exit(launcher_exit_code_for(error));
}

/* As fork, but the child is our parent's. */
static pid_t fork_sibling(void)
{
#ifdef __s390__
    return (pid_t)syscall(SYS_clone, 0L, (long)(CLONE_PARENT | SIGCHLD), 0L, 0L, 0L);
#else
    return (pid_t)syscall(SYS_clone, (long)(CLONE_PARENT | SIGCHLD), 0L, 0L, 0L, 0L);
#endif
}

/* A recorder that was killed cannot say what became of its workload, so we do. */
static void mention_orphan(pid_t workload)
{
    if (workload > 0 && kill(workload, 0) == 0)
        dprintf(STDERR_FILENO,
                "tally record: the recorder has died; its workload (pid %d) runs on\n", workload);
}

/* Answers each request with the child's ID, or minus errno. One without a gate says goodbye. */
static _Noreturn void serve(const struct launcher *launcher, const sigset_t *mask)
{
    for (pid_t answer = 0;;) {
        struct fork_request request;
        fork_request_init(&request);
        bool heard = recvmsg(launcher->channel, &request.message, MSG_CMSG_CLOEXEC) > 0;
        if (!heard)
            mention_orphan(answer);
        if (!heard || !CMSG_FIRSTHDR(&request.message))
            _exit(0);
        int gate;
        memcpy(&gate, CMSG_DATA((struct cmsghdr *)request.control), sizeof gate);
        answer = fork_sibling();
        if (answer == 0)
            run_when_released(launcher, gate, request.output_to_stderr, mask);
        if (answer < 0)
            answer = -errno;
        close(gate);
        send(launcher->channel, &answer, sizeof answer, MSG_NOSIGNAL);
    }
}

bool launcher_start(struct launcher *launcher)
{
    launcher->before_exec = mmap(NULL, sizeof *launcher->before_exec, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    if (launcher->before_exec == MAP_FAILED ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask);
    launcher->pid = fork();
    int error = errno;
    launcher->channel = ends[launcher->pid == 0];
    close(ends[launcher->pid != 0]);
    if (launcher->pid == 0)
        serve(launcher, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    errno = error;
    return launcher->pid > 0;
}

pid_t launcher_fork(const struct launcher *launcher, int *gate)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return -1;
    struct fork_request request;
    fork_request_init(&request);
    request.output_to_stderr = launcher->output_to_stderr;
    struct cmsghdr *rights = (struct cmsghdr *)request.control;
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(rights), &ends[1], sizeof(int));

    *launcher->before_exec = (struct rusage){0};
    pid_t answer;
    if (sendmsg(launcher->channel, &request.message, MSG_NOSIGNAL) < 0)
        answer = -errno;
    else if (read(launcher->channel, &answer, sizeof answer) != sizeof answer)
        answer = -EPIPE;
    close(ends[1]);
    if (answer > 0) {
        *gate = ends[0];
        return answer;
    }
    close(ends[0]);
    errno = -answer;
    return -1;
}

void launcher_stop(struct launcher *launcher)
{
    if (launcher->pid > 0) {
        send(launcher->channel, "", 1, MSG_NOSIGNAL);
        close(launcher->channel);
        waitpid(launcher->pid, NULL, 0);
        munmap(launcher->before_exec, sizeof *launcher->before_exec);
    }
    free(launcher->program);
}
