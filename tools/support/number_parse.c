#include "support/number.h"

#include "base/array.h"

#include <string.h>

#define DIGITS "0123456789"

struct unit {
    const char *suffix;
    uint64_t size;
};

static bool parse_digits(const char *text, size_t count, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned digit = (unsigned)(text[i] <= '9' ? text[i] - '0' : (text[i] | 0x20) - 'a' + 10);
        if (sum > (UINT64_MAX - digit) / base)
            return false;
        sum = sum * base + digit;
    }
    *value = sum;
    return true;
}

static bool parse_decimal(const char *text, uint64_t *value)
{
    size_t count = strspn(text, DIGITS);
    return count && !text[count] && parse_digits(text, count, 10, value);
}

bool number_parse_unsigned(const char *text, uint64_t *value)
{
    if (text[0] != '0' || (text[1] != 'x' && text[1] != 'X'))
        return parse_decimal(text, value);
    size_t count = strspn(text + 2, DIGITS "abcdefABCDEF");
    return count && !text[2 + count] && parse_digits(text + 2, count, 16, value);
}

bool number_parse_signed(const char *text, int64_t *value)
{
    bool negative = *text == '-';
    uint64_t size;
    if (!parse_decimal(text + (negative || *text == '+'), &size) ||
        size > (uint64_t)INT64_MAX + negative)
        return false;
    *value = negative && size ? -(int64_t)(size - 1) - 1 : (int64_t)size;
    return true;
}

/* The length of the DIGITS[.DIGITS] that the text starts with; 0 if that has no digit. */
static size_t decimal_span(const char *text)
{
    size_t whole = strspn(text, DIGITS);
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    return fraction ? whole + 1 + fraction : whole;
}

/* A decimal number times its unit, in integers so that 0.1s is exact. It must come out whole. */
static bool parse_scaled(const char *text, const struct unit *units, size_t count, uint64_t *value)
{
    size_t span = decimal_span(text);
    uint64_t unit = 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(text + span, units[i].suffix) == 0)
            unit = units[i].size;

    size_t whole = strspn(text, DIGITS);
    uint64_t sum;
    if (!span || !unit || !parse_digits(text, whole, 10, &sum) || sum > UINT64_MAX / unit)
        return false;
    uint64_t fraction = 0;
    for (size_t i = span - 1; i > whole; i--) {
        fraction += (uint64_t)(text[i] - '0') * unit;
        if (fraction % 10)
            return false;
        fraction /= 10;
    }
    if (fraction > UINT64_MAX - sum * unit)
        return false;
    *value = sum * unit + fraction;
    return true;
}

bool number_parse_count(const char *text, uint64_t *value)
{
    static const struct unit UNITS[] = {
        {"", 1}, {"k", 1000}, {"K", 1000}, {"M", 1000000}, {"G", 1000000000}};
    return parse_scaled(text, UNITS, COUNT_OF(UNITS), value);
}

bool number_parse_duration(const char *text, int64_t unit_ns, int64_t *ns)
{
    const uint64_t second = 1000000000;
    const struct unit units[] = {{"", (uint64_t)unit_ns}, {"ns", 1},     {"us", 1000},
                                 {"ms", 1000000},         {"s", second}, {"m", 60 * second},
                                 {"h", 3600 * second}};
    uint64_t value;
    if (!parse_scaled(text, units, COUNT_OF(units), &value) || value > INT64_MAX)
        return false;
    *ns = (int64_t)value;
    return true;
}

bool number_parse_percent(const char *text, double *fraction)
{
    size_t span = decimal_span(text);
    if (!span || span > 40 || (text[span] && strcmp(text + span, "%") != 0))
        return false;
    *fraction = strtod(text, NULL) / 100;
    return true;
}
