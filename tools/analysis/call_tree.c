#include "analysis/call_tree.h"

#include "support/memory.h"

struct tree_label tree_label_of(const struct frame *frame)
{
    return (struct tree_label){frame->name, frame->module, frame->kind,
                               frame->marks & (FRAME_KERNEL | FRAME_JIT)};
}

const char *tree_label_class(const struct tree_label *label)
{
    static const char *const CLASSES[] = {
        [FRAME_ROOT] = "root",           [FRAME_CODE] = "code",
        [FRAME_THREAD] = "thread",       [FRAME_CPU] = "thread",
        [FRAME_TRUNCATED] = "truncated", [FRAME_DAMAGED] = "damaged",
        [FRAME_LOST] = "lost",           [FRAME_THROTTLED] = "throttled",
        [FRAME_UNSAMPLED] = "unsampled", [FRAME_MULTIPLEXED] = "multiplexed"};
    if (!label)
        return "merged";
    if (label->marks)
        return label->marks & FRAME_KERNEL ? "kernel" : "jit";
    return CLASSES[label->kind];
}

static uint32_t label_number(struct call_tree *tree, const struct frame *frame)
{
    struct tree_label label = tree_label_of(frame);
    if (tree->across_modules)
        label.module = "";
    uint32_t number;
    must(interner_add(&tree->labels, &label, sizeof label, &number));
    return number;
}

static uint32_t node_for(struct call_tree *tree, uint32_t parent, uint32_t label)
{
    uint32_t hash = hash_pair(parent, label);
    struct hash_probe probe = hash_index_probe(&tree->index, hash);
    uint32_t node;
    while (hash_probe_next(&probe, &node))
        if (tree->nodes.items[node].parent == parent && tree->nodes.items[node].label == label)
            return node;
    node = (uint32_t)tree->nodes.count;
    must(hash_index_add(&tree->index, hash, node));
    must(array_push(&tree->nodes, (struct tree_node){parent, label}));
    return node;
}

void call_tree_add(struct call_tree *tree, const struct profile *profile, enum tree_side side)
{
    uint32_t *labels = must_alloc(profile->frames.count, sizeof *labels);
    for (size_t i = 0; i < profile->frames.count; i++)
        labels[i] = label_number(tree, &profile->frames.items[i]);
    if (!tree->nodes.count)
        must(array_push(&tree->nodes, (struct tree_node){0, labels[profile->nodes.items->frame]}));

    uint32_t *places = must_alloc(profile->nodes.count, sizeof *places);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        places[i] = node_for(tree, places[node->parent], labels[node->frame]);
        weight_add(&tree->nodes.items[places[i]].self[side], &node->self);
    }
    weight_add(&tree->total[side], &profile->total);
    free(places);
    free(labels);
}

void call_tree_free(struct call_tree *tree)
{
    interner_free(&tree->labels);
    array_free(&tree->nodes);
    hash_index_free(&tree->index);
}
