/*
 * How to get from a frame's registers to its caller's, at one address. Registers have their DWARF
 * numbers. The CFA is the stack pointer as it was just before the call.
 */
#ifndef SYMBOLS_UNWIND_RULE_H
#define SYMBOLS_UNWIND_RULE_H

#include <elfutils/libdw.h>
#include <stdbool.h>

enum {
    X86_64_FP = 6,
    X86_64_SP = 7,
    X86_64_PC = 16,
    ARM64_FP = 29,
    ARM64_LR = 30,
    ARM64_SP = 31,
    ARM64_PC = 32,
    UNWIND_REGISTERS = 33
};

enum unwind_step_kind {
    STEP_SAVED,           /* in memory at CFA + offset */
    STEP_CFA_PLUS,        /* equal to CFA + offset */
    STEP_REGISTER_PLUS,   /* equal to the register `source` + offset */
    STEP_EXPRESSION,      /* equal to the expression's result */
    STEP_SAVED_EXPRESSION /* in memory at the expression's result */
};

/* Rules are compared as bytes, so zero these structs before filling them in. */
struct unwind_step {
    int64_t offset;
    const Dwarf_Op *expression;
    uint32_t expression_size;
    uint8_t kind;
    uint8_t target;
    uint8_t source;
};

enum unwind_rule_kind {
    RULE_CALL,
    RULE_SIGNAL,       /* the "caller" was interrupted, so its address is no return address */
    RULE_OUTERMOST,    /* there is no caller */
    RULE_FRAME_POINTER /* no table, but the code is seen to keep a frame pointer */
};

struct unwind_rule {
    uint8_t kind;
    uint8_t return_register;
    uint8_t step_count; /* registers without a step keep their values */
    struct unwind_step cfa;
    struct unwind_step steps[UNWIND_REGISTERS]; /* only step_count of them may be touched */
};

#endif
