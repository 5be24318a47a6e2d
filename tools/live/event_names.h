/* The names of events: those that every kernel knows, and those that sysfs and tracefs give. */
#ifndef LIVE_EVENT_NAMES_H
#define LIVE_EVENT_NAMES_H

#include "live/event_files.h"

struct generic_event {
    const char *name;
    const char *alias; /* NULL if it has none */
    uint32_t type;
    uint64_t config;
    const char *meaning; /* a phrase in lower case */
};

/* The hardware and software events. The last has no name. */
extern const struct generic_event GENERIC_EVENTS[];

/* By name or alias; NULL if there is none. */
const struct generic_event *generic_event_named(const char *name);

/* The config of a name such as L1-dcache-load-misses, in any of perf's spellings. */
bool cache_event_named(const char *name, uint64_t *config);

/* What the cache event with this config counts, or NULL. The caller frees it. */
char *cache_event_meaning(uint64_t config);

/* Adds the usual name of every cache event. */
void cache_event_names(struct name_list *names);

/* The events that a PMU names in sysfs. */
struct name_list pmu_event_names(const struct event_roots *roots, const char *pmu);

/*
 * The tracepoints that two shell patterns match, as "subsystem:name". Sets errno to why tracefs
 * could not be read, else to 0.
 */
struct name_list tracepoint_names(const struct event_roots *roots, const char *subsystems,
                                  const char *events);

/* Why tracefs gave this errno value, and the way out. The caller frees it. */
char *tracing_explain(const struct event_roots *roots, int error);

#endif
