#include "analysis/amount.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

double amount_scaled(struct amount amount, double scale)
{
    double value = (double)amount.value * (scale == 0 ? 1 : scale);
    return amount.negative ? -value : value;
}

const char *amount_format(struct amount amount, double scale, char text[AMOUNT_TEXT_SIZE])
{
    double scaled = amount_scaled(amount, scale);
    if (!amount.known || !isfinite(scaled))
        text[0] = '\0';
    else if (scale == 0 || scale == 1)
        snprintf(text, AMOUNT_TEXT_SIZE, "%s%" PRIu64, amount.negative ? "-" : "", amount.value);
    else
        snprintf(text, AMOUNT_TEXT_SIZE, "%.15g", scaled);
    return text;
}

/* By halves and long division, since 32-bit machines have no 128-bit integers. */
uint64_t capped_ratio(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    const uint64_t half = UINT32_MAX;
    uint64_t middle =
        (value >> 32) * (numerator & half) + ((value & half) * (numerator & half) >> 32);
    uint64_t other_middle = (value & half) * (numerator >> 32) + (middle & half);
    uint64_t high = (value >> 32) * (numerator >> 32) + (middle >> 32) + (other_middle >> 32);
    uint64_t low = value * numerator;
    if (high >= denominator)
        return UINT64_MAX;

    uint64_t quotient = 0;
    uint64_t remainder = high;
    for (int bit = 63; bit >= 0; bit--) {
        bool carry = remainder >> 63;
        remainder = remainder << 1 | (low >> bit & 1);
        quotient <<= 1;
        if (carry || remainder >= denominator) {
            remainder -= denominator;
            quotient |= 1;
        }
    }
    return capped_sum(quotient, remainder >= denominator - remainder);
}
