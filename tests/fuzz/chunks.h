/* Changes to a recording that keep its framing whole, so that they reach what lies inside. */
#ifndef TESTS_FUZZ_CHUNKS_H
#define TESTS_FUZZ_CHUNKS_H

#include <stddef.h>
#include <stdint.h>

/* Sets both checksums of each chunk. A payload's checksum of 0 is left wrong, to reach recovery. */
void chunks_repair(uint8_t *bytes, size_t size);

/* Mutates one column, inflated, or drops, spoils or repeats a chunk. The new size, or else 0. */
size_t chunks_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed);

#endif
