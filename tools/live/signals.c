#include "live/signals.h"

#include "base/array.h"
#include "live/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int CAUGHT[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};

static int channel[2] = {-1, -1};
static sigset_t ignored;
static volatile sig_atomic_t impatient_from; /* in tenths of a second, wrapped; 0 for off */

static sig_atomic_t tenths_now(void)
{
    return (sig_atomic_t)(clock_now() / (SECOND / 10) % (1U << 30)) + 1;
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved_errno = errno;
    if (number != SIGCHLD && impatient_from && tenths_now() > impatient_from + 10) {
        static const char WORDS[] = "tally record: stopped before the recording was finished\n";
        (void)!write(STDERR_FILENO, WORDS, sizeof WORDS - 1);
        _exit(128 + number);
    }
    /* A terminal's hangup goes to the leader of its session alone. */
    unsigned char caught[] = {(unsigned char)number,
                              number == SIGINT && info->si_code == SI_KERNEL};
    (void)!write(channel[1], caught, sizeof caught);
    errno = saved_errno;
}

bool signals_catch(void)
{
    if (pipe2(channel, O_CLOEXEC | O_NONBLOCK))
        return false;
    sigemptyset(&ignored);
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++) {
        struct sigaction action;
        if (sigaction(CAUGHT[i], NULL, &action))
            return false;
        if (action.sa_handler == SIG_IGN)
            sigaddset(&ignored, CAUGHT[i]);
        /* A script's background job ignores SIGINT, yet `kill -INT` is how scripts stop perf. */
        if (CAUGHT[i] == SIGHUP && signals_were_ignored(SIGHUP))
            continue;
        action = (struct sigaction){.sa_sigaction = pass_on,
                                    .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
        if (sigaction(CAUGHT[i], &action, NULL))
            return false;
    }
    return true;
}

int signals_fd(void)
{
    return channel[0];
}

bool signals_next(struct caught_signal *caught)
{
    unsigned char bytes[2];
    if (read(channel[0], bytes, sizeof bytes) != sizeof bytes)
        return false;
    *caught = (struct caught_signal){bytes[0], bytes[1]};
    return true;
}

void signals_set_impatient(bool impatient)
{
    impatient_from = impatient ? tenths_now() : 0;
}

bool signals_were_ignored(int number)
{
    return sigismember(&ignored, number) == 1;
}
