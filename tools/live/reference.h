/*
 * The side band's running time is the reference against which multiplexing is judged. Before Linux
 * 6.2 a task has one clock for its software events and another for its hardware ones, and they
 * drift apart by up to 2%, which would pass for multiplexing. These put the side band on the second
 * clock.
 */
#ifndef LIVE_REFERENCE_H
#define LIVE_REFERENCE_H

#include "live/plan.h"

/* Whether that is both needed and quick enough, for so many tasks. */
bool reference_needs_moving(const struct plan *plan, size_t task_count);

/* The side band must have been opened pinned. If this fails, it merely stays where it is. */
void reference_move(const struct plan *plan, int side_band, pid_t task, int cpu);

#endif
