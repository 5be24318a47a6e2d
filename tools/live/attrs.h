/* The perf_event_attr of each kind of counter that the recorder opens. spec/recording.md says why.
 */
#ifndef LIVE_ATTRS_H
#define LIVE_ATTRS_H

#include "live/request.h"
#include "tally.h"

/* A shorter one is accepted, but the timer then runs at this rate while samples claim the other. */
#define SHORTEST_CLOCK_PERIOD 10000

/* The dummy event that carries mappings, names, forks and exits. */
struct perf_event_attr attr_of_side_band(const struct request *request);

struct perf_event_attr attr_of_counter(const struct request *request,
                                       const struct event_spec *spec);

/* `shares_ring` if other events are sampled too, so that each record must say whose it is. */
struct perf_event_attr attr_of_sampler(const struct request *request, const struct event_spec *spec,
                                       bool shares_ring);

/* Counts what `primary` does, on its own and without sampling. */
struct perf_event_attr attr_of_twin(const struct request *request, const struct event_spec *spec,
                                    const struct perf_event_attr *primary);

void attr_exclude_kernel(struct perf_event_attr *attr);

/* In the form that recordings hold. */
struct tally_attr attr_described(const struct perf_event_attr *attr);

#endif
