#include "support/number.h"
#include "base/array.h"
#include "lib/tap.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#define SECOND INT64_C(1000000000)

static bool agrees_with_printf(uint64_t value)
{
    char got[3 * NUMBER_MAX + 1], expected[sizeof got];
    *number_put_hex(number_put_signed(number_put_unsigned(got, value), (int64_t)value), value) = 0;
    snprintf(expected, sizeof expected, "%" PRIu64 "%" PRId64 "0x%" PRIx64, value, (int64_t)value,
             value);
    return strcmp(got, expected) == 0;
}

static void test_integers(void)
{
    bool agrees = agrees_with_printf(UINT64_MAX) && agrees_with_printf(UINT64_C(1) << 63);
    uint64_t power = 1;
    for (int digits = 0; digits < 20; digits++, power *= 10)
        agrees &= agrees_with_printf(power - 1) && agrees_with_printf(power);
    ok(agrees, "integers of every length are written as printf writes them");
    is_text(number_grouped(999).text, "999", "three digits need no comma");
    is_text(number_grouped_signed(INT64_MIN).text, "-9,223,372,036,854,775,808",
            "the most negative number is grouped");
}

static void test_units(void)
{
    is_text(number_bytes(1023).text, "1,023 B", "bytes below a KiB are exact");
    is_text(number_bytes(1048575).text, "1.0 MiB", "a size that rounds up takes the next unit");
    is_text(number_duration(999999).text, "1.00 ms", "so does a duration");
    is_text(number_duration(-12345).text, "-12.3 us", "a duration has three digits and its sign");
    is_text(number_percent(1e-9).text, "<0.1%", "a tiny share does not look like none");
    is_text(number_percent(0.99999).text, ">99.9%", "nearly all does not look like all");
    is_text(number_decimal(-0.001, 1).text, "0.0", "a value that rounds to zero has no sign");
    is_text(number_shortest(0.1 + 0.2).text, "0.30000000000000004", "a double loses no digit");
    is_text(number_shortest(0.1).text, "0.1", "a double gains no digit");
}

static void test_dates(void)
{
    bool agrees = true;
    for (int64_t seconds = INT32_MIN; seconds < INT32_MAX; seconds += 1234567) {
        time_t time = (time_t)seconds;
        char expected[32];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%SZ", gmtime(&time));
        agrees &= strcmp(number_date(seconds * SECOND + 5).text, expected) == 0;
    }
    ok(agrees, "dates from 1901 to 2038 agree with gmtime");
    is_text(number_date(INT64_MAX).text, "2262-04-11T23:47:16Z", "the last date is in 2262");
}

static void test_parsing(void)
{
    static const char *const NOT_COUNTS[] = {
        "",   "k", "-1",  "1.5", "1 ",      " 1",          "1e3", "1,000", "18446744073709551616",
        "1.", ".", "1kk", "1m",  "1.0001k", "18446744074G"};
    uint64_t count = 7;
    for (size_t i = 0; i < COUNT_OF(NOT_COUNTS); i++)
        ok(!number_parse_count(NOT_COUNTS[i], &count) && count == 7, "'%s' is not a count",
           NOT_COUNTS[i]);
    ok(number_parse_count("2.5M", &count) && count == 2500000, "a count takes a suffix");
    ok(number_parse_unsigned("0xFFffffffffffffff", &count) && count == UINT64_MAX,
       "hex reaches the largest number");

    int64_t value;
    ok(number_parse_signed("-9223372036854775808", &value) && value == INT64_MIN,
       "the most negative number parses");
    ok(!number_parse_signed("9223372036854775808", &value), "one past the largest does not");
    ok(number_parse_duration("1.000000001", SECOND, &value) && value == SECOND + 1,
       "a duration is exact to the nanosecond");
    ok(number_parse_duration("1.5m", 1, &value) && value == 90 * SECOND, "a unit is honoured");

    double fraction;
    ok(number_parse_percent("12.5%", &fraction) && fraction == 0.125, "a percentage parses");
    ok(!number_parse_percent("nan", &fraction) && !number_parse_percent("1e9", &fraction),
       "a percentage is plain digits");
}

int main(void)
{
    test_integers();
    test_units();
    test_dates();
    test_parsing();
    return done_testing();
}
