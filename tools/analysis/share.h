/* How much a set of samples weighs, and how far its share of all the samples can be trusted. */
#ifndef ANALYSIS_SHARE_H
#define ANALYSIS_SHARE_H

#include <stdbool.h>
#include <stdint.h>

struct weight {
    uint64_t samples;
    uint64_t sampled; /* the sum of their periods */
    double squares;   /* the sum of their periods' squares */
};

static inline void weight_add(struct weight *sum, const struct weight *more)
{
    sum->samples += more->samples;
    sum->sampled += more->sampled;
    sum->squares += more->squares;
}

static inline bool weight_is_empty(const struct weight *weight)
{
    return !weight->samples && !weight->sampled;
}

/* How many samples of equal period would be as informative (Kish). At most `samples`. */
double weight_effective_samples(const struct weight *weight);

/* Fractions from 0 to 1. */
struct share {
    double value;
    double low; /* of the 95% interval */
    double high;
};

/*
 * The share of `whole` that `part` has by period, or by count if no period is known, with Wilson's
 * interval at the effective sample size (spec/tables.md). Of an empty whole: 0, between 0 and 1.
 */
struct share share_of(const struct weight *part, const struct weight *whole);

#endif
