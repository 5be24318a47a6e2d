/*
 * The token encoding splits a number into a bucket, which deflate can code well, and low bits,
 * which are noise and are stored as they are. Each power of two from 16 up has four buckets.
 */
#ifndef CODEC_TOKENS_H
#define CODEC_TOKENS_H

#include <stdint.h>

enum { TOKEN_COUNT = 256, EXACT_BUCKETS = 16 };

/* The position of the highest set bit; 0 for 0. */
static inline unsigned floor_log2(uint64_t value)
{
#ifdef __GNUC__
    return 63 - (unsigned)__builtin_clzll(value | 1);
#else
    unsigned log = 0;
    while (value >>= 1)
        log++;
    return log;
#endif
}

static inline unsigned bucket_of(uint64_t value)
{
    if (value < EXACT_BUCKETS)
        return (unsigned)value;
    unsigned log = floor_log2(value);
    return log * 4 + (unsigned)(value >> (log - 2) & 3);
}

static inline unsigned bucket_low_bits(unsigned bucket)
{
    return bucket < EXACT_BUCKETS ? 0 : bucket / 4 - 2;
}

static inline uint64_t bucket_start(unsigned bucket)
{
    if (bucket < EXACT_BUCKETS)
        return bucket;
    return (uint64_t)(4 + bucket % 4) << bucket_low_bits(bucket);
}

#endif
