/*
 * Turns a chain into one of the writer's stacks. Every sample passes through here, so most of the
 * work is cached: callers that have been seen together cost one probe for all, and in a new
 * combination, a probe for each call that has been seen.
 */
#ifndef INGEST_STACKS_H
#define INGEST_STACKS_H

#include "ingest/callers.h"
#include "ingest/places.h"

/* Zero it, then set up `places`. */
struct stacks {
    struct places places;
    struct callers callers;
    struct known_step *steps;
    struct interner trunk_keys; /* a trunk is a chain without its first link */
    ARRAY(struct trunk) trunks;
    ARRAY(struct link) key;
    uint32_t truncated; /* the stack that holds only that mark */
    uint64_t kernel_changes;
};

struct built_stack {
    uint32_t id;
    size_t links; /* how many of the chain's it holds, from the first */
    bool truncated;
    bool mapped; /* the sampled address lies in known code */
};

/*
 * The chain must have a link. A caller that cannot be real shows that the walk had left the real
 * stack: it is dropped with everything beyond it. False if the writer failed.
 */
bool stacks_build(struct stacks *stacks, const struct process *process, const struct chain *chain,
                  uint64_t jit_time, struct built_stack *built);

/* For when the writer has forgotten its IDs. */
void stacks_forget(struct stacks *stacks);

void stacks_free(struct stacks *stacks);

#endif
