/* The centre and spread of a set of measurements. */
#ifndef ANALYSIS_DESCRIBE_H
#define ANALYSIS_DESCRIBE_H

#include <stdbool.h>
#include <stddef.h>

struct description {
    size_t count; /* with 0, all else is 0 */
    double mean;
    double deviation; /* the sample standard deviation; 0 for one value */
    double median;
    double minimum;
    double maximum;
    double low_fence; /* values outside the fences are outliers */
    double high_fence;
    size_t outliers;
};

/*
 * Describes finite values, and leaves them as they are. Among 5 values or more, an outlier lies
 * over 3 interquartile ranges outside the quartiles (Tukey's "far out"), and over 1% from the
 * median, since counts that nearly always tie have no spread to judge by.
 */
struct description describe(const double *values, size_t count);

static inline bool is_outlier(const struct description *description, double value)
{
    return value < description->low_fence || value > description->high_fence;
}

void sort_ascending(double *values, size_t count);

/* Of one or more sorted values, interpolated between neighbours. 0.5 gives the median. */
double quantile_of_sorted(const double *sorted, size_t count, double fraction);

#endif
