/*
 * Profiles merged by what their frames are called, for pictures. Each node has a weight on two
 * sides, so that one tree can hold a baseline beside the profile of interest.
 */
#ifndef ANALYSIS_CALL_TREE_H
#define ANALYSIS_CALL_TREE_H

#include "analysis/profile.h"

enum tree_side { SIDE_MAIN, SIDE_BASELINE, SIDE_COUNT };

/* Used as a key, so it has no padding. */
struct tree_label {
    const char *name;
    const char *module;
    uint32_t kind;  /* enum frame_kind */
    uint32_t marks; /* FRAME_KERNEL or FRAME_JIT */
};

/* Node 0 is the root, and a parent precedes its children. */
struct tree_node {
    uint32_t parent;
    uint32_t label;
    struct weight self[SIDE_COUNT];
};

/* Zero it, then set `across_modules`. */
struct call_tree {
    bool across_modules; /* a function is the same one in any module, as in two builds */
    struct interner labels;
    ARRAY(struct tree_node) nodes;
    struct weight total[SIDE_COUNT]; /* without gaps */
    struct hash_index index;
};

/* Profiles added to one tree must share their name pool, which must outlive it. */
void call_tree_add(struct call_tree *tree, const struct profile *profile, enum tree_side side);

void call_tree_free(struct call_tree *tree);

struct tree_label tree_label_of(const struct frame *frame);

static inline const struct tree_label *call_tree_label(const struct call_tree *tree, uint32_t label)
{
    return interner_key(&tree->labels, label);
}

static inline bool tree_label_is_gap(const struct tree_label *label)
{
    return frame_is_gap(&(struct frame){.kind = label->kind});
}

/* A word for styling: "code", "kernel", "jit", "thread", "lost"... and "merged" for NULL. */
const char *tree_label_class(const struct tree_label *label);

/* What decides a width: periods, or samples where the side has no periods at all. */
static inline uint64_t call_tree_width(const struct call_tree *tree, enum tree_side side,
                                       const struct weight *weight)
{
    return tree->total[side].sampled || !tree->total[side].samples ? weight->sampled
                                                                   : weight->samples;
}

#endif
