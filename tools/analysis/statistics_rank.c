/* The rank test, and the correction for making many. */
#include "analysis/statistics.h"

#include "base/array.h"
#include "support/memory.h"

#include <math.h>

/* Enough for 50 values a side without ties, and for any number in which most are tied. */
#define EXACT_WORK_LIMIT 5e7

/* Equal values, from both sides together. */
struct tie {
    size_t count;
    size_t chosen; /* how many are on the smaller side */
    int64_t score; /* twice their mean rank, less that of the largest tie */
};

struct ranking {
    ARRAY(struct tie) ties; /* in ascending order */
    size_t total;
    size_t chosen;
    size_t largest;   /* the position of the largest tie, whose score is 0 */
    int64_t observed; /* the sum of the smaller side's scores */
};

static size_t take_equal(struct sorted_values *side, double value)
{
    size_t taken = 0;
    while (taken < side->count && side->values[taken] <= value)
        taken++;
    side->values += taken;
    side->count -= taken;
    return taken;
}

static struct ranking rank(struct sorted_values small, struct sorted_values large)
{
    struct ranking ranking = {.chosen = small.count};
    do {
        bool from_small = small.count && (!large.count || *small.values < *large.values);
        double value = from_small ? *small.values : *large.values;
        struct tie tie = {.chosen = take_equal(&small, value)};
        tie.count = tie.chosen + take_equal(&large, value);
        tie.score = (int64_t)(2 * ranking.total + tie.count + 1);
        ranking.total += tie.count;
        must(array_push(&ranking.ties, tie));
        if (tie.count > ranking.ties.items[ranking.largest].count)
            ranking.largest = ranking.ties.count - 1;
    } while (small.count || large.count);

    int64_t origin = ranking.ties.items[ranking.largest].score;
    for (size_t i = 0; i < ranking.ties.count; i++) {
        struct tie *tie = &ranking.ties.items[i];
        tie->score -= origin;
        ranking.observed += tie->score * (int64_t)tie->chosen;
    }
    return ranking;
}

/* The chance that given `in` values all fall on the smaller side, and given `out` others do not. */
static double chance_of_pattern(size_t total, size_t chosen, size_t in, size_t out)
{
    if (in > chosen || out > total - chosen)
        return 0;
    double chance = 1;
    for (size_t i = 0; i < in; i++)
        chance *= (double)(chosen - i) / (double)(total - i);
    for (size_t i = 0; i < out; i++)
        chance *= (double)(total - chosen - i) / (double)(total - in - i);
    return chance;
}

/* When the smaller side holds the lowest values, or the highest. */
struct extreme {
    double chance;
    int64_t reach; /* no part of any smaller side sums further from 0 in that direction */
};

static struct extreme extreme_of(const struct ranking *ranking, bool highest)
{
    struct extreme extreme = {0};
    size_t count = ranking->ties.count;
    size_t in = 0;
    for (size_t i = 0; i < count; i++) {
        const struct tie *tie = &ranking->ties.items[highest ? count - 1 - i : i];
        size_t wanted = ranking->chosen - in;
        if ((tie->score > 0) == highest)
            extreme.reach += tie->score * (int64_t)(tie->count < wanted ? tie->count : wanted);
        if (tie->count >= wanted) {
            size_t out = ranking->total - in - tie->count;
            extreme.chance = chance_of_pattern(ranking->total, ranking->chosen, in, out);
            break;
        }
        in += tie->count;
    }
    return extreme;
}

/*
 * ways[k * width + sum - lowest] counts the sets of k values, outside the largest tie, whose scores
 * have that sum. Leaving that tie out is what keeps large, mostly tied samples exact.
 */
static double *count_ways(const struct ranking *ranking, size_t most, int64_t lowest, size_t width)
{
    double *ways = must_alloc((most + 1) * width, sizeof *ways);
    struct filled {
        int64_t from, until;
    } *filled = must_alloc(most + 1, sizeof *filled);
    ways[-lowest] = 1;
    filled[0] = (struct filled){-lowest, 1 - lowest};
    size_t seen = 0;
    for (size_t t = 0; t < ranking->ties.count; t++) {
        const struct tie *tie = &ranking->ties.items[t];
        for (size_t copy = 0; tie->score && copy < tie->count; copy++) {
            seen++;
            for (size_t k = seen < most ? seen : most; k; k--) {
                const double *fewer = ways + (k - 1) * width;
                double *row = ways + k * width;
                for (int64_t at = filled[k - 1].from; at < filled[k - 1].until; at++)
                    row[at + tie->score] += fewer[at];
                /* Scores ascend, so a row's first set is its lowest and its latest the highest. */
                if (k == seen)
                    filled[k].from = filled[k - 1].from + tie->score;
                filled[k].until = filled[k - 1].until + tie->score;
            }
        }
    }
    free(filled);
    return ways;
}

static bool find_exact_p(const struct ranking *ranking, int64_t lowest, int64_t highest, double *p)
{
    size_t others = ranking->total - ranking->ties.items[ranking->largest].count;
    size_t most = others < ranking->chosen ? others : ranking->chosen;
    if ((double)others * (double)most * (double)(highest - lowest) > EXACT_WORK_LIMIT)
        return false;
    size_t width = (size_t)(highest - lowest) + 1;
    double *ways = count_ways(ranking, most, lowest, width);
    double below = 0;
    double above = 0;
    for (size_t k = 0; k <= most; k++) {
        double chance = chance_of_pattern(ranking->total, ranking->chosen, k, others - k);
        for (size_t at = 0; at < width; at++) {
            int64_t sum = lowest + (int64_t)at;
            below += sum <= ranking->observed ? ways[k * width + at] * chance : 0;
            above += sum >= ranking->observed ? ways[k * width + at] * chance : 0;
        }
    }
    free(ways);
    *p = fmin(1, 2 * fmin(below, above));
    return true;
}

static double normal_p(const struct ranking *ranking)
{
    double total = (double)ranking->total;
    double chosen = (double)ranking->chosen;
    double mean = 0;
    for (size_t i = 0; i < ranking->ties.count; i++)
        mean += (double)ranking->ties.items[i].score * (double)ranking->ties.items[i].count / total;
    double squares = 0;
    for (size_t i = 0; i < ranking->ties.count; i++) {
        double distance = (double)ranking->ties.items[i].score - mean;
        squares += distance * distance * (double)ranking->ties.items[i].count;
    }
    double variance = squares * chosen * (total - chosen) / (total * (total - 1));
    /* Half a rank is the continuity correction, and scores are doubled ranks. */
    double distance = fabs((double)ranking->observed - chosen * mean) - 1;
    return fmin(1, erfc(distance / sqrt(2 * variance)));
}

struct rank_test rank_test(struct sorted_values before, struct sorted_values after)
{
    struct ranking ranking =
        before.count <= after.count ? rank(before, after) : rank(after, before);
    struct extreme low = extreme_of(&ranking, false);
    struct extreme high = extreme_of(&ranking, true);
    struct rank_test test = {.least_p = fmin(1, 2 * fmin(low.chance, high.chance))};
    test.exact = find_exact_p(&ranking, low.reach, high.reach, &test.p);
    if (!test.exact)
        test.p = fmax(normal_p(&ranking), test.least_p);
    array_free(&ranking.ties);
    return test;
}

double rank_test_least_p(size_t before, size_t after)
{
    return fmin(1, 2 * chance_of_pattern(before + after, before, before, 0));
}

size_t runs_needed(size_t tests)
{
    size_t runs = 1;
    while (rank_test_least_p(runs, runs) * (double)(tests ? tests : 1) >= SIGNIFICANCE)
        runs++;
    return runs;
}

static int by_p(const void *first, const void *second)
{
    double a = **(double *const *)first;
    double b = **(double *const *)second;
    return (a > b) - (a < b);
}

void holm_adjust(double *p, size_t count)
{
    double **ascending = (double **)must_alloc(count + 1, sizeof *ascending);
    for (size_t i = 0; i < count; i++)
        ascending[i] = &p[i];
    qsort((void *)ascending, count, sizeof *ascending, by_p);
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, fmin(1, *ascending[i] * (double)(count - i)));
        *ascending[i] = highest;
    }
    free((void *)ascending);
}
