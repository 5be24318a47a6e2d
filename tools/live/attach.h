/* Opening counters on tasks that are already running, and that start threads meanwhile. */
#ifndef LIVE_ATTACH_H
#define LIVE_ATTACH_H

#include "live/counters.h"

/*
 * As counters_open, on the plan's target. No thread is counted twice. *unsure is how many threads
 * and new children may have been missed: nearly always none.
 */
bool attach_counters(struct counters *counters, const struct plan *plan, size_t *unsure,
                     char **error);

#endif
