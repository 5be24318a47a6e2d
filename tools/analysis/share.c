#include "analysis/share.h"

#include <math.h>

#define Z_95 1.959963984540054

double weight_effective_samples(const struct weight *weight)
{
    double count = (double)weight->samples, sum = (double)weight->sampled;
    return weight->squares > 0 ? fmin(sum * sum / weight->squares, count) : count;
}

/*
 * Kish's size assumes that a sample's period says nothing of where it fell. In frequency mode it
 * often does: a burst of events gets few samples with long periods. The variance of a ratio sees
 * that, so the smaller of the two sizes is used. With equal periods both are the plain count.
 */
static double effective_size(const struct weight *part, const struct weight *whole, double share)
{
    double size = weight_effective_samples(whole), sum = (double)whole->sampled;
    double spread = part->squares * (1 - share) * (1 - share) +
                    (whole->squares - part->squares) * share * share;
    if (share > 0 && share < 1 && spread > 0)
        size = fmin(size, share * (1 - share) * sum * sum / spread);
    return size;
}

struct share share_of(const struct weight *part, const struct weight *whole)
{
    if (!whole->samples)
        return (struct share){0, 0, 1};
    double share = whole->sampled ? (double)part->sampled / (double)whole->sampled
                                  : (double)part->samples / (double)whole->samples;
    share = fmin(share, 1); /* the sums can wrap */
    double size = fmax(effective_size(part, whole, share), 1);
    double pull = Z_95 * Z_95 / size;
    double centre = (share + pull / 2) / (1 + pull);
    double half = sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
    return (struct share){share, share > 0 ? fmax(centre - half, 0) : 0,
                          share < 1 ? fmin(centre + half, 1) : 1};
}
