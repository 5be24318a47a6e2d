/* Reads a recording as the commands do, and checks what tally.h promises on the way. */
#ifndef TESTS_FUZZ_WALK_H
#define TESTS_FUZZ_WALK_H

#include "tally.h"

struct walk_result {
    enum tally_status status; /* TALLY_END if all was read */
    uint64_t runs;
    uint64_t unsound_runs; /* incomplete or damaged */
    uint64_t samples;
    uint64_t problems;
    char message[256]; /* of the last problem or the failure */
};

/* Wants these fields and those of a profile with this detail. */
struct walk_result walk_recording(const uint8_t *bytes, size_t size, uint32_t fields,
                                  unsigned detail);

#endif
