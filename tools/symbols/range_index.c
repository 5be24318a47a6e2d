#include "symbols/range_index.h"

#include "support/memory.h"

void range_index_add(struct range_index *index, uint64_t start, uint64_t end, size_t value)
{
    if (start < end && value < UINT32_MAX && index->ranges.count < UINT32_MAX)
        must(array_push(&index->ranges, (struct range){start, end, (uint32_t)value, 0}));
}

static int compare_ranges(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

void range_index_seal(struct range_index *index)
{
    struct range *ranges = index->ranges.items;
    size_t count = index->ranges.count;
    size_t in_order = 1;
    while (in_order < count && compare_ranges(&ranges[in_order - 1], &ranges[in_order]) <= 0)
        in_order++;
    if (in_order < count)
        qsort(ranges, count, sizeof *ranges, compare_ranges);

    for (size_t i = 0; i < count; i++) {
        uint32_t outer = (uint32_t)i;
        while (outer && ranges[outer - 1].end <= ranges[i].start)
            outer = ranges[outer - 1].outer;
        ranges[i].outer = outer;
    }
}

const struct range *range_index_find(const struct range_index *index, uint64_t address)
{
    const struct range *ranges = index->ranges.items;
    size_t begun = 0;
    for (size_t high = index->ranges.count; begun < high;) {
        size_t middle = begun + (high - begun) / 2;
        if (ranges[middle].start <= address)
            begun = middle + 1;
        else
            high = middle;
    }
    const struct range *best = NULL;
    for (size_t at = begun; at; at = ranges[at - 1].outer) {
        const struct range *range = &ranges[at - 1];
        if (address < range->end && (!best || range->end - range->start < best->end - best->start))
            best = range;
    }
    return best;
}

void range_index_free(struct range_index *index)
{
    array_free(&index->ranges);
}
