/* What the two importers' targets share. */
#ifndef TESTS_FUZZ_IMPORTED_H
#define TESTS_FUZZ_IMPORTED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool looks_like_perf_data(const uint8_t *bytes, size_t size);

/* The import either fails with a reason, or writes a clean recording of what it says it read. */
void check_import(const uint8_t *bytes, size_t size);

#endif
