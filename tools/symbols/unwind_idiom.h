/* Unwind rules for code that has no table, in the cases where the code itself leaves no doubt. */
#ifndef SYMBOLS_UNWIND_IDIOM_H
#define SYMBOLS_UNWIND_IDIOM_H

#include "symbols/symbol_table.h"
#include "symbols/unwind_rule.h"

/* Fills in a zeroed rule, for x86-64 or arm64. False if no idiom fits. */
bool unwind_idiom_rule(struct elf_file *file, const struct symbol_table *symbols, uint64_t address,
                       struct unwind_rule *rule);

#endif
