#include "import/stat_number.h"

#include "base/array.h"

#include <string.h>

enum { DIGITS_MAX = 48, FRACTION_DIGITS = 9, GROUP_DIGITS = 3, EXPONENT_MAX = 99 };

/* A number's digits, and the marks between them. */
struct numeral {
    char digits[DIGITS_MAX];
    int digit_count;
    struct {
        char mark; /* '.', ',' or, for any other that groups digits, ' ' */
        int after; /* this many digits */
    } marks[DIGITS_MAX];
    int mark_count;
    int exponent;
    bool has_exponent;
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static char take_mark(const char **at)
{
    /* A space, an apostrophe, their typographic forms, and a no-break space in Latin-1. */
    static const char *const GROUPERS[] = {" ",   "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99",
                                           "\xa0"};
    if (**at == '.' || **at == ',')
        return *(*at)++;
    for (size_t i = 0; i < COUNT_OF(GROUPERS); i++) {
        if (!strncmp(*at, GROUPERS[i], strlen(GROUPERS[i]))) {
            *at += strlen(GROUPERS[i]);
            return ' ';
        }
    }
    return 0;
}

static bool take_exponent(const char *at, struct numeral *numeral)
{
    int sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    numeral->has_exponent = is_digit(*at);
    for (; is_digit(*at) && numeral->exponent <= EXPONENT_MAX; at++)
        numeral->exponent = 10 * numeral->exponent + (*at - '0');
    numeral->exponent *= sign;
    return numeral->has_exponent && !*at;
}

static bool scan(const char *at, struct numeral *numeral)
{
    *numeral = (struct numeral){0};
    while (is_digit(*at) && numeral->digit_count < DIGITS_MAX) {
        numeral->digits[numeral->digit_count++] = *at++;
        char mark = take_mark(&at);
        if (!mark)
            continue;
        if (!is_digit(*at))
            return false;
        numeral->marks[numeral->mark_count].mark = mark;
        numeral->marks[numeral->mark_count++].after = numeral->digit_count;
    }
    if (!numeral->digit_count)
        return false;
    return *at == 'e' || *at == 'E' ? take_exponent(at + 1, numeral) : !*at;
}

/* Whether the first `count` marks group the `whole_digits` digits before the fraction. */
static bool marks_group(const struct numeral *numeral, int count, int whole_digits)
{
    if (!count)
        return true;
    for (int i = 1; i < count; i++) {
        int width = numeral->marks[i].after - numeral->marks[i - 1].after; /* 2 in India */
        if (numeral->marks[i].mark != numeral->marks[0].mark || width < 2 || width > GROUP_DIGITS)
            return false;
    }
    return numeral->digits[0] != '0' && numeral->marks[0].after <= GROUP_DIGITS &&
           whole_digits - numeral->marks[count - 1].after == GROUP_DIGITS;
}

/* Gives how many digits come before the fraction, or -1 if the marks make no sense. */
static int find_point(const struct numeral *numeral, char decimal_mark, struct stat_number *number)
{
    int count = numeral->mark_count;
    if (!count)
        return numeral->digit_count;
    char last = numeral->marks[count - 1].mark;
    bool could_be_point = last != ' ' && (count == 1 || last != numeral->marks[0].mark);
    if (!numeral->has_exponent && marks_group(numeral, count, numeral->digit_count) &&
        !(could_be_point && last == decimal_mark)) {
        number->is_ambiguous = could_be_point && !decimal_mark;
        if (!could_be_point && last != ' ')
            number->decimal_mark = last == '.' ? ',' : '.';
        return numeral->digit_count;
    }
    int point = numeral->marks[count - 1].after;
    number->decimal_mark = last;
    return could_be_point && marks_group(numeral, count - 1, point) ? point : -1;
}

static uint64_t digit_at(const struct numeral *numeral, int index)
{
    return index >= 0 && index < numeral->digit_count ? (uint64_t)(numeral->digits[index] - '0')
                                                      : 0;
}

bool stat_number_parse(const char *text, char decimal_mark, struct stat_number *number)
{
    *number = (struct stat_number){0};
    struct numeral numeral;
    int point = scan(text, &numeral) ? find_point(&numeral, decimal_mark, number) : -1;
    if (point < 0)
        return false;
    point += numeral.exponent;
    for (int i = 0; i < point; i++) {
        if (number->whole > (UINT64_MAX - digit_at(&numeral, i)) / 10)
            return false;
        number->whole = 10 * number->whole + digit_at(&numeral, i);
    }
    for (int i = 0; i < FRACTION_DIGITS; i++)
        number->billionths = 10 * number->billionths + digit_at(&numeral, point + i);
    number->is_rounded = number->whole && point > numeral.digit_count;
    return true;
}

bool stat_number_times(struct stat_number number, uint64_t factor, uint64_t *product)
{
    uint64_t fraction = (number.billionths * factor + STAT_BILLION / 2) / STAT_BILLION;
    if (number.whole > (UINT64_MAX - fraction) / factor)
        return false;
    *product = number.whole * factor + fraction;
    return true;
}
