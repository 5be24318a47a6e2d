#include "symbols/unwind_errata.h"

#define PUSHED_BY_PLT 16

/* A `nop` or `bti c`, before `stp x8, x9, [sp, #-208]!`. */
static bool begins_lazy_binding(struct elf_file *file, uint64_t address)
{
    uint8_t bytes[8];
    if (address % 4 || !elf_file_read_code(file, address, bytes, sizeof bytes))
        return false;
    struct cursor code = cursor_over(bytes, sizeof bytes);
    uint32_t first = cursor_u32(&code);
    return (first == 0xd503201f || first == 0xd503245f) && cursor_u32(&code) == 0xa9b327e8;
}

/* No function keeps its return address in its caller's frame, as the wrong table has it. */
static bool leaves_out_pushed_bytes(const struct unwind_rule *rule)
{
    if (rule->kind != RULE_CALL || rule->cfa.kind != STEP_REGISTER_PLUS ||
        rule->cfa.source != ARM64_SP)
        return false;
    for (size_t i = 0; i < rule->step_count; i++)
        if (rule->steps[i].target == ARM64_LR)
            return rule->steps[i].kind == STEP_SAVED && rule->steps[i].offset == 8;
    return false;
}

bool unwind_errata_read(struct unwind_table *table, struct elf_file *file, uint64_t address,
                        struct unwind_rule *rule)
{
    unsigned machine = file->header.e_machine;
    if (machine != EM_AARCH64)
        return unwind_table_read(table, machine, address, rule);
    /* The first instruction changes nothing, and only the second one's rule shows the mistake. */
    if (begins_lazy_binding(file, address))
        address += 4;
    if (!unwind_table_read(table, machine, address, rule))
        return false;
    if (leaves_out_pushed_bytes(rule)) {
        rule->cfa.offset = (int64_t)((uint64_t)rule->cfa.offset + PUSHED_BY_PLT);
        for (size_t i = 0; i < rule->step_count; i++)
            if (rule->steps[i].kind == STEP_SAVED)
                rule->steps[i].offset = (int64_t)((uint64_t)rule->steps[i].offset - PUSHED_BY_PLT);
    }
    return true;
}
