#include "analysis/profile_table.h"

#include "analysis/profile_frames.h"
#include "support/memory.h"

#define NO_ROW UINT32_MAX

static const struct {
    unsigned detail;
    enum frame_kind kind; /* of the frames that make rows */
} GROUPINGS[] = {
    [PROFILE_BY_FUNCTION] = {0, FRAME_CODE},
    [PROFILE_BY_MODULE] = {0, FRAME_CODE},
    [PROFILE_BY_COMM] = {PROFILE_COMM | PROFILE_NO_STACKS, FRAME_THREAD},
    [PROFILE_BY_THREAD] = {PROFILE_COMM | PROFILE_PID | PROFILE_TID | PROFILE_NO_STACKS,
                           FRAME_THREAD},
    [PROFILE_BY_CPU] = {PROFILE_CPU | PROFILE_NO_STACKS, FRAME_CPU},
    [PROFILE_BY_ADDRESS] = {PROFILE_ADDRESSES | PROFILE_NO_INLINED, FRAME_CODE},
    [PROFILE_BY_LINE] = {PROFILE_LINES, FRAME_CODE},
};

unsigned profile_detail_for(enum profile_by by)
{
    return GROUPINGS[by].detail;
}

/* The frame with only the fields that make a row. */
static struct frame row_key(enum profile_by by, const struct frame *frame)
{
    struct frame key = {.kind = frame->kind, .module = frame->module, .cpu = frame->cpu};
    if (by != PROFILE_BY_MODULE) {
        key.function = frame->function;
        key.comm = frame->comm;
    }
    if (by == PROFILE_BY_THREAD) {
        key.pid = frame->pid;
        key.tid = frame->tid;
    } else if (by == PROFILE_BY_ADDRESS) {
        key.marks = frame->marks & FRAME_HAS_OFFSET;
        key.build_id = frame->build_id;
        key.offset_kind = frame->offset_kind;
        key.offset = frame->offset;
    } else if (by == PROFILE_BY_LINE) {
        key.file = frame->file;
        key.line = frame->line;
    }
    return key;
}

static uint32_t row_of(struct profile_table *table, const struct frame *frame)
{
    if (frame->kind != GROUPINGS[table->by].kind && frame->kind != FRAME_DAMAGED)
        return NO_ROW;
    struct frame key = row_key(table->by, frame);
    uint32_t hash = frame_hash(&key);
    struct hash_probe probe = hash_index_probe(&table->index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        struct frame other = row_key(table->by, &table->rows.items[at].frame);
        if (frame_equals(&key, &other))
            return at;
    }
    uint32_t row = (uint32_t)table->rows.count;
    must(array_push(&table->rows, (struct profile_row){*frame}) &&
         hash_index_add(&table->index, hash, row));
    return row;
}

struct tree_link {
    uint32_t row;
    uint32_t first_child; /* 0 for none, since the root is nobody's child */
    uint32_t next_sibling;
};

/* Gives each node its row, and adds its own weight there. */
static struct tree_link *add_self(struct profile_table *table, const struct profile *profile)
{
    struct tree_link *links = must_alloc(profile->nodes.count, sizeof *links);
    struct {
        bool found;
        uint32_t row;
    } *by_frame = must_alloc(profile->frames.count, sizeof *by_frame);
    bool by_code = GROUPINGS[table->by].kind == FRAME_CODE;
    links[0].row = NO_ROW;
    for (uint32_t at = 1; at < profile->nodes.count; at++) {
        const struct profile_node *node = &profile->nodes.items[at];
        struct tree_link *parent = &links[node->parent];
        links[at] = (struct tree_link){parent->row, 0, parent->first_child};
        parent->first_child = at;
        /* All that is below a thread or a CPU belongs to its row. */
        if (by_code || parent->row == NO_ROW) {
            if (!by_frame[node->frame].found)
                by_frame[node->frame].row = row_of(table, &profile->frames.items[node->frame]);
            by_frame[node->frame].found = true;
            links[at].row = by_frame[node->frame].row;
        }
        if (links[at].row != NO_ROW)
            weight_add(&table->rows.items[links[at].row].self, &node->self);
    }
    free(by_frame);
    return links;
}

/* Walks the tree depth first. Only a row's outermost node on a path adds to it. */
static void add_inclusive(struct profile_table *table, const struct profile *profile,
                          const struct tree_link *links)
{
    struct weight *inclusive = profile_inclusive(profile);
    uint32_t *on_path = must_alloc(table->rows.count + 1, sizeof *on_path);
    for (uint32_t node = links[0].first_child; node;) {
        uint32_t row = links[node].row;
        if (row != NO_ROW && !on_path[row]++)
            weight_add(&table->rows.items[row].inclusive, &inclusive[node]);
        uint32_t next = links[node].first_child;
        for (; !next && node; node = profile->nodes.items[node].parent) {
            if (links[node].row != NO_ROW)
                on_path[links[node].row]--;
            next = links[node].next_sibling;
        }
        node = next;
    }
    free(on_path);
    free(inclusive);
}

void profile_table_add(struct profile_table *table, const struct profile *profile)
{
    if (profile->nodes.count <= 1)
        return;
    struct tree_link *links = add_self(table, profile);
    add_inclusive(table, profile, links);
    free(links);
    weight_add(&table->total, &profile->total);
    table->without_period += profile->without_period;
    table->unnamed += profile->unnamed;
    table->damaged += profile->damaged;
}

#define ORDER(one, other) (((one) > (other)) - ((one) < (other)))

static int heavier_first(const struct weight *one, const struct weight *other)
{
    int order = ORDER(other->sampled, one->sampled);
    return order ? order : ORDER(other->samples, one->samples);
}

/* No two rows tie, so the order is the same with every qsort. */
static int by_name(const struct frame *one, const struct frame *other)
{
    const char *ours[] = {one->name, one->module, one->function,
                          one->comm, one->file,   one->build_id};
    const char *theirs[] = {other->name, other->module, other->function,
                            other->comm, other->file,   other->build_id};
    for (size_t at = 0; at < COUNT_OF(ours); at++)
        if (ours[at] != theirs[at])
            return strcmp(ours[at], theirs[at]);
    int orders[] = {ORDER(one->line, other->line),   ORDER(one->offset, other->offset),
                    ORDER(one->pid, other->pid),     ORDER(one->tid, other->tid),
                    ORDER(one->cpu, other->cpu),     ORDER(one->kind, other->kind),
                    ORDER(one->marks, other->marks), ORDER(one->offset_kind, other->offset_kind)};
    for (size_t at = 0; at < COUNT_OF(orders); at++)
        if (orders[at])
            return orders[at];
    return 0;
}

static int self_first(const void *left, const void *right)
{
    const struct profile_row *one = left, *other = right;
    int order = heavier_first(&one->self, &other->self);
    if (!order)
        order = heavier_first(&one->inclusive, &other->inclusive);
    return order ? order : by_name(&one->frame, &other->frame);
}

static int inclusive_first(const void *left, const void *right)
{
    const struct profile_row *one = left, *other = right;
    int order = heavier_first(&one->inclusive, &other->inclusive);
    return order ? order : self_first(left, right);
}

void profile_table_sort(struct profile_table *table, bool by_inclusive)
{
    hash_index_free(&table->index);
    if (table->rows.count)
        qsort(table->rows.items, table->rows.count, sizeof *table->rows.items,
              by_inclusive ? inclusive_first : self_first);
}

void profile_table_free(struct profile_table *table)
{
    array_free(&table->rows);
    hash_index_free(&table->index);
    *table = (struct profile_table){.by = table->by};
}
