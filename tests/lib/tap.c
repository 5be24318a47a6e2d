#include "lib/tap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static unsigned tests_run;
static unsigned tests_failed;

static PRINTF_LIKE(2, 0) void report(bool passed, const char *name, va_list arguments)
{
    tests_failed += !passed;
    printf("%sok %u - ", passed ? "" : "not ", ++tests_run);
    vprintf(name, arguments);
    putchar('\n');
    fflush(stdout);
}

#define REPORT(passed, name) \
    do { \
        va_list arguments; \
        va_start(arguments, name); \
        report(passed, name, arguments); \
        va_end(arguments); \
    } while (0)

bool ok(bool passed, const char *name, ...)
{
    REPORT(passed, name);
    return passed;
}

bool is_number(uint64_t got, uint64_t expected, const char *name, ...)
{
    REPORT(got == expected, name);
    if (got != expected)
        diag("got %" PRIu64 ", expected %" PRIu64, got, expected);
    return got == expected;
}

bool is_near(double got, double expected, double tolerance, const char *name, ...)
{
    bool passed = fabs(got - expected) <= tolerance;
    REPORT(passed, name);
    if (!passed)
        diag("got %.12g, expected %.12g within %g", got, expected, tolerance);
    return passed;
}

bool is_text(const char *got, const char *expected, const char *name, ...)
{
    bool passed = got && expected ? strcmp(got, expected) == 0 : got == expected;
    REPORT(passed, name);
    if (!passed)
        diag("got '%s', expected '%s'", got ? got : "(null)", expected ? expected : "(null)");
    return passed;
}

bool contains(const char *got, const char *part, const char *name, ...)
{
    bool passed = got && strstr(got, part);
    REPORT(passed, name);
    if (!passed)
        diag("'%s' is not in '%s'", part, got ? got : "(null)");
    return passed;
}

void skip(const char *reason)
{
    printf("ok %u # SKIP %s\n", ++tests_run, reason);
}

void diag(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("# ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

int done_testing(void)
{
    printf("1..%u\n", tests_run);
    return tests_failed != 0;
}
