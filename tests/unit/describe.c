#include "analysis/describe.h"
#include "analysis/derived.h"
#include "base/array.h"
#include "lib/tap.h"

#include <math.h>

static void test_describe(void)
{
    const double values[] = {9, 4, 2, 5, 4, 7, 4, 5};
    struct description got = describe(values, COUNT_OF(values));
    is_near(got.mean, 5, 1e-12, "the mean is the sum over the count");
    is_near(got.deviation, sqrt(32.0 / 7), 1e-12, "the deviation is the sample's, over n - 1");
    is_near(got.median, 4.5, 0, "an even count has its median between two values");
    ok(got.minimum == 2 && got.maximum == 9 && !got.outliers, "an ordinary spread has no outlier");

    const double large[] = {1e15 + 1, 1e15 + 2, 1e15 + 3};
    is_near(describe(large, 3).deviation, 1, 0, "large, close values keep their deviation");
    const double slow[] = {100, 101, 99, 102, 98, 150};
    got = describe(slow, COUNT_OF(slow));
    ok(got.outliers == 1 && is_outlier(&got, 150), "a far value is an outlier");
    const double tied[] = {6000, 6000, 6000, 6000, 6001};
    is_number(describe(tied, 5).outliers, 0, "one more than a count that ties is not");
    const double few[] = {1, 1, 1, 100};
    is_number(describe(few, 4).outliers, 0, "four values are too few to judge");
    is_number(describe(NULL, 0).count, 0, "no values describe nothing");
}

static void test_derive(void)
{
    const struct measured events[] = {
        {"task-clock", "ns", 2e9, true},      {"cpu-cycles", "", 6e9, true},
        {"instructions", "", 9e9, true},      {"instructions:u", "", 4e9, true},
        {"cpu_atom/cycles/", "", 1e9, true},  {"cpu_atom/instructions/", "", 5e8, true},
        {"branches:u", "", 200, true},        {"branch-misses:up", "", 5, true},
        {"cache-references", "", 100, false}, {"cache-misses", "", 50, true}};
#define FIGURE(index) derive(events, COUNT_OF(events), index, 4e9)
    is_near(FIGURE(0).value, 0.5, 0, "CPUs utilized is CPU time over wall time");
    is_near(FIGURE(1).value, 3, 0, "cycles over CPU time are GHz");
    is_near(FIGURE(2).value, 1.5, 0, "instructions are set against cycles under either name");
    is_number(FIGURE(3).kind, DERIVED_RATE, "but user instructions not against all cycles");
    is_number(FIGURE(4).kind, DERIVED_RATE, "one kind of core's cycles are no clock rate");
    is_near(FIGURE(5).value, 0.5, 0, "each kind of core has its own ratio");
    is_near(FIGURE(7).value, 2.5, 0, "misses are a percentage");
    is_number(FIGURE(8).kind, DERIVED_NONE, "a lower bound gives no figure");
    is_number(FIGURE(9).kind, DERIVED_RATE, "and no ratio is taken against it");
}

int main(void)
{
    test_describe();
    test_derive();
    return done_testing();
}
