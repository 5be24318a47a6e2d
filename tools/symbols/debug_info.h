/* Source lines and inlined calls from a file's DWARF. Each unit is indexed when first asked. */
#ifndef SYMBOLS_DEBUG_INFO_H
#define SYMBOLS_DEBUG_INFO_H

#include "symbols/binary.h"
#include "symbols/elf_file.h"

struct debug_info;

/* Reads the DWARF into memory. NULL if there is none to trust. `file` must outlive the result. */
struct debug_info *debug_info_open(struct elf_file *file, const struct debug_search *search);

/* Takes NULL. */
void debug_info_close(struct debug_info *info);

/* As binary_frames, with the functions named as the DWARF names them. */
size_t debug_info_frames(struct debug_info *info, uint64_t address,
                         struct source_frame frames[BINARY_MAX_FRAMES]);

#endif
