/*
 * Finds the other files of a build, on local disks only. Each is checked by build ID, or failing
 * that by the checksum in .gnu_debuglink. The caller closes what it gets; NULL means not found.
 */
#ifndef SYMBOLS_DEBUG_FILE_H
#define SYMBOLS_DEBUG_FILE_H

#include "symbols/binary.h"
#include "symbols/elf_file.h"

/* Any file of the build that was at `path`, preferring one with code. See binary_find. */
struct elf_file *debug_file_of_build(const char *path, const char *build_id,
                                     const struct debug_search *search, bool *other_build);

/* A file with the DWARF, or at least the symbol table, that was stripped from `binary`. */
struct elf_file *debug_file_for(const struct elf_file *binary, const struct debug_search *search);

/* The DWARF that dwz moved out of `debug`, which links to it by this name and build ID. */
struct elf_file *debug_file_supplement(const struct elf_file *debug, const char *name,
                                       const char *build_id, const struct debug_search *search);

#endif
