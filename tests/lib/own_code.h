/* The binaries that this process has loaded, for unwinding its own stacks or a forked child's. */
#ifndef TESTS_OWN_CODE_H
#define TESTS_OWN_CODE_H

#include "symbols/unwind.h"

#define OWN_STACK_DEPTH 64

struct own_stack {
    struct unwind_frame frames[OWN_STACK_DEPTH];
    size_t count;
    enum unwind_end end;
};

void own_code_open(void);
void own_code_close(void);

/* The registers are those of unwind_register_mask. At most `capacity` frames are found. */
struct own_stack own_code_unwind(const uint64_t *registers, const uint8_t *stack, size_t stack_size,
                                 size_t capacity);

/* Prints where a run-time address is, as a TAP diagnostic. */
void own_code_describe(const char *what, uint64_t address);

#endif
