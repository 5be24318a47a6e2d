/*
 * Runs a function in a forked child, one instruction at a time, and keeps track of the calls that
 * it has made and not yet left. For x86-64 and arm64.
 */
#ifndef TESTS_STEPPER_H
#define TESTS_STEPPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define STEPPER_MAX_CALLS 64

struct stepper_call {
    uint64_t returns_to;
    uint64_t sp;    /* once it has returned */
    bool by_signal; /* so `returns_to` is an interrupted instruction */
};

struct stepper {
    pid_t child;
    int memory;
    uint64_t registers[33]; /* those of unwind_register_mask */
    uint64_t pc, sp;
    struct stepper_call calls[STEPPER_MAX_CALLS]; /* outermost first: that of the function itself */
    size_t call_count;
};

/* Stops at the function's first instruction. False if this process may not trace its child. */
bool stepper_start(struct stepper *stepper, void (*function)(void));

/* Every signal must have a handler. False once the function has returned, when call_count is 0, or
 * if the child was lost. */
bool stepper_step(struct stepper *stepper);

/* Gives the number of bytes that could be read. */
size_t stepper_read(const struct stepper *stepper, uint64_t address, void *bytes, size_t size);

void stepper_end(struct stepper *stepper);

#endif
