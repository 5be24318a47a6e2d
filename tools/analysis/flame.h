/* A call tree laid out as a flame graph, with its smallest frames merged to keep it in bounds. */
#ifndef ANALYSIS_FLAME_H
#define ANALYSIS_FLAME_H

#include "analysis/call_tree.h"

#define FLAME_MERGED_NAME "[smaller frames]"

struct flame_frame {
    const struct tree_label *label; /* the tree's; NULL where smaller frames were merged */
    uint32_t depth;
    struct weight weight[SIDE_COUNT]; /* its own and that of all the frames it carries */
};

/* Each frame is followed by its descendants. Siblings go widest first; then merged; then gaps. */
struct flame {
    ARRAY(struct flame_frame) frames;
    uint64_t merged; /* branches */
};

struct flame_limits {
    double least_share; /* of the samples; a branch below it on both sides is merged */
    /* If not 0, the share is raised until the frames and their distinct labels cost no more. */
    size_t budget;
    size_t frame_cost;
    size_t (*label_cost)(const struct tree_label *label);
};

/*
 * Bottom-up, the root's children are the functions in which samples fell, and theirs the callers.
 * Gaps are never merged. The tree must have had a profile added. Release with array_free(&frames).
 */
struct flame flame_lay_out(const struct call_tree *tree, bool bottom_up,
                           struct flame_limits limits);

#endif
