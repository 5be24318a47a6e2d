/*
 * Corrects a widespread unwind table that is wrong. On arm64, the PLT pushes 16 bytes before it
 * enters glibc's lazy binding, whose table leaves them out. Followed as it stands, that table finds
 * the function that made the call, and then takes stale words on the stack for its callers.
 */
#ifndef SYMBOLS_UNWIND_ERRATA_H
#define SYMBOLS_UNWIND_ERRATA_H

#include "symbols/unwind_table.h"

/* As unwind_table_read, for the table of this file. */
bool unwind_errata_read(struct unwind_table *table, struct elf_file *file, uint64_t address,
                        struct unwind_rule *rule);

#endif
