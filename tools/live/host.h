/* The facts about this machine that make runs comparable. */
#ifndef LIVE_HOST_H
#define LIVE_HOST_H

#include "live/cpu_list.h"
#include "live/pairs.h"

void host_online_cpus(struct cpu_list *cpus);

/* How far a time namespace has put our monotonic clock ahead of the one that stamps samples. */
int64_t host_clock_offset(void);

/* Adds what it can find out now. It is quick enough to call before every run. */
void host_facts(const struct cpu_list *online, struct pairs *facts);

/* Adds the program's path and build ID. `path` may be a link such as /proc/PID/exe. */
void host_program_facts(const char *path, struct pairs *facts);

#endif
