/* Checks that what is read from a damaged recording is all true of the original. */
#ifndef TESTS_SALVAGE_CHECK_H
#define TESTS_SALVAGE_CHECK_H

#include "base/interner.h"

/* The lines of an undamaged transcript (lib/transcript.h). */
struct original {
    struct interner keys; /* a sample's run, event and number; any other line, whole */
    ARRAY(const char *) lines;
};

/* The transcript must outlive the result. */
struct original original_index(const char *transcript);
void original_free(struct original *original);

/* Whether each line says no more than the original: parts may be missing, but none may differ. */
bool invents_nothing(const struct original *original, const char *transcript);

#endif
