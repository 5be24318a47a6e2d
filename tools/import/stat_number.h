/* Numbers as perf stat prints them in any locale, and as spreadsheets save them again. */
#ifndef IMPORT_STAT_NUMBER_H
#define IMPORT_STAT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#define STAT_BILLION UINT64_C(1000000000)

struct stat_number {
    uint64_t whole;
    uint64_t billionths;
    char decimal_mark; /* the one that it shows its file to use; 0 if it shows none */
    bool is_rounded;   /* it has an exponent, and fewer digits than a whole number of its size */
    bool is_ambiguous; /* 1.234 or 1,234 with no known decimal mark; it is read as 1234 */
};

/* `decimal_mark` is the file's, or 0. False unless all of the text is a number that fits. */
bool stat_number_parse(const char *text, char decimal_mark, struct stat_number *number);

/* The number times `factor`, a power of ten up to a billion, rounded. False if it is too large. */
bool stat_number_times(struct stat_number number, uint64_t factor, uint64_t *product);

#endif
