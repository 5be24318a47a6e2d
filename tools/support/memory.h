/*
 * Allocation for the programs. None of them can do its job without the memory it asks for, so
 * these say so and exit, running the atexit handlers. Sizes taken from input must be checked
 * against a limit first.
 */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include "base/buffer.h"

_Noreturn void out_of_memory(void);

/* The exit code of out_of_memory; 1 unless changed. */
void out_of_memory_exits_with(int code);

/* For the containers in base/: must(array_push(&rows, row)). */
static inline void must(bool allocated)
{
    if (!allocated)
        out_of_memory();
}

static inline void *must_have(void *allocation)
{
    if (!allocation)
        out_of_memory();
    return allocation;
}

/* The caller frees these. must_alloc zeroes. */
void *must_alloc(size_t count, size_t size);
char *must_copy(const char *text);
char *must_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *must_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

#endif
