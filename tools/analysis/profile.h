/*
 * One event's samples as a call tree, merged across segments and runs.
 *
 *     struct names names = {0};
 *     struct profile profile;
 *     profile_init(&profile, &names, PROFILE_COMM);
 *     want profile_fields(PROFILE_COMM) from the reader, then
 *       at SAMPLES:      profile_add_samples(&profile, item->samples, event);
 *       at SEGMENT_END:  profile_end_segment(&profile, reader);
 *       at RUN_END:      profile_add_damaged and profile_add_gaps of analysis/profile_gaps.h
 *     walk profile.nodes, or make a table with analysis/profile_table.h
 *
 * Samples only add weight to a stack ID; names are touched once, at the segment's end. Memory grows
 * with the distinct stacks, never with the samples. For several events keep a profile for each.
 */
#ifndef ANALYSIS_PROFILE_H
#define ANALYSIS_PROFILE_H

#include "analysis/names.h"
#include "analysis/share.h"
#include "tally.h"

/* What tells frames apart, besides function, module and marks. Any set of these will do. */
enum profile_detail {
    PROFILE_LINES = 1 << 0,     /* file and line */
    PROFILE_ADDRESSES = 1 << 1, /* build ID, offset and FRAME_RETURN */
    PROFILE_COMM = 1 << 2,      /* any of these three puts a FRAME_THREAD above each stack */
    PROFILE_PID = 1 << 3,
    PROFILE_TID = 1 << 4,
    PROFILE_CPU = 1 << 5,        /* puts a FRAME_CPU above that */
    PROFILE_NO_INLINED = 1 << 6, /* inlined calls count as the function that holds their code */
    PROFILE_NO_STACKS = 1 << 7   /* only the thread and CPU frames */
};

enum frame_kind {
    FRAME_ROOT, /* of node 0 alone */
    FRAME_CODE, /* a sample without any stack has one too, of which nothing is known */
    FRAME_THREAD,
    FRAME_CPU,
    FRAME_TRUNCATED, /* stands for callers that were not recorded */
    FRAME_DAMAGED,   /* stands for frames, a thread or whole samples that damage took */
    FRAME_LOST,      /* the four gaps, in the ledger's order: children of the root, no samples */
    FRAME_THROTTLED,
    FRAME_MULTIPLEXED,
    FRAME_UNSAMPLED
};

enum frame_mark {
    FRAME_KERNEL = 1 << 0,
    FRAME_JIT = 1 << 1,
    FRAME_INLINED = 1 << 2, /* into its parent frame */
    FRAME_RETURN = 1 << 3,  /* `offset` is a return address */
    FRAME_HAS_OFFSET = 1 << 4
};

/* Strings are the name pool's and never NULL. What is unknown, or was not asked for, is "" or 0. */
struct frame {
    enum frame_kind kind;
    uint32_t marks; /* enum frame_mark */
    /*
     * What to call it, never "": the function, else "[libc.so.6]", else "[unknown]"; a thread's
     * comm, else "[unknown]"; "[cpu]"; "[truncated]", "[damaged]", "[lost]" and so on.
     */
    const char *name;
    const char *function; /* demangled */
    const char *symbol;   /* as recorded; if overloads share the frame, the first that was seen */
    const char *module;   /* its whole path */
    const char *build_id; /* "" if builds share the frame, which PROFILE_ADDRESSES prevents */
    uint32_t module_kind; /* enum tally_module_kind */
    uint32_t offset_kind; /* enum tally_offset_kind */
    uint64_t offset;
    const char *file;
    uint32_t line;
    const char *comm;
    int32_t pid; /* these three are -1 if unknown or not asked for */
    int32_t tid;
    int64_t cpu;
};

static inline bool frame_is_gap(const struct frame *frame)
{
    return frame->kind >= FRAME_LOST;
}

/* Node 0 is the root. A parent precedes its children, and no two siblings have the same frame. */
struct profile_node {
    uint32_t parent;
    uint32_t frame;     /* an index into profile.frames */
    struct weight self; /* of the samples whose stack ends here */
};

/* Read these fields, and change none. They hold the segments that have ended. */
struct profile {
    ARRAY(struct frame) frames;
    ARRAY(struct profile_node) nodes; /* in no other order, but the same on every machine */
    struct weight total;              /* of all samples, damaged ones included; without gaps */
    uint64_t gaps;                    /* the events under gap frames */
    uint64_t without_period;          /* samples that add nothing to `sampled` for want of one */
    uint64_t unnamed;                 /* samples whose innermost frame has no function name */
    uint64_t damaged;                 /* samples whose innermost frame damage took */
    unsigned detail;                  /* enum profile_detail */
    struct names *names;
    struct profile_work *work;
};

/* Whether there can be a profile of it. */
static inline bool event_makes_samples(const struct tally_event *event)
{
    return event->flags & TALLY_EVENT_SAMPLED && !(event->flags & TALLY_EVENT_NOT_SUPPORTED);
}

/* `names` must outlive the profile. Profiles may share it. */
void profile_init(struct profile *profile, struct names *names, unsigned detail);
void profile_free(struct profile *profile);

/* The set of enum tally_field that batches must hold for this detail. */
uint32_t profile_fields(unsigned detail);

/* Adds the rows of this event. */
void profile_add_samples(struct profile *profile, const struct tally_samples *samples,
                         uint32_t event);

/* Moves the segment's samples into the tree. Call it before the reader passes SEGMENT_END. */
void profile_end_segment(struct profile *profile, const struct tally_reader *reader);

/* Adds weight to the root's child of this kind, which is FRAME_DAMAGED or a gap. */
void profile_add_outside(struct profile *profile, enum frame_kind kind, struct weight weight);

/* Between segments: empties the tree and the sums. Frames stay, under their numbers. */
void profile_clear(struct profile *profile);

/* Per node, its own weight and all its descendants'. The caller frees the array. */
struct weight *profile_inclusive(const struct profile *profile);

#endif
