/* What libFuzzer calls and offers, and how a target reports a broken promise. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

_Noreturn static inline void broken(const char *promise, const char *detail)
{
    fprintf(stderr, "broken promise: %s\n%s\n", promise, detail);
    abort();
}

/* `detail` is evaluated only on failure. */
#define REQUIRE_WITH(promise, detail) ((promise) ? (void)0 : broken(#promise, detail))
#define REQUIRE(promise) REQUIRE_WITH(promise, "")

#endif
