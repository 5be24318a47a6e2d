/* Repeatable pseudo-random numbers (SplitMix64), the same on every machine. */
#ifndef TESTS_SEEDED_H
#define TESTS_SEEDED_H

#include <stdint.h>

static inline uint64_t seeded_next(uint64_t *seed)
{
    uint64_t value = *seed += UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t seeded_below(uint64_t *seed, uint64_t bound)
{
    return seeded_next(seed) % bound;
}

/* Uniform in [0, 1). */
static inline double seeded_fraction(uint64_t *seed)
{
    return (double)(seeded_next(seed) >> 11) / 9007199254740992.0;
}

#endif
