#include "symbols/unwind_state.h"

#include <dwarf.h>

#define MAX_OPERANDS 16

struct operands {
    uint64_t values[MAX_OPERANDS];
    size_t count;
};

static bool push(struct operands *operands, uint64_t value)
{
    if (operands->count == MAX_OPERANDS)
        return false;
    operands->values[operands->count++] = value;
    return true;
}

static bool pop(struct operands *operands, uint64_t *value)
{
    if (operands->count == 0)
        return false;
    *value = operands->values[--operands->count];
    return true;
}

static bool apply_binary(struct operands *operands, unsigned atom, uint64_t a, uint64_t b)
{
    switch (atom) {
    case DW_OP_plus:
        return push(operands, a + b);
    case DW_OP_minus:
        return push(operands, a - b);
    case DW_OP_mul:
        return push(operands, a * b);
    case DW_OP_and:
        return push(operands, a & b);
    case DW_OP_or:
        return push(operands, a | b);
    case DW_OP_xor:
        return push(operands, a ^ b);
    case DW_OP_shl:
        return push(operands, b < 64 ? a << b : 0);
    case DW_OP_shr:
        return push(operands, b < 64 ? a >> b : 0);
    case DW_OP_eq:
        return push(operands, a == b);
    case DW_OP_ne:
        return push(operands, a != b);
    case DW_OP_ge:
        return push(operands, (int64_t)a >= (int64_t)b);
    case DW_OP_gt:
        return push(operands, (int64_t)a > (int64_t)b);
    case DW_OP_le:
        return push(operands, (int64_t)a <= (int64_t)b);
    case DW_OP_lt:
        return push(operands, (int64_t)a < (int64_t)b);
    case DW_OP_swap:
        return push(operands, b) && push(operands, a);
    case DW_OP_over:
        return push(operands, a) && push(operands, b) && push(operands, a);
    default:
        return false;
    }
}

static bool apply(struct unwind_state *state, struct operands *operands, const Dwarf_Op *op)
{
    uint64_t a, b;
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return push(operands, op->atom - DW_OP_lit0);
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        return push(operands, op->number);
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return unwind_register(state, op->atom - DW_OP_breg0, &a) && push(operands, a + op->number);
    switch (op->atom) {
    case DW_OP_nop:
        return true;
    case DW_OP_bregx:
        return unwind_register(state, op->number, &a) && push(operands, a + op->number2);
    case DW_OP_call_frame_cfa:
        return push(operands, state->cfa);
    case DW_OP_deref:
        return pop(operands, &a) && unwind_read(state, a, &b) && push(operands, b);
    case DW_OP_plus_uconst:
        return pop(operands, &a) && push(operands, a + op->number);
    case DW_OP_neg:
        return pop(operands, &a) && push(operands, -a);
    case DW_OP_not:
        return pop(operands, &a) && push(operands, ~a);
    case DW_OP_dup:
        return pop(operands, &a) && push(operands, a) && push(operands, a);
    case DW_OP_drop:
        return pop(operands, &a);
    default:
        return pop(operands, &b) && pop(operands, &a) && apply_binary(operands, op->atom, a, b);
    }
}

bool unwind_evaluate(struct unwind_state *state, const Dwarf_Op *ops, size_t count,
                     uint64_t *result)
{
    struct operands operands = {.count = 0};
    for (size_t i = 0; i < count; i++)
        if (!apply(state, &operands, &ops[i]))
            return false;
    return pop(&operands, result);
}
