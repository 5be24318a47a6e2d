/*
 * Turns a chain into one of the writer's stacks. Every sample passes through here, so most of the
 * work is cached: the callers shared with the thread's last sample cost a comparison each, and a
 * call that has been seen before costs one probe.
 */
#ifndef INGEST_STACKS_H
#define INGEST_STACKS_H

#include "ingest/callers.h"
#include "ingest/places.h"

#define RECENT_STACKS 64

/* A link, and the stack that ends in it. */
struct rung {
    uint64_t address;
    uint32_t stack;
    uint16_t flags; /* enum link_flag */
    bool named;
};

/* The part of a sample's stack that will mean the same next time, from the root inwards. */
struct recent_stack {
    uint64_t version;
    uint32_t root;
    ARRAY(struct rung) rungs;
};

/* Zero it, then set up `places`. */
struct stacks {
    struct places places;
    struct callers callers;
    struct known_step *steps;
    struct recent_stack recent[RECENT_STACKS]; /* by thread ID */
    uint32_t truncated;                        /* the stack that holds only that mark */
    uint64_t kernel_changes;
};

struct built_stack {
    uint32_t id;
    size_t links; /* how many of the chain's it holds, from the first */
    bool truncated;
    bool named;  /* the sampled address has a function name */
    bool mapped; /* it lies in known code */
};

/*
 * A caller that cannot be real shows that the walk had left the real stack: it is dropped
 * with everything beyond it. False if the writer failed.
 */
bool stacks_build(struct stacks *stacks, const struct thread *thread, const struct chain *chain,
                  uint64_t jit_time, struct built_stack *built);

/* For when the writer has forgotten its IDs. */
void stacks_forget(struct stacks *stacks);

void stacks_free(struct stacks *stacks);

#endif
