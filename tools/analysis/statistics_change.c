/* The change between two medians, with the interval that inverting the rank test gives. */
#include "analysis/statistics.h"

#include "analysis/describe.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

#define MOST_EXACT_PAIRS 2500
#define NORMAL_QUANTILE 1.959963984540054 /* at 97.5% */

/* Every value of one side against every value of the other: too many to keep. */
struct pairs {
    struct sorted_values before;
    struct sorted_values after;
    bool as_ratios; /* else as differences */
};

/*
 * The interval runs from the pair of this rank to the same rank from the top; 0 if even the
 * outermost pairs would not give 95%. Without ties, the rank test's U has the coefficients of a
 * Gaussian binomial as its distribution.
 */
static uint64_t critical_rank(size_t before, size_t after)
{
    double pairs = (double)before * (double)after;
    if (pairs > MOST_EXACT_PAIRS) {
        double deviation = sqrt(pairs * (double)(before + after + 1) / 12);
        return (uint64_t)fmax(0, floor(pairs / 2 + 0.5 - NORMAL_QUANTILE * deviation));
    }
    size_t half = before * after / 2 + 1;
    double *ways = must_alloc(half, sizeof *ways);
    double all = ways[0] = 1;
    for (size_t i = 1; i <= before; i++) {
        for (size_t u = half; u-- > after + i;)
            ways[u] -= ways[u - after - i];
        for (size_t u = i; u < half; u++)
            ways[u] += ways[u - i];
        all = all * (double)(after + i) / (double)i;
    }
    size_t rank = 0;
    for (double tail = ways[0]; rank + 1 < half && tail < all * SIGNIFICANCE / 2;)
        tail += ways[++rank];
    free(ways);
    return rank;
}

/* Rises with `after`, and falls with `before`. */
static double pair_at(const struct pairs *pairs, size_t before, size_t after)
{
    double first = pairs->before.values[before];
    double difference = pairs->after.values[after] - first;
    return pairs->as_ratios ? pairs->after.values[after] / first : difference;
}

/* The pair of a rank from 1, by halving a range whose ends are always pairs themselves. */
static double pair_of_rank(const struct pairs *pairs, uint64_t rank)
{
    double low = pair_at(pairs, pairs->before.count - 1, 0);
    double high = pair_at(pairs, 0, pairs->after.count - 1);
    while (low < high) {
        double middle = low + (high - low) / 2;
        if (!(middle < high))
            middle = low;
        double nearest_below = low;
        double nearest_above = high;
        uint64_t below = 0;
        for (size_t before = 0, after = 0; before < pairs->before.count; before++) {
            while (after < pairs->after.count && pair_at(pairs, before, after) <= middle)
                after++;
            below += after;
            if (after)
                nearest_below = fmax(nearest_below, pair_at(pairs, before, after - 1));
            if (after < pairs->after.count)
                nearest_above = fmin(nearest_above, pair_at(pairs, before, after));
        }
        if (below >= rank)
            high = nearest_below;
        else
            low = nearest_above;
    }
    return low;
}

struct change change_between(struct sorted_values before, struct sorted_values after)
{
    double from = quantile_of_sorted(before.values, before.count, 0.5);
    double to = quantile_of_sorted(after.values, after.count, 0.5);
    if (from <= 0)
        return (struct change){.value = to > 0 ? INFINITY : 0};
    struct change change = {.value = (to - from) / from};
    uint64_t rank = critical_rank(before.count, after.count);
    if (!rank)
        return change;

    struct pairs pairs = {before, after, before.values[0] > 0};
    double low = pair_of_rank(&pairs, rank);
    double high = pair_of_rank(&pairs, (uint64_t)before.count * after.count + 1 - rank);
    /* In lopsided data the medians can differ by more than most pairs do. */
    change.low = fmin(change.value, pairs.as_ratios ? low - 1 : fmax(-1, low / from));
    change.high = fmax(change.value, pairs.as_ratios ? high - 1 : high / from);
    change.has_interval = true;
    return change;
}
