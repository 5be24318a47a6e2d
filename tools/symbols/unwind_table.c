#include "symbols/unwind_table.h"

#include "support/memory.h"

#include <dwarf.h>

#define MAX_CACHED_ADDRESSES (1 << 19)

void unwind_table_load_eh_frame(struct unwind_table *table, struct elf_file *file)
{
    if (!file || !file->has_code)
        return;
    /* Without the section libdw loads the whole file, and libelf then leaks the sections it has. */
    if (!elf_file_section(file, ".eh_frame") && elf_nextscn(file->elf, NULL))
        return;
    table->eh_frame = dwarf_getcfi_elf(file->elf);
    if (table->eh_frame && !elf_file_is_unchanged(file)) {
        dwarf_cfi_end(table->eh_frame);
        table->eh_frame = NULL;
    }
}

void unwind_table_load_debug_frame(struct unwind_table *table, struct elf_file *file)
{
    if (table->dwarf || !elf_file_debug_section(file, "frame"))
        return;
    table->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (table->dwarf && elf_file_is_unchanged(file))
        table->debug_frame = dwarf_getcfi(table->dwarf);
}

/* libdw gives every rule as an expression. The common ones get a faster form. */
static bool read_register_step(const Dwarf_Op *ops, size_t count, const Dwarf_Op *scratch,
                               struct unwind_step *step)
{
    bool is_value = ops[count - 1].atom == DW_OP_stack_value;
    count -= is_value;
    if (ops != scratch) {
        step->kind = is_value ? STEP_EXPRESSION : STEP_SAVED_EXPRESSION;
        step->expression = ops;
        step->expression_size = (uint32_t)count;
        return true;
    }
    if (ops[0].atom == DW_OP_regx) {
        step->kind = STEP_REGISTER_PLUS;
        step->source = (uint8_t)ops[0].number;
        return ops[0].number < UNWIND_REGISTERS;
    }
    step->kind = is_value ? STEP_CFA_PLUS : STEP_SAVED;
    step->offset = count > 1 ? (int64_t)ops[1].number : 0;
    return ops[0].atom == DW_OP_call_frame_cfa;
}

static bool read_cfa_step(Dwarf_Frame *frame, struct unwind_step *step)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || count == 0)
        return false;
    /* Only this form points into the frame. Longer ones live as long as the section. */
    if (count == 1 && ops->atom == DW_OP_bregx) {
        step->kind = STEP_REGISTER_PLUS;
        step->source = (uint8_t)ops->number;
        step->offset = (int64_t)ops->number2;
        return ops->number < UNWIND_REGISTERS;
    }
    step->kind = STEP_EXPRESSION;
    step->expression = ops;
    step->expression_size = (uint32_t)count;
    return true;
}

static bool read_rule(Dwarf_Frame *frame, unsigned machine, struct unwind_rule *rule)
{
    int registers = machine == EM_X86_64 ? X86_64_PC + 1 : ARM64_PC + 1;
    bool is_signal;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    if (return_register < 0 || return_register >= registers || !read_cfa_step(frame, &rule->cfa))
        return false;
    rule->kind = is_signal ? RULE_SIGNAL : RULE_CALL;
    rule->return_register = (uint8_t)return_register;
    for (int number = 0; number < registers; number++) {
        Dwarf_Op scratch[3], *ops;
        size_t count;
        if (dwarf_frame_register(frame, number, scratch, &ops, &count) != 0)
            return false;
        /* libdw calls %rbx undefined unless it is mentioned, so only this one is taken at its word.
         */
        if (count == 0 && ops && number == return_register)
            rule->kind = RULE_OUTERMOST;
        if (count == 0)
            continue;
        struct unwind_step *step = &rule->steps[rule->step_count++];
        step->target = (uint8_t)number;
        if (!read_register_step(ops, count, scratch, step))
            return false;
    }
    return true;
}

bool unwind_table_read(struct unwind_table *table, unsigned machine, uint64_t address,
                       struct unwind_rule *rule)
{
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(table->eh_frame, address, &frame) != 0 &&
        dwarf_cfi_addrframe(table->debug_frame, address, &frame) != 0)
        return false;
    bool is_sound = read_rule(frame, machine, rule);
    free(frame);
    if (!is_sound)
        memset(rule, 0, sizeof *rule);
    return is_sound;
}

const struct cached_rule *unwind_table_recall(const struct unwind_table *table, uint64_t address)
{
    struct hash_probe probe = hash_index_probe(&table->by_address, hash_pair(address, 0));
    for (uint32_t at; hash_probe_next(&probe, &at);)
        if (table->cache.items[at].address == address)
            return &table->cache.items[at];
    return NULL;
}

static void empty_cache(struct unwind_table *table)
{
    array_free(&table->cache);
    hash_index_free(&table->by_address);
    interner_free(&table->rules);
}

const struct unwind_rule *unwind_table_remember(struct unwind_table *table, uint64_t address,
                                                const struct unwind_rule *rule)
{
    if (table->cache.count == MAX_CACHED_ADDRESSES)
        empty_cache(table);
    if (rule) {
        uint32_t number;
        size_t size = offsetof(struct unwind_rule, steps) + rule->step_count * sizeof *rule->steps;
        must(interner_add(&table->rules, rule, size, &number));
        rule = interner_key(&table->rules, number);
    }
    must(hash_index_add(&table->by_address, hash_pair(address, 0), (uint32_t)table->cache.count));
    must(array_push(&table->cache, (struct cached_rule){address, rule}));
    return rule;
}

void unwind_table_free(struct unwind_table *table)
{
    empty_cache(table);
    if (table->eh_frame)
        dwarf_cfi_end(table->eh_frame);
    dwarf_end(table->dwarf);
    *table = (struct unwind_table){0};
}
