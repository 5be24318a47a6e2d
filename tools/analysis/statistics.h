/* Whether two sets of measurements differ, and by how much. spec/statistics.md has the methods. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

#define SIGNIFICANCE 0.05

/* One or more finite values, in ascending order. */
struct sorted_values {
    const double *values;
    size_t count;
};

struct rank_test {
    double p;       /* two-sided */
    double least_p; /* that any division of these same values into the two sides could give */
    bool exact;     /* else from the normal approximation */
};

/* The Mann-Whitney test, conditional on the ties. */
struct rank_test rank_test(struct sorted_values before, struct sorted_values after);

/* The p-value of two sides of these sizes that do not overlap at all. 1 if either is empty. */
double rank_test_least_p(size_t before, size_t after);

/* The fewest runs a side with which one of `tests` tests can be significant after Holm. */
size_t runs_needed(size_t tests);

/* Replaces each p-value with Holm's adjusted one. */
void holm_adjust(double *p, size_t count);

/* Fractions of the first median: 0.5 is +50%. */
struct change {
    double value; /* from median to median; infinite if only the first is 0 */
    double low;   /* of the 95% interval */
    double high;
    bool has_interval; /* false for too few values, or a first median of 0 */
};

/* Of values that are not negative. */
struct change change_between(struct sorted_values before, struct sorted_values after);

#endif
