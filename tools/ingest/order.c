/*
 * Records are appended to a chain of blocks. Each ring is in order already, so they form a few long
 * ascending streaks, which a heap merges without moving a record.
 */
#include "ingest/order.h"

#include "base/array.h"
#include "support/memory.h"

#define BLOCK_BYTES ((size_t)256 * 1024)
#define SPARE_BLOCKS 16

struct held_record {
    uint64_t time;
    uint32_t tag;
    uint32_t size;
};

struct block {
    struct block *previous;
    struct block *next;
    size_t capacity;
    size_t used;
    size_t pending; /* records not yet delivered */
    uint64_t words[];
};

/* Consecutive records whose times never fall. */
struct streak {
    uint64_t time;   /* of its first pending record */
    uint64_t serial; /* breaks ties in favour of what came first */
    struct block *block;
    size_t offset;
    size_t pending;
};

struct order {
    order_deliver_fn *deliver;
    void *context;
    size_t memory_limit;
    size_t memory; /* in the chain of blocks */
    struct block *newest;
    ARRAY(struct block *) spares;
    ARRAY(struct streak) heap;
    struct streak growing; /* joins the heap when it ends */
    uint64_t growing_end;  /* the time of its last record */
    uint64_t streaks;
    uint64_t round_end; /* the newest time in this round */
    uint64_t previous_round_end;
};

static size_t held_size(uint32_t size)
{
    return sizeof(struct held_record) + (((size_t)size + 7) & ~(size_t)7);
}

static struct held_record *record_at(struct block *block, size_t offset)
{
    return (struct held_record *)(block->words + offset / 8);
}

static void add_block(struct order *order, size_t needed)
{
    size_t capacity = needed > BLOCK_BYTES ? needed : BLOCK_BYTES;
    struct block *block = capacity == BLOCK_BYTES && order->spares.count
                              ? order->spares.items[--order->spares.count]
                              : must_have(malloc(sizeof *block + capacity));
    *block = (struct block){.previous = order->newest, .capacity = capacity};
    if (order->newest)
        order->newest->next = block;
    order->newest = block;
    order->memory += capacity;
}

static void drop_block(struct order *order, struct block *block)
{
    if (block->previous)
        block->previous->next = block->next;
    if (block->next)
        block->next->previous = block->previous;
    else
        order->newest = block->previous;
    order->memory -= block->capacity;
    if (block->capacity == BLOCK_BYTES && order->spares.count < SPARE_BLOCKS)
        must(array_push(&order->spares, block));
    else
        free(block);
}

static bool comes_before(const struct streak *a, const struct streak *b)
{
    return a->time != b->time ? a->time < b->time : a->serial < b->serial;
}

static void end_streak(struct order *order)
{
    if (!order->growing.pending)
        return;
    must(array_push(&order->heap, order->growing));
    struct streak *heap = order->heap.items;
    size_t at = order->heap.count - 1;
    for (; at && comes_before(&order->growing, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = order->growing;
    order->growing.pending = 0;
}

static void sink_top(struct order *order)
{
    struct streak *heap = order->heap.items;
    for (size_t at = 0, child = 1; child < order->heap.count; at = child, child = 2 * at + 1) {
        if (child + 1 < order->heap.count && comes_before(&heap[child + 1], &heap[child]))
            child++;
        if (!comes_before(&heap[child], &heap[at]))
            break;
        struct streak swapped = heap[at];
        heap[at] = heap[child];
        heap[child] = swapped;
    }
}

static bool deliver_oldest(struct order *order)
{
    struct streak *oldest = &order->heap.items[0];
    struct block *block = oldest->block;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a block lasts while a record in it is pending. */
    const struct held_record *held = record_at(block, oldest->offset);
    struct timed_record record = {held->time, held->tag, held->size, held + 1};

    if (--oldest->pending) {
        oldest->offset += held_size(held->size);
        if (oldest->offset == block->used) {
            oldest->block = block->next;
            oldest->offset = 0;
        }
        oldest->time = record_at(oldest->block, oldest->offset)->time;
    } else {
        *oldest = order->heap.items[--order->heap.count];
    }
    sink_top(order);

    bool accepted = order->deliver(order->context, &record);
    if (!--block->pending)
        drop_block(order, block);
    return accepted;
}

static bool deliver_until(struct order *order, uint64_t time)
{
    end_streak(order);
    while (order->heap.count && order->heap.items[0].time <= time)
        if (!deliver_oldest(order))
            return false;
    return true;
}

static size_t memory_held(const struct order *order)
{
    return order->memory + order->heap.count * sizeof(struct streak);
}

static bool make_room(struct order *order)
{
    end_streak(order);
    while (order->heap.count && memory_held(order) > order->memory_limit / 2)
        if (!deliver_oldest(order))
            return false;
    return true;
}

struct order *order_open(size_t memory_limit, order_deliver_fn *deliver, void *context)
{
    struct order *order = must_alloc(1, sizeof *order);
    order->deliver = deliver;
    order->context = context;
    order->memory_limit = memory_limit > 4 * BLOCK_BYTES ? memory_limit : 4 * BLOCK_BYTES;
    return order;
}

void order_close(struct order *order)
{
    if (!order)
        return;
    for (struct block *block = order->newest, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    for (size_t i = 0; i < order->spares.count; i++)
        free(order->spares.items[i]);
    array_free(&order->spares);
    array_free(&order->heap);
    free(order);
}

bool order_add(struct order *order, const struct timed_record *record)
{
    size_t size = held_size(record->size);
    if (!order->newest || size > order->newest->capacity - order->newest->used)
        add_block(order, size);
    struct block *block = order->newest;

    if (record->time < order->growing_end)
        end_streak(order);
    if (!order->growing.pending)
        order->growing = (struct streak){record->time, order->streaks++, block, block->used, 0};
    order->growing.pending++;
    order->growing_end = record->time;
    if (record->time > order->round_end)
        order->round_end = record->time;

    struct held_record *held = record_at(block, block->used);
    *held = (struct held_record){record->time, record->tag, record->size};
    if (record->size)
        memcpy(held + 1, record->bytes, record->size);
    block->used += size;
    block->pending++;
    return memory_held(order) <= order->memory_limit || make_room(order);
}

bool order_end_round(struct order *order)
{
    uint64_t safe_until = order->previous_round_end;
    order->previous_round_end = order->round_end;
    order->round_end = 0;
    return deliver_until(order, safe_until);
}

bool order_flush(struct order *order)
{
    return deliver_until(order, UINT64_MAX);
}
