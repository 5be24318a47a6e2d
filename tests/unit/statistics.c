/* The rank test, the interval and Holm's correction, against enumeration, tables and simulation. */
#include "analysis/statistics.h"
#include "analysis/describe.h"
#include "base/array.h"
#include "lib/seeded.h"
#include "lib/tap.h"

#include <math.h>

#define MOST 300
#define SIDE(...) \
    ((struct sorted_values){(const double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))})

typedef double draw_fn(uint64_t *seed);

static double draw_skewed(uint64_t *seed)
{
    return 100 - 10 * log(1 - seeded_fraction(seed));
}

static double draw_tied(uint64_t *seed)
{
    return (double)(4000 + seeded_below(seed, 3));
}

static double draw_rare(uint64_t *seed)
{
    return seeded_below(seed, 25) == 0;
}

static struct sorted_values fill(double *values, size_t count, draw_fn *draw, double factor,
                                 uint64_t *seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = draw(seed) * factor;
    sort_ascending(values, count);
    return (struct sorted_values){values, count};
}

/* Twice the pairs that the values in the mask win against the others, a tie being half a win. */
static int doubled_wins(const double *values, size_t count, unsigned mask)
{
    int wins = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if ((mask >> i & 1) && !(mask >> j & 1))
                wins += (values[i] > values[j]) + (values[i] >= values[j]);
    return wins;
}

static double enumerated_p(const double *values, size_t count, size_t chosen, int observed)
{
    double all = 0, below = 0, above = 0;
    for (unsigned mask = 0; mask < 1U << count; mask++) {
        if ((size_t)__builtin_popcount(mask) != chosen)
            continue;
        int wins = doubled_wins(values, count, mask);
        all++;
        below += wins <= observed;
        above += wins >= observed;
    }
    return fmin(1, 2 * fmin(below, above) / all);
}

static void test_against_enumeration(void)
{
    uint64_t seed = 1;
    double worst = 0;
    double worst_least = 0;
    for (int round = 0; round < 300; round++) {
        size_t n = 1 + seeded_below(&seed, 6), m = 1 + seeded_below(&seed, 6);
        double values[12];
        draw_fn *draw = round % 3 ? draw_tied : draw_skewed;
        struct sorted_values before = fill(values, n, draw, 1, &seed);
        struct rank_test test = rank_test(before, fill(values + n, m, draw, 1, &seed));
        unsigned first = (1U << n) - 1;
        double p = enumerated_p(values, n + m, n, doubled_wins(values, n + m, first));
        worst = fmax(worst, fabs(test.p - p) + !test.exact);

        sort_ascending(values, n + m);
        double least =
            fmin(enumerated_p(values, n + m, n, doubled_wins(values, n + m, first)),
                 enumerated_p(values, n + m, n, doubled_wins(values, n + m, first << m)));
        worst_least = fmax(worst_least, fabs(test.least_p - least));
    }
    is_near(worst, 0, 1e-12, "p is that of enumerating every split, with and without ties");
    is_near(worst_least, 0, 1e-12, "least_p is that of the most extreme split");
}

/* Untied sides in which `before` wins just `u` pairs. */
static double p_at(size_t n, size_t m, size_t u)
{
    double before[MOST], after[MOST];
    for (size_t i = 0; i < m; i++)
        after[i] = (double)i;
    for (size_t i = 0; i < n; i++) {
        size_t wins = u < m ? u : m;
        before[i] = (double)wins - 0.9 + 0.001 * (double)i;
        u -= wins;
    }
    sort_ascending(before, n);
    return rank_test((struct sorted_values){before, n}, (struct sorted_values){after, m}).p;
}

static void test_against_tables(void)
{
    /* The largest U that is significant at 5%, two-sided, in the standard tables. */
    static const size_t critical[][3] = {{4, 4, 0},    {5, 5, 2},    {6, 9, 10},    {8, 8, 13},
                                         {10, 10, 23}, {12, 17, 57}, {20, 20, 127}, {30, 30, 317}};
    for (size_t i = 0; i < COUNT_OF(critical); i++) {
        size_t n = critical[i][0], m = critical[i][1], u = critical[i][2];
        ok(p_at(n, m, u) <= 0.05 && p_at(n, m, u + 1) > 0.05,
           "the critical U for %zu and %zu values is %zu", n, m, u);
    }
    is_near(rank_test_least_p(10, 10), 2.0 / 184756, 1e-15, "ten a side reach 2 in 184,756");
    is_number(runs_needed(1), 4, "one test takes four runs a side");
    is_number(runs_needed(7), 6, "seven tests take six, as five reach only 2 in 252");
    is_number(runs_needed(4618), 10, "ten runs a side serve 4,618 tests");
    is_number(runs_needed(4619), 11, "and no more");
}

static void test_holm(void)
{
    double p[] = {0.04, 0.005, 0.03, 0.01, 0.9, 0.6};
    const double expected[] = {0.12, 0.03, 0.12, 0.05, 1, 1};
    holm_adjust(p, COUNT_OF(p));
    for (size_t i = 0; i < COUNT_OF(p); i++)
        is_near(p[i], expected[i], 1e-12, "Holm's step-down gives p-value %zu its factor", i + 1);
}

static void test_false_alarms(const char *name, draw_fn *draw, size_t runs, double at_least)
{
    enum { ROUNDS = 2000 };
    uint64_t seed = 2;
    double alarms = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double before[MOST], after[MOST];
        struct sorted_values first = fill(before, runs, draw, 1, &seed);
        alarms += rank_test(first, fill(after, runs, draw, 1, &seed)).p < SIGNIFICANCE;
    }
    ok(alarms / ROUNDS <= 0.06 && alarms / ROUNDS >= at_least,
       "at most about 5%% of equal pairs of %zu %s values differ (%.1f%%)", runs, name,
       100 * alarms / ROUNDS);
}

static void test_coverage(size_t runs)
{
    enum { ROUNDS = 2000 };
    uint64_t seed = 3;
    double covered = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double before[MOST], after[MOST];
        struct sorted_values first = fill(before, runs, draw_skewed, 1, &seed);
        struct change change = change_between(first, fill(after, runs, draw_skewed, 1.5, &seed));
        covered += change.has_interval && change.low <= 0.5 && change.high >= 0.5;
    }
    is_near(covered / ROUNDS, 0.96, 0.022,
            "with %zu runs a side, the interval covers a true +50%% (%.1f%%)", runs,
            100 * covered / ROUNDS);
}

static void test_changes(void)
{
    struct change change = change_between(SIDE(10, 20, 40, 50, 80), SIDE(100, 110, 120, 130, 140));
    is_near(change.value, 2, 1e-12, "the change is from median to median");
    /* With a critical U of 2, the interval runs from the third ratio to the third from last. */
    is_near(change.low, 120.0 / 80 - 1, 1e-12, "the interval starts at the third lowest ratio");
    is_near(change.high, 120.0 / 10 - 1, 1e-12, "and ends at the third highest");

    change = change_between(SIDE(2000, 2000, 2000, 2000), SIDE(3000, 3000, 3000, 3000));
    ok(change.low == 0.5 && change.high == 0.5, "counts that never vary give an exact change");
    ok(!change_between(SIDE(1, 2, 3), SIDE(4, 5, 6)).has_interval, "three a side give no interval");
    ok(isinf(change_between(SIDE(0, 0, 0, 1), SIDE(4, 5, 6, 7)).value),
       "a rise from 0 is infinite");
    change = change_between(SIDE(0, 4, 4, 4), SIDE(6, 6, 6, 6));
    ok(change.low == 0.5 && change.high == 1.5, "a 0 in the baseline leaves the interval finite");
}

int main(void)
{
    test_against_enumeration();
    test_against_tables();
    test_holm();
    test_changes();
    test_false_alarms("skewed", draw_skewed, 10, 0.03);
    test_false_alarms("skewed", draw_skewed, 100, 0.035);
    test_false_alarms("heavily tied", draw_tied, 10, 0.01);
    test_false_alarms("heavily tied", draw_tied, 200, 0.035);
    test_false_alarms("mostly zero", draw_rare, 100, 0);
    test_coverage(5);
    test_coverage(10);
    test_coverage(60);
    return done_testing();
}
