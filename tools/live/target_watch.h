/* Waiting for attached processes or threads to end. They are not our children. */
#ifndef LIVE_TARGET_WATCH_H
#define LIVE_TARGET_WATCH_H

#include "live/request.h"

/* All must end, so watching one at a time is enough. */
struct target_watch {
    const struct target *target;
    size_t at; /* the IDs before this one have ended */
    int fd;    /* readable once that one has ended; -1 where the kernel cannot tell */
};

static inline struct target_watch target_watch_of(const struct target *target)
{
    return (struct target_watch){.target = target, .fd = -1};
}

/* If not, poll watch->fd; or if that is -1, ask again soon. */
bool target_watch_has_ended(struct target_watch *watch);

void target_watch_close(struct target_watch *watch);

#endif
