/*
 * The bottom-up tree can be far larger than the tree itself, so it is never built. A frame is a
 * run of walkers, which step from node to node; only frames that are kept get their children.
 */
#include "analysis/flame.h"

#include "support/memory.h"

#define FINISHED UINT32_MAX /* the rank of a walker that has reached the root */
#define FIRST_SHARE 4e-6
#define SHARE_GROWTH 1.4

struct walker {
    uint32_t rank; /* of its node's label */
    uint32_t node;
    uint32_t origin; /* the node whose weight it carries */
};

struct branch {
    struct flame_frame frame;
    size_t first, end; /* its walkers */
    uint64_t width;
};

struct ranked_label {
    const struct tree_label *label;
    uint32_t number;
};

struct layout {
    const struct call_tree *tree;
    bool bottom_up;
    struct flame_limits limits;
    uint32_t *ranks;                      /* by label */
    struct weight (*weights)[SIDE_COUNT]; /* by node: self if bottom-up, else inclusive */
    uint32_t *first_child;                /* by node, into `walkers`; only top-down */
    ARRAY(struct walker) walkers;
    ARRAY(struct branch) pending; /* a stack */
};

static int by_name_then_gaps(const void *left, const void *right)
{
    const struct tree_label *a = ((const struct ranked_label *)left)->label;
    const struct tree_label *b = ((const struct ranked_label *)right)->label;
    int order = 0;
    if (!tree_label_is_gap(a) && !tree_label_is_gap(b)) {
        order = strcmp(a->name, b->name);
        order = order ? order : strcmp(a->module, b->module);
    }
    order = order ? order : (int)a->kind - (int)b->kind;
    return order ? order : (int)a->marks - (int)b->marks;
}

static uint32_t *rank_labels(const struct call_tree *tree)
{
    size_t count = tree->labels.keys.count;
    struct ranked_label *sorted = must_alloc(count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (struct ranked_label){call_tree_label(tree, i), i};
    qsort(sorted, count, sizeof *sorted, by_name_then_gaps);
    uint32_t *ranks = must_alloc(count, sizeof *ranks);
    for (uint32_t i = 0; i < count; i++)
        ranks[sorted[i].number] = i;
    free(sorted);
    return ranks;
}

static void add_sides(struct weight *sum, const struct weight *more)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        weight_add(&sum[side], &more[side]);
}

static struct walker walker_at(const struct layout *layout, uint32_t node, uint32_t origin)
{
    uint32_t rank = node ? layout->ranks[layout->tree->nodes.items[node].label] : FINISHED;
    return (struct walker){rank, node, origin};
}

/* Top-down there is a walker on every node, beside its siblings', and none ever moves. */
static void place_walkers_top_down(struct layout *layout)
{
    const struct tree_node *nodes = layout->tree->nodes.items;
    uint32_t count = (uint32_t)layout->tree->nodes.count;
    uint32_t *first = layout->first_child = must_alloc((size_t)count + 1, sizeof *first);
    for (uint32_t node = count - 1; node > 0; node--) {
        add_sides(layout->weights[nodes[node].parent], layout->weights[node]);
        first[nodes[node].parent]++;
    }
    for (uint32_t node = 1; node <= count; node++)
        first[node] += first[node - 1];
    must(array_resize(&layout->walkers, count));
    for (uint32_t node = 1; node < count; node++)
        layout->walkers.items[--first[nodes[node].parent]] = walker_at(layout, node, node);
}

/* Bottom-up one starts wherever samples fell, and climbs. */
static void place_walkers_bottom_up(struct layout *layout)
{
    layout->walkers.count = 0;
    for (uint32_t node = 1; node < layout->tree->nodes.count; node++) {
        const struct weight *self = layout->weights[node];
        if (!weight_is_empty(&self[SIDE_MAIN]) || !weight_is_empty(&self[SIDE_BASELINE]))
            must(array_push(&layout->walkers, walker_at(layout, node, node)));
    }
}

static int by_rank(const void *left, const void *right)
{
    const struct walker *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->origin > b->origin) - (a->origin < b->origin);
}

/* Turns a branch's walkers into those of its children, sorted. */
static void step_to_children(struct layout *layout, struct branch *branch)
{
    struct walker *walkers = layout->walkers.items;
    if (!layout->bottom_up) {
        uint32_t node = branch->frame.depth ? walkers[branch->first].node : 0;
        branch->first = layout->first_child[node];
        branch->end = layout->first_child[node + 1];
    }
    bool is_sorted = true;
    for (size_t i = branch->first; i < branch->end; i++) {
        if (layout->bottom_up && branch->frame.depth)
            walkers[i] = walker_at(layout, layout->tree->nodes.items[walkers[i].node].parent,
                                   walkers[i].origin);
        is_sorted &= i == branch->first || walkers[i - 1].rank <= walkers[i].rank;
    }
    if (!is_sorted)
        qsort(walkers + branch->first, branch->end - branch->first, sizeof *walkers, by_rank);
}

static bool is_kept(const struct layout *layout, const struct flame_frame *frame)
{
    const struct call_tree *tree = layout->tree;
    for (enum tree_side side = 0; side < SIDE_COUNT; side++) {
        double least =
            layout->limits.least_share * (double)call_tree_width(tree, side, &tree->total[side]);
        if (!weight_is_empty(&frame->weight[side]) &&
            (double)call_tree_width(tree, side, &frame->weight[side]) >= least)
            return true;
    }
    return tree_label_is_gap(frame->label);
}

/* Walkers are in order of name, which settles ties. */
static int narrowest_first(const void *left, const void *right)
{
    const struct branch *a = left, *b = right;
    if (a->width != b->width)
        return a->width < b->width ? -1 : 1;
    return (a->first < b->first) - (a->first > b->first);
}

/* Stacks the children last first, with a place held among them for those that are merged. */
static void push_children(struct layout *layout, struct branch parent, struct flame *flame)
{
    step_to_children(layout, &parent);
    const struct walker *walkers = layout->walkers.items;
    uint32_t depth = parent.frame.depth + 1;
    size_t merged_at = SIZE_MAX;
    for (size_t end = parent.end; end > parent.first;) {
        struct walker last = walkers[end - 1];
        uint32_t label = layout->tree->nodes.items[last.node].label;
        struct branch child = {{call_tree_label(layout->tree, label), depth}, .end = end};
        for (; end > parent.first && walkers[end - 1].rank == last.rank; end--)
            add_sides(child.frame.weight, layout->weights[walkers[end - 1].origin]);
        child.first = end;
        child.width = call_tree_width(layout->tree, SIDE_MAIN, child.frame.weight);
        if (last.rank == FINISHED)
            continue;

        if (merged_at == SIZE_MAX && !tree_label_is_gap(child.frame.label)) {
            merged_at = layout->pending.count;
            must(array_push(&layout->pending, (struct branch){{NULL, depth}}));
        }
        if (is_kept(layout, &child.frame)) {
            must(array_push(&layout->pending, child));
        } else {
            add_sides(layout->pending.items[merged_at].frame.weight, child.frame.weight);
            flame->merged++;
        }
    }
    if (merged_at != SIZE_MAX)
        qsort(layout->pending.items + merged_at + 1, layout->pending.count - merged_at - 1,
              sizeof(struct branch), narrowest_first);
}

static size_t cost_of(const struct layout *layout, const struct branch *branch, bool *is_paid)
{
    size_t cost = layout->limits.frame_cost;
    if (branch->frame.label && branch->frame.depth && layout->limits.label_cost) {
        uint32_t rank = layout->walkers.items[branch->first].rank;
        cost += is_paid[rank] ? 0 : layout->limits.label_cost(branch->frame.label);
        is_paid[rank] = true;
    }
    return cost;
}

/* False as soon as it is over the budget. */
static bool try_layout(struct layout *layout, struct flame *flame)
{
    const struct call_tree *tree = layout->tree;
    if (layout->bottom_up)
        place_walkers_bottom_up(layout);
    struct branch root = {{call_tree_label(tree, tree->nodes.items[0].label)},
                          .end = layout->walkers.count};
    for (size_t i = 0; layout->bottom_up && i < root.end; i++)
        add_sides(root.frame.weight, layout->weights[layout->walkers.items[i].origin]);
    add_sides(root.frame.weight, layout->weights[0]);

    bool has_budget = layout->limits.budget && layout->limits.least_share <= 1;
    bool *is_paid = must_alloc(tree->labels.keys.count, sizeof *is_paid);
    size_t cost = 0;
    flame->frames.count = flame->merged = layout->pending.count = 0;
    must(array_push(&layout->pending, root));
    while (layout->pending.count && !(has_budget && cost > layout->limits.budget)) {
        struct branch branch = layout->pending.items[--layout->pending.count];
        const struct weight *weight = branch.frame.weight;
        if (!branch.frame.label && weight_is_empty(&weight[SIDE_MAIN]) &&
            weight_is_empty(&weight[SIDE_BASELINE]))
            continue;
        cost += cost_of(layout, &branch, is_paid);
        must(array_push(&flame->frames, branch.frame));
        if (branch.frame.label)
            push_children(layout, branch, flame);
    }
    free(is_paid);
    return !layout->pending.count;
}

struct flame flame_lay_out(const struct call_tree *tree, bool bottom_up, struct flame_limits limits)
{
    struct layout layout = {tree, bottom_up, limits, rank_labels(tree)};
    layout.weights = must_alloc(tree->nodes.count, sizeof *layout.weights);
    for (size_t node = 0; node < tree->nodes.count; node++)
        add_sides(layout.weights[node], tree->nodes.items[node].self);
    if (!bottom_up)
        place_walkers_top_down(&layout);

    struct flame flame = {0};
    double *share = &layout.limits.least_share;
    while (!try_layout(&layout, &flame))
        *share = *share < FIRST_SHARE ? FIRST_SHARE : *share * SHARE_GROWTH;

    free(layout.ranks);
    free(layout.weights);
    free(layout.first_child);
    array_free(&layout.walkers);
    array_free(&layout.pending);
    return flame;
}
