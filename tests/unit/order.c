/* Ordering records across rings. */
#include "ingest/order.h"
#include "base/array.h"
#include "lib/seeded.h"
#include "lib/tap.h"

#define RINGS 5
#define MEBIBYTE ((size_t)1 << 20)

/* Each record's tag is its number in the order added, and its bytes follow from that. */
struct seen {
    uint64_t count;
    uint64_t refuse_at;
    struct timed_record last;
    bool disordered;
    bool corrupt;
};

static uint32_t size_for(uint32_t tag)
{
    return tag % 997 == 0 ? 65528 : tag % 61;
}

static bool take(void *context, const struct timed_record *record)
{
    struct seen *seen = context;
    if (seen->count++)
        seen->disordered |= record->time < seen->last.time ||
                            (record->time == seen->last.time && record->tag < seen->last.tag);
    seen->last = *record;
    seen->corrupt |= record->size != size_for(record->tag) || (uintptr_t)record->bytes % 8;
    for (uint32_t i = 0; i < record->size; i++)
        seen->corrupt |= ((const uint8_t *)record->bytes)[i] != (uint8_t)record->tag;
    return seen->count != seen->refuse_at;
}

static bool add(struct order *order, uint64_t time, uint32_t tag)
{
    static uint8_t bytes[65528];
    memset(bytes, (uint8_t)tag, size_for(tag));
    return order_add(order, &(struct timed_record){time, tag, size_for(tag), bytes});
}

/* Time passes while the rings are read one after another, as it does for the recorder. */
static void test_rings(void)
{
    struct seen seen = {0};
    struct order *order = order_open(64 * MEBIBYTE, take, &seen);
    uint64_t seed = 1, now = 1, read_until[RINGS] = {0};
    uint32_t added = 0, added_a_round_ago = 0;
    bool prompt = true;
    for (int round = 0; round < 200; round++) {
        for (size_t ring = 0; ring < RINGS; ring++) {
            now += seeded_below(&seed, 100);
            for (uint64_t time = read_until[ring]; (time += seeded_below(&seed, 4)) <= now;)
                add(order, time, added++);
            read_until[ring] = now;
        }
        order_end_round(order);
        prompt &= seen.count >= added_a_round_ago;
        added_a_round_ago = added;
    }
    ok(prompt, "no record is held for more than one round");
    ok(seen.count < added, "the latest round is held back");
    order_end_round(order);
    is_number(seen.count, added, "an empty round releases it");
    ok(!seen.disordered, "records come in time order, and equal times in the order added");
    ok(!seen.corrupt, "with their bytes whole and aligned");

    add(order, 7, added);
    order_flush(order);
    is_number(seen.last.time, 7, "a record from long ago keeps its time");
    order_close(order);
}

static void test_without_rounds(void)
{
    struct seen seen = {0};
    struct order *order = order_open(64 * MEBIBYTE, take, &seen);
    uint64_t seed = 2;
    for (uint32_t tag = 0; tag < 20000; tag++)
        add(order, seeded_below(&seed, 500), tag);
    order_flush(order);
    ok(seen.count == 20000 && !seen.disordered && !seen.corrupt, "any order at all is sorted");
    order_close(order);

    seen = (struct seen){0};
    order = order_open(2 * MEBIBYTE, take, &seen);
    uint64_t most_held = 0;
    for (uint32_t tag = 0; tag < 200000; tag++) {
        add(order, tag, tag);
        most_held = tag - seen.count + 1 > most_held ? tag - seen.count + 1 : most_held;
    }
    /* A record takes over 100 bytes on average. */
    ok(most_held < 2 * MEBIBYTE / 100 && !seen.disordered, "the memory limit holds");
    seen.refuse_at = seen.count + 1;
    ok(!order_flush(order) && seen.count == seen.refuse_at, "a refusal stops the delivery");
    order_close(order);
}

int main(void)
{
    test_rings();
    test_without_rounds();
    return done_testing();
}
