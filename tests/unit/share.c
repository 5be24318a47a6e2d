/* Intervals of shares: against published values, and by how often they cover a known share. */
#include "analysis/share.h"
#include "lib/seeded.h"
#include "lib/tap.h"

#include <math.h>

#define TRIALS 4000

static struct weight equal_periods(uint64_t samples, uint64_t period)
{
    return (struct weight){samples, samples * period, (double)(samples * period * period)};
}

/* The expected bounds are scipy's binomtest(k, n).proportion_ci(method="wilson"). */
static void check_wilson(uint64_t hits, uint64_t samples, double low, double high)
{
    struct weight part = equal_periods(hits, 250), whole = equal_periods(samples, 250);
    struct share share = share_of(&part, &whole);
    ok(fabs(share.low - low) < 1e-6 && fabs(share.high - high) < 1e-6,
       "with equal periods, %d of %d has Wilson's interval", (int)hits, (int)samples);
}

enum periods { EQUAL, EXPONENTIAL, LONGER_INSIDE, SHORTER_INSIDE };

static uint64_t draw_period(uint64_t *seed, enum periods periods, bool inside)
{
    if (periods == EQUAL)
        return 1000;
    if (periods == EXPONENTIAL)
        return 1 + (uint64_t)(-1000 * log(1 - seeded_fraction(seed)));
    return (500 + seeded_below(seed, 1001)) * (inside == (periods == LONGER_INSIDE) ? 10 : 1);
}

/* Each sample falls inside with this chance. The true share follows from the mean periods. */
static void check_coverage(const char *what, enum periods periods, double chance, int samples)
{
    double inside_mean = periods == LONGER_INSIDE ? 10 : 1;
    double outside_mean = periods == SHORTER_INSIDE ? 10 : 1;
    double truth = chance * inside_mean / (chance * inside_mean + (1 - chance) * outside_mean);
    uint64_t seed = 1;
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct weight part = {0}, whole = {0};
        for (int i = 0; i < samples; i++) {
            bool inside = seeded_fraction(&seed) < chance;
            struct weight sample = equal_periods(1, draw_period(&seed, periods, inside));
            weight_add(&whole, &sample);
            if (inside)
                weight_add(&part, &sample);
        }
        struct share share = share_of(&part, &whole);
        covered += share.low <= truth && truth <= share.high;
    }
    double percent = 100.0 * covered / TRIALS;
    is_near(percent, 95, 2, "intervals cover a share of %.0f%% in %d samples of %s (%.1f%%)",
            100 * truth, samples, what, percent);
}

int main(void)
{
    check_wilson(81, 263, 0.255289, 0.366210);
    check_wilson(0, 20, 0, 0.161125);
    check_wilson(1, 29, 0.006113, 0.171755);
    check_wilson(20, 20, 0.838875, 1);

    check_coverage("equal period", EQUAL, 0.3, 47);
    check_coverage("equal period", EQUAL, 0.5, 400);
    check_coverage("equal period", EQUAL, 0.02, 2000);
    check_coverage("varying period", EXPONENTIAL, 0.3, 100);
    check_coverage("varying period", EXPONENTIAL, 0.5, 400);
    check_coverage("varying period", EXPONENTIAL, 0.05, 2000);
    check_coverage("which it has the long periods", LONGER_INSIDE, 0.05, 1000);
    check_coverage("which it has the short periods", SHORTER_INSIDE, 0.9, 1000);

    struct weight uneven = {2, 4, 10}, nothing = {0}, no_periods = {10}, some = {3};
    is_near(weight_effective_samples(&uneven), 1.6, 1e-12, "periods 1 and 3 are worth 1.6 samples");
    is_near(share_of(&some, &no_periods).value, 0.3, 1e-12, "without periods, shares go by count");
    struct share none = share_of(&nothing, &nothing);
    ok(none.low == 0 && none.high == 1, "no samples say nothing of a share");
    return done_testing();
}
