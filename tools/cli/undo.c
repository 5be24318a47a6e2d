#include "cli/undo.h"

#include "base/array.h"
#include "support/memory.h"

#include <signal.h>
#include <unistd.h>

/* Each change to the list is one store, so a signal handler always finds it whole. */
static struct undo *volatile armed;

static void take_back(const struct undo *undo)
{
    if (undo->owner != getpid())
        return;
    if (undo->remove)
        unlink(undo->remove);
    else if (ftruncate(undo->descriptor, undo->length) != 0)
        return; /* what stays reads as an incomplete run */
}

static void take_back_all(void)
{
    for (const struct undo *undo = armed; undo; undo = undo->next)
        take_back(undo);
    armed = NULL;
}

static void take_back_and_die(int number)
{
    take_back_all();
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void)
{
    static const int FATAL[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU};
    static bool installed;
    if (installed)
        return;
    installed = true;
    must(atexit(take_back_all) == 0);
    for (size_t i = 0; i < COUNT_OF(FATAL); i++) {
        struct sigaction action;
        if (sigaction(FATAL[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = take_back_and_die};
        sigfillset(&action.sa_mask);
        sigaction(FATAL[i], &action, NULL);
    }
}

void undo_arm(struct undo *undo)
{
    install_handlers();
    undo->owner = getpid();
    undo->next = armed;
    armed = undo;
}

void undo_cancel(struct undo *undo)
{
    if (armed == undo)
        armed = undo->next;
    for (struct undo *before = armed; before; before = before->next)
        if (before->next == undo)
            before->next = undo->next;
    undo->owner = 0;
}

void undo_now(struct undo *undo)
{
    take_back(undo);
    undo_cancel(undo);
}
