/* What an unwinder knows at one frame, and the DWARF expressions that compute from it. */
#ifndef SYMBOLS_UNWIND_STATE_H
#define SYMBOLS_UNWIND_STATE_H

#include "base/cursor.h"
#include "symbols/unwind_rule.h"

struct unwind_state {
    uint64_t registers[UNWIND_REGISTERS];
    uint64_t known; /* a bit per register */
    uint64_t cfa;
    struct cursor stack;
    uint64_t stack_address;
    bool ran_out; /* a read went past the end of the stack's copy */
};

static inline bool unwind_register(const struct unwind_state *state, uint64_t number,
                                   uint64_t *value)
{
    if (number >= UNWIND_REGISTERS || !(state->known >> number & 1))
        return false;
    *value = state->registers[number];
    return true;
}

static inline bool unwind_read(struct unwind_state *state, uint64_t address, uint64_t *value)
{
    if (address < state->stack_address)
        return false;
    struct cursor stack = state->stack;
    cursor_bytes(&stack, address - state->stack_address);
    *value = cursor_u64(&stack);
    state->ran_out |= stack.failed;
    return !stack.failed;
}

/* False for an operation that unwind tables have no use for, or an unknown register or word. */
bool unwind_evaluate(struct unwind_state *state, const Dwarf_Op *ops, size_t count,
                     uint64_t *result);

#endif
