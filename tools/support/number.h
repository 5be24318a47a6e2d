/* Numbers as text and back, the same in every locale. */
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* ---- For hot loops: these write at most NUMBER_MAX bytes, no NUL, and return the end. ---- */

#define NUMBER_MAX 20

char *number_put_unsigned(char *at, uint64_t value);
char *number_put_signed(char *at, int64_t value);
char *number_put_hex(char *at, uint64_t value); /* 0x4011e5 */

/* ---- Returned by value, for use within one expression: puts(number_grouped(n).text). ---- */

struct number_text {
    char text[48];
};

struct number_text number_plain(uint64_t value);         /* 1234567 */
struct number_text number_grouped(uint64_t value);       /* 1,234,567 */
struct number_text number_grouped_signed(int64_t value); /* -1,234,567 */
struct number_text number_bytes(uint64_t bytes);         /* 512 B, 1.5 KiB, 23.0 MiB */
struct number_text number_duration(int64_t ns);          /* 870 ns, 12.3 us, 456 ms, 1.23 s */
struct number_text number_date(int64_t ns_since_1970);   /* 2024-02-29T13:05:09Z */

/* 1,234.50, with 0 to 9 decimals. Beyond 1e20 it takes an exponent. */
struct number_text number_decimal(double value, int decimals);

/* 12.3% for 0.123. What is neither none nor all never looks so: <0.1%, >99.9%. */
struct number_text number_percent(double fraction);

/* The fewest digits that read back as the same finite value, in JSON's syntax. */
struct number_text number_shortest(double value);

/* ---- Parsing. All of the text must be used, and must fit; on false, *value is unchanged. ---- */

bool number_parse_unsigned(const char *text, uint64_t *value); /* decimal, or hex after 0x */
bool number_parse_signed(const char *text, int64_t *value);    /* decimal */

/* A whole number, perhaps with k, M or G for powers of 1000: 4000, 10k, 2.5M. */
bool number_parse_count(const char *text, uint64_t *value);

/* 1.5s, 20ms, 7us, 100ns, 2m or 1h; never negative. A bare number is in units of `unit_ns`. */
bool number_parse_duration(const char *text, int64_t unit_ns, int64_t *ns);

/* "5%" and "5" both give 0.05; never negative. */
bool number_parse_percent(const char *text, double *fraction);

#endif
