#include "symbols/unwind_idiom.h"

/* The dynamic loader's entry code is about this long, and has no table. */
#define ENTRY_CODE_SIZE 80
#define MAX_PROLOGUE_SIZE 256
#define MAX_VDSO_FUNCTION_SIZE 4096
#define ARM64_PLT_HEADER_SIZE 32

/* From the start of the kernel's struct rt_sigframe to x0..x30, sp and pc. */
#define ARM64_SIGNAL_REGISTERS_AT 312

static void set_cfa(struct unwind_rule *rule, uint8_t source, int64_t offset)
{
    rule->cfa.kind = STEP_REGISTER_PLUS;
    rule->cfa.source = source;
    rule->cfa.offset = offset;
}

static void add_saved(struct unwind_rule *rule, uint8_t target, int64_t offset)
{
    struct unwind_step *step = &rule->steps[rule->step_count++];
    step->kind = STEP_SAVED;
    step->target = target;
    step->offset = offset;
}

/* The state just after a call, and just before a return. */
static bool frameless(const struct elf_file *file, struct unwind_rule *rule)
{
    if (file->header.e_machine == EM_AARCH64) {
        set_cfa(rule, ARM64_SP, 0);
        rule->return_register = ARM64_LR;
    } else {
        set_cfa(rule, X86_64_SP, 8);
        add_saved(rule, X86_64_PC, -8);
        rule->return_register = X86_64_PC;
    }
    return true;
}

static bool code_is(struct elf_file *file, uint64_t address, const char *expected, size_t size)
{
    char code[8];
    return elf_file_read_code(file, address, code, size) && memcmp(code, expected, size) == 0;
}

/* `mov x8, #139; svc #0`, on either instruction or one byte before, where returns are looked up. */
static bool arm64_signal_return(struct elf_file *file, uint64_t address, struct unwind_rule *rule)
{
    static const char code[] = "\x68\x11\x80\xd2\x01\x00\x00\xd4";
    uint64_t instruction = (address + 1) & ~UINT64_C(3);
    if (!code_is(file, instruction, code, 8) && !code_is(file, instruction - 4, code, 8))
        return false;
    rule->kind = RULE_SIGNAL;
    rule->return_register = ARM64_PC;
    set_cfa(rule, ARM64_SP, ARM64_SIGNAL_REGISTERS_AT);
    for (int number = 0; number <= ARM64_PC; number++)
        add_saved(rule, (uint8_t)number, 8 * number);
    return true;
}

/* The PLT's header, which starts lazy binding: perhaps `bti c`, then `stp x16, x30, [sp, #-16]!`.
 */
static bool arm64_plt_header(struct elf_file *file, uint64_t address, struct unwind_rule *rule)
{
    static const char push[] = "\xf0\x7b\xbf\xa9";
    GElf_Shdr plt;
    if (!gelf_getshdr(elf_file_section(file, ".plt"), &plt) ||
        address - plt.sh_addr >= ARM64_PLT_HEADER_SIZE)
        return false;
    uint64_t pushes_at = code_is(file, plt.sh_addr, push, 4) ? plt.sh_addr : plt.sh_addr + 4;
    if (!code_is(file, pushes_at, push, 4))
        return false;
    set_cfa(rule, ARM64_SP, address > pushes_at ? 16 : 0);
    rule->return_register = ARM64_LR;
    return true;
}

static bool arm64_needs_frame(uint32_t instruction)
{
    bool calls =
        (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfeff0000) == 0xd63f0000;
    bool loads_or_stores_at_sp = (instruction & 0x0a0003e0) == 0x080003e0;
    bool adds_to_sp = (instruction & 0x3f80001f) == 0x1100001f;
    return calls || loads_or_stores_at_sp || adds_to_sp;
}

/* arm64's vDSO ships without a table, but its functions call nothing and leave the stack alone. */
static bool arm64_is_vdso_leaf(struct elf_file *file, const struct range *function,
                               const char *name)
{
    uint8_t bytes[MAX_VDSO_FUNCTION_SIZE];
    uint64_t size = function->end - function->start;
    if (strncmp(name, "__kernel_", 9) != 0 || size > sizeof bytes ||
        !elf_file_read_code(file, function->start, bytes, (size_t)size))
        return false;
    for (struct cursor code = cursor_over(bytes, (size_t)size); code.left;)
        if (arm64_needs_frame(cursor_u32(&code)))
            return false;
    return true;
}

/* Whether `push %rbp; mov %rsp, %rbp` comes before the address, near the function's start. */
static bool x86_64_has_frame(struct elf_file *file, uint64_t start, uint64_t address)
{
    char code[MAX_PROLOGUE_SIZE];
    size_t size = address - start < sizeof code ? (size_t)(address - start) : sizeof code;
    return elf_file_read_code(file, start, code, size) &&
           (memmem(code, size, "\x55\x48\x89\xe5", 4) || memmem(code, size, "\x55\x48\x8b\xec", 4));
}

/*
 * A return address is looked up inside its call, where any byte may stand. So the `ret` must
 * follow the `pop %rbp` or `leave` that took the frame down, and not end a `call` of five bytes.
 */
static bool x86_64_is_leaving(struct elf_file *file, uint64_t address)
{
    return (code_is(file, address - 1, "\x5d\xc3", 2) ||
            code_is(file, address - 1, "\xc9\xc3", 2)) &&
           !code_is(file, address - 4, "\xe8", 1);
}

/* Some linkers give libraries an entry address too. The loader differs in having no .init. */
static bool is_entry_code(const struct elf_file *file, const struct range *function,
                          uint64_t address)
{
    uint64_t entry = file->header.e_entry;
    if (file->header.e_type == ET_EXEC || elf_file_section(file, ".interp"))
        return function && function->start == entry;
    return entry && address - entry < ENTRY_CODE_SIZE && !elf_file_section(file, ".init");
}

bool unwind_idiom_rule(struct elf_file *file, const struct symbol_table *symbols, uint64_t address,
                       struct unwind_rule *rule)
{
    bool is_arm = file->header.e_machine == EM_AARCH64;
    if (is_arm && arm64_signal_return(file, address, rule))
        return true;
    const struct range *function = range_index_find(&symbols->index, address);
    if (is_entry_code(file, function, address)) {
        rule->kind = RULE_OUTERMOST;
        return true;
    }
    if (!function)
        return is_arm && arm64_plt_header(file, address, rule);
    if (function->value >= symbols->first_stub)
        return (is_arm || address - function->start <= 6) && frameless(file, rule);
    if (is_arm)
        return arm64_is_vdso_leaf(file, function, symbols->names.items[function->value]) &&
               frameless(file, rule);
    if (!x86_64_has_frame(file, function->start, address))
        return false;
    if (x86_64_is_leaving(file, address))
        return frameless(file, rule);
    rule->kind = RULE_FRAME_POINTER;
    return true;
}
