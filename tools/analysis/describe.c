#include "analysis/describe.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

#define FEWEST_FOR_OUTLIERS 5

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_ascending(double *values, size_t count)
{
    if (count)
        qsort(values, count, sizeof *values, ascending);
}

double quantile_of_sorted(const double *sorted, size_t count, double fraction)
{
    double position = fraction * (double)(count - 1);
    size_t below = (size_t)position;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

static void set_fences(struct description *description, const double *sorted)
{
    description->low_fence = description->minimum;
    description->high_fence = description->maximum;
    if (description->count < FEWEST_FOR_OUTLIERS)
        return;
    double lower = quantile_of_sorted(sorted, description->count, 0.25);
    double upper = quantile_of_sorted(sorted, description->count, 0.75);
    double margin = fabs(description->median) / 100;
    description->low_fence = fmin(lower - 3 * (upper - lower), description->median - margin);
    description->high_fence = fmax(upper + 3 * (upper - lower), description->median + margin);
}

struct description describe(const double *values, size_t count)
{
    struct description description = {.count = count};
    if (!count)
        return description;
    double *sorted = must_alloc(count, sizeof *sorted);
    memcpy(sorted, values, count * sizeof *sorted);
    sort_ascending(sorted, count);
    description.minimum = sorted[0];
    description.maximum = sorted[count - 1];
    description.median = quantile_of_sorted(sorted, count, 0.5);
    set_fences(&description, sorted);

    /* Distances from the median keep their digits where the values are large and close. */
    double distances = 0;
    for (size_t i = 0; i < count; i++)
        distances += sorted[i] - description.median;
    description.mean = description.median + distances / (double)count;

    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (sorted[i] - description.mean) * (sorted[i] - description.mean);
        description.outliers += is_outlier(&description, sorted[i]);
    }
    description.deviation = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
    free(sorted);
    return description;
}
