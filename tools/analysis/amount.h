/* Counts that may be unknown, and arithmetic on counts that stops at the ends of their range. */
#ifndef ANALYSIS_AMOUNT_H
#define ANALYSIS_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

/* A raw count (nanoseconds for a clock), before the event's scale. A zeroed one is unknown. */
struct amount {
    uint64_t value; /* the magnitude; 0 if unknown */
    bool known;
    bool negative; /* only ever `unsampled` */
};

static inline struct amount amount_if(bool known, uint64_t value)
{
    return (struct amount){.value = known ? value : 0, .known = known};
}

static inline struct amount amount_of(uint64_t value)
{
    return amount_if(true, value);
}

#define AMOUNT_TEXT_SIZE 48

/*
 * An amount times an event's scale, as a number for CSV or JSON: the exact integer if the scale is
 * 0 or 1, else up to 15 significant digits. "" if it is unknown. Returns `text`.
 */
const char *amount_format(struct amount amount, double scale, char text[AMOUNT_TEXT_SIZE]);

/* The same as a double; 0 if it is unknown. */
double amount_scaled(struct amount amount, double scale);

static inline uint64_t capped_sum(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t capped_difference(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static inline uint64_t capped_product(uint64_t a, uint64_t b)
{
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

/* value * numerator / denominator, to the nearest integer. The denominator must not be 0. */
uint64_t capped_ratio(uint64_t value, uint64_t numerator, uint64_t denominator);

#endif
