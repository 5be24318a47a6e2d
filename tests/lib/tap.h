/* TAP output for the C tests. A test's name is a sentence about behaviour. */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include "base/buffer.h"

/* Each returns whether the test passed. */
bool ok(bool passed, const char *name, ...) PRINTF_LIKE(2, 3);
bool is_number(uint64_t got, uint64_t expected, const char *name, ...) PRINTF_LIKE(3, 4);
bool is_near(double got, double expected, double tolerance, const char *name, ...)
    PRINTF_LIKE(4, 5);
bool is_text(const char *got, const char *expected, const char *name, ...) PRINTF_LIKE(3, 4);
bool contains(const char *got, const char *part, const char *name, ...) PRINTF_LIKE(3, 4);

void skip(const char *reason);
void diag(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints the plan and gives main's exit code. */
int done_testing(void);

#endif
