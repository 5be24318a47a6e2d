/* Seeded runs that use every part of the format, with extreme values and names of any bytes. */
#ifndef TESTS_RANDOM_RUN_H
#define TESTS_RANDOM_RUN_H

#include "base/buffer.h"
#include "tally.h"

/*
 * Writes one run of about `samples` samples, and adds its transcript (lib/transcript.h) to
 * `expected`. Stops at the writer's first failure and returns it.
 */
enum tally_status write_random_run(struct tally_writer *writer, uint64_t seed, unsigned samples,
                                   struct buffer *expected);

/* True only during its calls to the writer, for tests that make the library's allocations fail. */
extern bool inside_writer;

#endif
