/* No command calls setlocale, so printf and strtod always follow the C locale here. */
#include "support/number.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define NS_PER_SECOND INT64_C(1000000000)
#define SECONDS_PER_DAY 86400

#define TENS(first) \
    first "0" first "1" first "2" first "3" first "4" first "5" first "6" first "7" first \
          "8" first "9"
static const char PAIRS[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6")
    TENS("7") TENS("8") TENS("9");

static inline char *put_four_digits(char *at, uint32_t value)
{
    memcpy(at, PAIRS + 2 * (size_t)(value / 100), 2);
    memcpy(at + 2, PAIRS + 2 * (size_t)(value % 100), 2);
    return at + 4;
}

static inline char *put_up_to_four_digits(char *at, uint32_t value)
{
    if (value >= 1000)
        return put_four_digits(at, value);
    if (value >= 100)
        *at++ = (char)('0' + value / 100);
    if (value >= 10)
        *at++ = PAIRS[2 * (size_t)(value % 100)];
    *at++ = (char)('0' + value % 10);
    return at;
}

/* Digits go in groups, whose divisions do not wait for one another. */
char *number_put_unsigned(char *at, uint64_t value)
{
    uint32_t low = (uint32_t)(value % 100000000);
    if (value < 10000)
        return put_up_to_four_digits(at, low);
    if (value < 100000000)
        at = put_up_to_four_digits(at, low / 10000);
    else
        at = put_four_digits(number_put_unsigned(at, value / 100000000), low / 10000);
    return put_four_digits(at, low % 10000);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

char *number_put_signed(char *at, int64_t value)
{
    if (value < 0)
        *at++ = '-';
    return number_put_unsigned(at, magnitude(value));
}

char *number_put_hex(char *at, uint64_t value)
{
    unsigned digits = 0;
    for (unsigned step = 8; step; step /= 2)
        digits += value >> 4 * (digits + step) ? step : 0;
    *at++ = '0';
    *at++ = 'x';
    for (char *digit = at + digits; digit >= at; value >>= 4)
        *digit-- = "0123456789abcdef"[value & 15];
    return at + digits + 1;
}

/* Puts commas into the first run of digits. */
static struct number_text with_commas(const char *plain)
{
    struct number_text grouped = {{0}};
    char *at = grouped.text;
    if (*plain == '-')
        *at++ = *plain++;
    for (size_t left = strspn(plain, "0123456789"); left;) {
        *at++ = *plain++;
        if (--left && left % 3 == 0)
            *at++ = ',';
    }
    memcpy(at, plain, strlen(plain) + 1);
    return grouped;
}

static struct number_text with_unit(struct number_text number, const char *unit)
{
    size_t size = strlen(number.text);
    snprintf(number.text + size, sizeof number.text - size, "%s", unit);
    return number;
}

struct number_text number_plain(uint64_t value)
{
    struct number_text plain = {{0}};
    number_put_unsigned(plain.text, value);
    return plain;
}

struct number_text number_grouped(uint64_t value)
{
    return with_commas(number_plain(value).text);
}

struct number_text number_grouped_signed(int64_t value)
{
    struct number_text plain = {{0}};
    number_put_signed(plain.text, value);
    return with_commas(plain.text);
}

struct number_text number_decimal(double value, int decimals)
{
    struct number_text plain;
    snprintf(plain.text, sizeof plain.text, fabs(value) <= 1e20 ? "%.*f" : "%.*e", decimals, value);
    bool is_minus_zero = plain.text[0] == '-' && !plain.text[strspn(plain.text, "-0.")];
    return with_commas(plain.text + is_minus_zero);
}

struct number_text number_bytes(uint64_t bytes)
{
    static const char *const UNITS[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1023.95; unit++)
        value /= 1024;
    return with_unit(number_decimal(value, unit ? 1 : 0), UNITS[unit]);
}

struct number_text number_duration(int64_t ns)
{
    static const char *const UNITS[] = {" ns", " us", " ms", " s"};
    double value = (double)magnitude(ns);
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(UNITS); unit++)
        value /= 1000;
    int decimals = unit ? (value < 99.95) + (value < 9.995) : 0;
    return with_unit(number_decimal(ns < 0 ? -value : value, decimals), UNITS[unit]);
}

struct number_text number_percent(double fraction)
{
    if (fraction > 0 && fraction < 0.0005)
        return (struct number_text){"<0.1%"};
    if (fraction < 1 && fraction >= 0.9995)
        return (struct number_text){">99.9%"};
    return with_unit(number_decimal(100 * fraction, 1), "%");
}

struct number_text number_shortest(double value)
{
    struct number_text shortest;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", digits, value);
        if (strtod(shortest.text, NULL) == value)
            break;
    }
    return shortest;
}

static int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static int days_in_month(int year, int month)
{
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return DAYS[month] + (month == 1 && is_leap);
}

/* gmtime would stop at 2038 where time_t has 32 bits. */
struct number_text number_date(int64_t ns_since_1970)
{
    int64_t seconds = floor_divide(ns_since_1970, NS_PER_SECOND);
    int day = (int)floor_divide(seconds, SECONDS_PER_DAY);
    int second = (int)(seconds - (int64_t)day * SECONDS_PER_DAY);
    int year = 1970;
    int month = 0;
    while (day < 0)
        day += 365 - 28 + days_in_month(--year, 1);
    while (day >= days_in_month(year, month)) {
        day -= days_in_month(year, month);
        month = (month + 1) % 12;
        year += month == 0;
    }
    struct number_text date;
    snprintf(date.text, sizeof date.text, "%04d-%02d-%02dT%02d:%02d:%02dZ", year % 10000, month + 1,
             day % 31 + 1, second / 3600 % 24, second / 60 % 60, second % 60);
    return date;
}
