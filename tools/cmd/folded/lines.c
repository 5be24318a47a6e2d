/*
 * Frames that differ can read the same, so the profiles are merged into a tree of labels. Walking
 * that in order gives sorted lines without ever holding more than one.
 */
#include "cmd/folded/lines.h"

#include "cli/folded_name.h"
#include "support/memory.h"

#include <inttypes.h>

struct label_node {
    uint32_t parent;
    uint32_t label;
    uint64_t weights[MAX_WEIGHTS];
    bool has_line;
    bool has_children;
};

struct label_tree {
    struct interner labels;
    ARRAY(struct label_node) nodes;
    struct hash_index index;
};

static void add_id(struct buffer *text, char before, int32_t id)
{
    if (id < 0)
        buffer_printf(text, "%c?", before);
    else
        buffer_printf(text, "%c%" PRId32, before, id);
}

static void describe_thread(struct buffer *text, const struct frame *frame, unsigned detail)
{
    for (const char *at = frame->name; *at; at++)
        buffer_add_byte(text, *at == ' ' ? '_' : (uint8_t)*at);
    if (detail & PROFILE_PID)
        add_id(text, '-', frame->pid);
    if (detail & PROFILE_TID)
        add_id(text, '/', frame->tid);
}

static void describe_code(struct buffer *text, const struct frame *frame, bool annotate)
{
    buffer_add_text(text, frame->name);
    if (!*frame->function && frame->marks & FRAME_HAS_OFFSET)
        buffer_printf(text, "+0x%" PRIx64, frame->offset);
    if (*frame->file && frame->line)
        buffer_printf(text, ":%s:%" PRIu32, names_short_module(frame->file), frame->line);
    if (annotate)
        buffer_add_text(text, frame->marks & FRAME_INLINED  ? "_[i]"
                              : frame->marks & FRAME_KERNEL ? "_[k]"
                              : frame->marks & FRAME_JIT    ? "_[j]"
                                                            : "");
}

/* Gives each frame's label. The caller frees the array. */
static uint32_t *label_frames(struct label_tree *tree, const struct profile *profile, bool annotate)
{
    uint32_t *labels = must_alloc(profile->frames.count, sizeof *labels);
    struct buffer text = {0}, label = {0};
    for (size_t at = 0; at < profile->frames.count; at++) {
        const struct frame *frame = &profile->frames.items[at];
        text.size = label.size = 0;
        if (frame->kind == FRAME_THREAD)
            describe_thread(&text, frame, profile->detail);
        else
            describe_code(&text, frame, annotate);
        folded_name_add(&label, must_have(buffer_text(&text)));
        must(interner_add(&tree->labels, label.bytes, label.size, &labels[at]));
    }
    buffer_free(&text);
    buffer_free(&label);
    return labels;
}

static uint32_t labelled_child(struct label_tree *tree, uint32_t parent, uint32_t label)
{
    uint32_t hash = hash_pair(parent, label), node = (uint32_t)tree->nodes.count;
    struct hash_probe probe = hash_index_probe(&tree->index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);)
        if (tree->nodes.items[at].parent == parent && tree->nodes.items[at].label == label)
            return at;
    must(array_push(&tree->nodes, (struct label_node){parent, label}) &&
         hash_index_add(&tree->index, hash, node));
    tree->nodes.items[parent].has_children = true;
    return node;
}

static void merge(struct label_tree *tree, const struct profile *profile, size_t column,
                  struct line_style style)
{
    uint32_t *labels = label_frames(tree, profile, style.annotate);
    uint32_t *merged = must_alloc(profile->nodes.count, sizeof *merged);
    for (size_t at = 1; at < profile->nodes.count; at++) {
        const struct profile_node *from = &profile->nodes.items[at];
        merged[at] = labelled_child(tree, merged[from->parent], labels[from->frame]);
        struct label_node *node = &tree->nodes.items[merged[at]];
        node->weights[column] += style.by_samples ? from->self.samples : from->self.sampled;
        node->has_line |= !weight_is_empty(&from->self);
    }
    free(merged);
    free(labels);
}

/*
 * In byte order "a" < "a.b" < "a;b", so a node's own line and its descendants' lines need not be
 * neighbours. Each node therefore has two steps in its parent's list: 2n, and 2n + 1 to descend.
 */
struct sort_key {
    const char *label;
    uint32_t number; /* twice the label's, plus 1 if a ';' follows it */
};

static int byte_order(const void *left, const void *right)
{
    const struct sort_key *one = left, *other = right;
    const unsigned char *a = (const void *)one->label, *b = (const void *)other->label;
    while (*a && *a == *b)
        a++, b++;
    return (!*a && one->number & 1 ? ';' : *a) - (!*b && other->number & 1 ? ';' : *b);
}

struct steps {
    uint32_t *first; /* by node; 0 ends a list, since the root is in none */
    uint32_t *next;  /* by step */
};

/* Sorts the labels alone, then deals the steps out to their parents from the last label back. */
static struct steps sort_steps(const struct label_tree *tree)
{
    uint32_t key_count = 2 * (uint32_t)tree->labels.keys.count;
    struct sort_key *keys = must_alloc(key_count, sizeof *keys);
    for (uint32_t key = 0; key < key_count; key++)
        keys[key] = (struct sort_key){interner_key(&tree->labels, key / 2), key};
    qsort(keys, key_count, sizeof *keys, byte_order);

    struct steps steps = {must_alloc(tree->nodes.count, sizeof *steps.first),
                          must_alloc(2 * tree->nodes.count, sizeof *steps.next)};
    uint32_t *by_key = must_alloc(key_count, sizeof *by_key);
    for (uint32_t step = 2; step < 2 * tree->nodes.count; step++) {
        const struct label_node *node = &tree->nodes.items[step / 2];
        if (step & 1 ? node->has_children : node->has_line) {
            uint32_t *list = &by_key[2 * node->label + (step & 1)];
            steps.next[step] = *list;
            *list = step;
        }
    }
    while (key_count--) {
        for (uint32_t step = by_key[keys[key_count].number], next; step; step = next) {
            uint32_t *list = &steps.first[tree->nodes.items[step / 2].parent];
            next = steps.next[step];
            steps.next[step] = *list;
            *list = step;
        }
    }
    free(by_key);
    free(keys);
    return steps;
}

static void write_tree(struct output *output, const struct label_tree *tree, size_t columns)
{
    struct steps steps = sort_steps(tree);
    struct buffer callers = {0};
    for (uint32_t step = steps.first[0]; step;) {
        const struct label_node *node = &tree->nodes.items[step / 2];
        const struct interned *label = &tree->labels.keys.items[node->label];
        if (step & 1) {
            buffer_add(&callers, label->bytes, label->size);
            buffer_add_byte(&callers, ';');
            step = steps.first[step / 2];
            continue;
        }
        output_bytes(output, must_have(buffer_text(&callers)), callers.size);
        output_bytes(output, label->bytes, label->size);
        for (size_t column = 0; column < columns; column++) {
            output_char(output, ' ');
            output_unsigned(output, node->weights[column]);
        }
        output_char(output, '\n');
        while (!steps.next[step] && node->parent) {
            step = 2 * node->parent + 1;
            node = &tree->nodes.items[node->parent];
            callers.size -= tree->labels.keys.items[node->label].size + 1;
        }
        step = steps.next[step];
    }
    buffer_free(&callers);
    free(steps.first);
    free(steps.next);
}

void lines_write(struct output *output, const struct profile *profiles, size_t count,
                 struct line_style style)
{
    struct label_tree tree = {0};
    must(array_reserve(&tree.nodes, profiles[0].nodes.count) && array_resize(&tree.nodes, 1));
    for (size_t column = 0; column < count; column++)
        merge(&tree, &profiles[column], column, style);
    hash_index_free(&tree.index);
    write_tree(output, &tree, count);
    interner_free(&tree.labels);
    array_free(&tree.nodes);
}
