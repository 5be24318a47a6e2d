#include "symbols/unwind.h"

#include "base/array.h"
#include "symbols/unwind_state.h"

#define NONE 0xff

struct architecture {
    uint8_t fp, sp, pc;
    uint64_t address_mask;             /* arm64 signs return addresses in their top bits */
    uint8_t sampled[UNWIND_REGISTERS]; /* DWARF numbers, in the order of <asm/perf_regs.h> */
    size_t sampled_count;
};

static const struct architecture architectures[] = {
    [UNWIND_ARCH_X86_64] = {X86_64_FP,
                            X86_64_SP,
                            X86_64_PC,
                            UINT64_MAX,
                            {0,    3,    2,    1,    4, 5, 6,  7,  16, NONE, NONE, NONE,
                             NONE, NONE, NONE, NONE, 8, 9, 10, 11, 12, 13,   14,   15},
                            24},
    [UNWIND_ARCH_ARM64] = {ARM64_FP,
                           ARM64_SP,
                           ARM64_PC,
                           (UINT64_C(1) << 48) - 1,
                           {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                            17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32},
                           33},
};

struct walk {
    const struct architecture *arch;
    struct unwind_state state;
    bool interrupted; /* this frame was stopped at any instruction, not at a call */
    bool in_jit;      /* it was reached from JIT code, by frame pointers alone */
};

enum unwind_arch unwind_arch_named(const char *machine)
{
    if (strcmp(machine, "x86_64") == 0)
        return UNWIND_ARCH_X86_64;
    if (strcmp(machine, "aarch64") == 0 || strcmp(machine, "arm64") == 0)
        return UNWIND_ARCH_ARM64;
    return UNWIND_ARCH_NONE;
}

enum unwind_arch unwind_host_arch(void)
{
#if defined __x86_64__
    return UNWIND_ARCH_X86_64;
#elif defined __AARCH64EL__
    return UNWIND_ARCH_ARM64;
#else
    return UNWIND_ARCH_NONE;
#endif
}

uint64_t unwind_register_mask(enum unwind_arch arch)
{
    uint64_t mask = 0;
    for (size_t bit = 0; bit < architectures[arch].sampled_count; bit++)
        if (architectures[arch].sampled[bit] != NONE)
            mask |= UINT64_C(1) << bit;
    return mask;
}

static void set_register(struct unwind_state *state, unsigned number, uint64_t value)
{
    state->registers[number] = value;
    state->known |= UINT64_C(1) << number;
}

static bool begin_walk(struct walk *walk, const struct unwind_sample *sample)
{
    const struct architecture *arch = &architectures[sample->arch];
    *walk = (struct walk){.arch = arch, .interrupted = true};
    const uint64_t *value = sample->registers;
    for (size_t bit = 0; bit < arch->sampled_count; bit++) {
        if (!(sample->register_mask >> bit & 1))
            continue;
        if (arch->sampled[bit] != NONE)
            set_register(&walk->state, arch->sampled[bit], *value);
        value++;
    }
    walk->state.stack = cursor_over(sample->stack, sample->stack_size);
    return unwind_register(&walk->state, arch->sp, &walk->state.stack_address) &&
           (walk->state.known >> arch->pc & 1);
}

static bool run_step(struct walk *walk, const struct unwind_step *step, uint64_t *value)
{
    struct unwind_state *state = &walk->state;
    uint64_t place = state->cfa + (uint64_t)step->offset;
    switch (step->kind) {
    case STEP_CFA_PLUS:
        *value = place;
        return true;
    case STEP_REGISTER_PLUS:
        if (!unwind_register(state, step->source, value))
            return false;
        *value += (uint64_t)step->offset;
        return true;
    case STEP_EXPRESSION:
        return unwind_evaluate(state, step->expression, step->expression_size, value);
    case STEP_SAVED_EXPRESSION:
        if (!unwind_evaluate(state, step->expression, step->expression_size, &place))
            return false;
        break;
    default:
        break;
    }
    /* Compilers leave a register's rule standing after the epilogue has popped it. */
    if (place < state->stack_address && walk->interrupted && step->target != walk->arch->pc)
        return unwind_register(state, step->target, value);
    return unwind_read(state, place, value);
}

static bool find_cfa(struct walk *walk, const struct unwind_rule *rule)
{
    uint64_t value;
    if (run_step(walk, &rule->cfa, &value)) {
        walk->state.cfa = value;
        return true;
    }
    /* An arm64 frame pointer does not tell the stack pointer, but points at its own saved copy. */
    if (walk->state.known >> walk->arch->sp & 1)
        return false;
    for (size_t i = 0; i < rule->step_count; i++) {
        const struct unwind_step *step = &rule->steps[i];
        if (step->target == walk->arch->fp && step->kind == STEP_SAVED &&
            unwind_register(&walk->state, step->target, &value)) {
            walk->state.cfa = value - (uint64_t)step->offset;
            return true;
        }
    }
    return false;
}

static bool follow_rule(struct walk *walk, const struct unwind_rule *rule)
{
    struct unwind_state *state = &walk->state;
    const struct architecture *arch = walk->arch;
    if (!find_cfa(walk, rule))
        return false;
    /* Only an interrupted frame can be empty, or still hold its return address in a register. */
    uint64_t sp = state->registers[arch->sp];
    if (rule->kind != RULE_SIGNAL && state->cfa < sp + !walk->interrupted)
        return false;

    uint64_t values[UNWIND_REGISTERS];
    uint64_t changed = 0, found = 0;
    for (size_t i = 0; i < rule->step_count; i++) {
        uint64_t bit = UINT64_C(1) << rule->steps[i].target;
        values[i] = 0;
        changed |= bit;
        found |= run_step(walk, &rule->steps[i], &values[i]) ? bit : 0;
    }
    if (!(changed >> rule->return_register & 1) &&
        (!walk->interrupted || rule->return_register == arch->pc))
        return false;
    set_register(state, arch->sp, state->cfa);
    for (size_t i = 0; i < rule->step_count; i++)
        state->registers[rule->steps[i].target] = values[i];
    state->known = (state->known & ~changed) | found;

    uint64_t pc;
    if (!unwind_register(state, rule->return_register, &pc))
        return false;
    set_register(state, arch->pc, pc & arch->address_mask);
    walk->interrupted = rule->kind == RULE_SIGNAL;
    walk->in_jit = false;
    return true;
}

static bool follow_frame_pointer(struct walk *walk)
{
    struct unwind_state *state = &walk->state;
    const struct architecture *arch = walk->arch;
    uint64_t fp, caller_fp, pc;
    if (!unwind_register(state, arch->fp, &fp) || fp % 8 || fp < state->registers[arch->sp] ||
        !unwind_read(state, fp, &caller_fp) || !unwind_read(state, fp + 8, &pc) || !pc)
        return false;
    /* The other registers were saved who knows where. On arm64, `sp` is only a lower bound. */
    state->known = 0;
    set_register(state, arch->fp, caller_fp);
    set_register(state, arch->pc, pc & arch->address_mask);
    state->registers[arch->sp] = fp + 16;
    if (arch->sp == X86_64_SP)
        state->known |= UINT64_C(1) << X86_64_SP;
    walk->interrupted = false;
    return true;
}

enum unwind_end unwind_stack(const struct unwind_sample *sample, unwind_find_fn *find,
                             void *context, struct unwind_frame *frames, size_t capacity,
                             size_t *count)
{
    struct walk walk;
    *count = 0;
    if (!begin_walk(&walk, sample))
        return UNWIND_NO_RULE;
    for (;;) {
        uint64_t pc = walk.state.registers[walk.arch->pc];
        /* Right above the sampled frame, a 0 is more likely what assembly code pushed unrecorded.
         */
        if (pc == 0 && *count > 1 && !walk.interrupted)
            return UNWIND_FINISHED;
        struct unwind_code code = {0};
        bool is_mapped = find(context, pc - !walk.interrupted, &code);
        if (!is_mapped && *count)
            return UNWIND_NO_RULE;
        if (*count == capacity)
            return UNWIND_TOO_DEEP;

        const struct unwind_rule *rule =
            is_mapped && code.binary ? binary_unwind_rule(code.binary, code.address) : NULL;
        /* A signal handler returns to the very start of its trampoline, which no call precedes. */
        bool is_return = !walk.interrupted && !(rule && rule->kind == RULE_SIGNAL);
        frames[(*count)++] = (struct unwind_frame){pc, is_return};
        if (rule && rule->kind == RULE_OUTERMOST)
            return UNWIND_FINISHED;

        /* JIT compilers keep frame pointers for profilers, as does the glue that enters them. */
        walk.in_jit |= is_mapped && code.anonymous;
        walk.state.ran_out = false;
        bool stepped = rule && rule->kind != RULE_FRAME_POINTER
                           ? follow_rule(&walk, rule)
                           : (rule || walk.in_jit) && follow_frame_pointer(&walk);
        if (!stepped)
            return walk.state.ran_out ? UNWIND_SHORT_STACK : UNWIND_NO_RULE;
    }
}
