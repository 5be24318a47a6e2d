/* What the kernels of some made-up machines say of their events, in a temporary folder. */
#ifndef TESTS_MADE_UP_SYSFS_H
#define TESTS_MADE_UP_SYSFS_H

#include "live/event_spec.h"

enum { MACHINE_PLAIN, MACHINE_HYBRID, MACHINE_NO_PMU, MACHINE_BIG_LITTLE, MACHINE_COUNT };

/* The roots of each machine. The first call makes the folder, which goes when the program exits. */
const struct event_roots *made_up_sysfs(void);

#endif
