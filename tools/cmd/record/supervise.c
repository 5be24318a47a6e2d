#include "cmd/record/supervise.h"

#include "cli/message.h"
#include "cmd/record/tell.h"
#include "live/clock.h"
#include "live/signals.h"
#include "live/target_watch.h"

#include <poll.h>
#include <signal.h>

#define TICK (100 * MILLISECOND)
#define GRACE (2 * SECOND) /* for the workload to obey a signal, before we mention it */
#define ECHO (SECOND / 4)  /* `timeout` sends one signal twice: to us, and to our group */

struct vigil {
    struct series *series;
    struct child *child;
    uint64_t asked_at; /* when the child was first asked to end; else 0 */
    bool reminded;
    bool given_up;
};

static void ask_to_end(struct vigil *vigil, int number)
{
    kill(vigil->child->pid, signals_were_ignored(number) ? SIGTERM : number);
    kill(vigil->child->pid, SIGCONT); /* a stopped process would not hear */
    vigil->asked_at = clock_now();
}

/* The workload gets the first signal, and its way out is recorded. A second one stops us. */
static void take_signals(struct vigil *vigil)
{
    for (struct caught_signal caught; signals_next(&caught);) {
        if (caught.number == SIGCHLD)
            continue;
        vigil->series->stop_signal = caught.number;
        if (!vigil->child || (vigil->asked_at && clock_now() > vigil->asked_at + ECHO))
            vigil->given_up = true;
        else if (caught.from_terminal && !signals_were_ignored(caught.number))
            vigil->asked_at = clock_now();
        else if (!vigil->asked_at && !vigil->child->ended)
            ask_to_end(vigil, caught.number);
    }
}

/* Whether there is no more to wait for. */
static bool is_over(struct vigil *vigil)
{
    take_signals(vigil);
    if (!vigil->child)
        return vigil->given_up;
    if (child_reap(vigil->child))
        return true;
    const char *name = vigil->series->launcher.arguments[0];
    if (vigil->given_up) {
        message("leaving %s (pid %d) running", name, vigil->child->pid);
    } else if (vigil->asked_at && !vigil->reminded && clock_now() > vigil->asked_at + GRACE) {
        message("waiting for %s (pid %d) to end; interrupt again to stop without it", name,
                vigil->child->pid);
        vigil->reminded = true;
    }
    return vigil->given_up;
}

/* Gives whether `failure_fd` is readable. Any of the descriptors may be -1. */
static bool wait_for_news(const struct vigil *vigil, bool ticking, int failure_fd, int target_fd)
{
    struct pollfd polls[] = {{failure_fd, POLLIN}, {target_fd, POLLIN}, {signals_fd(), POLLIN}};
    ticking |= vigil->asked_at && !vigil->reminded;
    struct timespec timeout = clock_until(ticking ? clock_now() + TICK : NEVER);
    return ppoll(polls, COUNT_OF(polls), &timeout, NULL) > 0 && polls[0].revents;
}

static void end_child(struct vigil *vigil)
{
    ask_to_end(vigil, SIGTERM);
    while (!is_over(vigil))
        wait_for_news(vigil, false, -1, -1);
}

bool supervise(struct series *series, struct child *child, struct recorder *recorder)
{
    const struct target *target = &series->settings.request.target;
    bool attached = recorder && target_is_attached(target);
    struct vigil vigil = {series, child};
    struct target_watch watch = target_watch_of(target);
    uint64_t started_at = clock_now();
    bool failed = false;
    while (!failed && !is_over(&vigil)) {
        if (attached && target_watch_has_ended(&watch)) {
            series->target_ended = true;
            recorder_stop(recorder);
            if (child)
                end_child(&vigil); /* it was only the timer */
            break;
        }
        bool ticking =
            tell_progress(series, clock_now() - started_at) || (attached && watch.fd < 0);
        failed =
            wait_for_news(&vigil, ticking, recorder ? recorder_failure_fd(recorder) : -1, watch.fd);
    }
    target_watch_close(&watch);
    return !failed;
}

void supervise_abandon(struct series *series, struct child *child)
{
    if (!child || child_reap(child))
        return;
    message("sending SIGTERM to %s (pid %d), which can no longer be recorded",
            series->launcher.arguments[0], child->pid);
    end_child(&(struct vigil){series, child});
}

void supervise_check_signals(struct series *series)
{
    take_signals(&(struct vigil){series});
}
