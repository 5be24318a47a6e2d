/* For plan.c: asks the kernel for one event at a time, and settles for less where that is honest.
 */
#ifndef LIVE_NEGOTIATE_H
#define LIVE_NEGOTIATE_H

#include "live/plan.h"

struct negotiation {
    struct plan *plan;
    event_try_fn *attempt;
    bool kernel_excluded; /* from some event, for want of privilege */
    bool inherit_refused; /* by an event that reads its group in each sample */
};

/* Settles plan->side_band. It is the least that can be asked, so false means that nothing opens. */
bool negotiate_side_band(struct negotiation *negotiation, char **reason);

/*
 * Sets event->granted from event->requested. On false, *reason follows "cannot count NAME: " and is
 * the caller's to free; pass NULL if nobody will read it.
 */
bool negotiate_event(struct negotiation *negotiation, const struct event_spec *spec,
                     struct planned_event *event, enum refusal_cause *cause, char **reason);

/* The highest sampling frequency that the kernel takes now. */
uint64_t negotiate_rate_limit(void);

#endif
