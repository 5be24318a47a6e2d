/* Why something could not be done, with room for the message. */
#ifndef CODEC_FAILURE_H
#define CODEC_FAILURE_H

#include "base/buffer.h"
#include "tally.h"

struct failure {
    struct tally_error error;
    char text[200];
};

/* Both return false, so that a caller can end with `return fail_with(...)`. */
bool fail_with(struct failure *failure, enum tally_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool fail_memory(struct failure *failure);

void failure_clear(struct failure *failure);

/*
 * Whether a struct from the caller, which starts with its size, can be read as `own_size` bytes.
 * A larger one comes from a later header, and will do if its extra fields are unused.
 */
bool check_struct(struct failure *failure, const void *given, size_t own_size, const char *name);

/* Whether a string from the caller, which may be NULL, is short enough. */
bool check_string(struct failure *failure, const char *string);

static inline const char *or_empty(const char *string)
{
    return string ? string : "";
}

#endif
