/*
 * A program or shared library, and the names of its addresses.
 *
 * Opening reads only the headers and keeps one descriptor. Symbols, lines and unwind tables are
 * each read when first needed, so a file that is deleted or replaced meanwhile still gives its
 * own. One that is overwritten in place, or damaged, gives none. Nothing here prints, uses the
 * network or maps a file into memory. A binary belongs to one thread at a time.
 *
 * An "address" is an ELF virtual address, as addr2line takes it. Look up a return address at
 * address - 1. Names are mangled, and live until binary_close.
 */
#ifndef SYMBOLS_BINARY_H
#define SYMBOLS_BINARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/*
 * Where to look besides a binary's own folder and /usr/lib/debug. It must outlive the binaries
 * opened with it; NULL stands for a zeroed one. A folder may hold a .build-id tree (the system's
 * layout or perf's), a copy of the recorded paths, or loose files under any names.
 */
struct debug_search {
    const char *const *folders;
    size_t folder_count;
    bool perf_cache;           /* also ~/.debug */
    struct debug_index *index; /* if not NULL, saves going through the folders for each binary */
};

/* Starts empty, and serves one debug_search. Freeing takes NULL. */
struct debug_index *debug_index_new(void);
void debug_index_free(struct debug_index *index);

struct binary;

/*
 * The file at `path` now, or NULL if that is no readable ELF file. The caller checks that it is
 * the one that was mapped, by binary_build_id or binary_stat. Under /proc/PID/root/, debug files
 * are also sought in that root.
 */
struct binary *binary_open(const char *path, const struct debug_search *search);

/*
 * The binary with this build ID: at `path`, or else wherever `search` leads. It may be only a
 * debug file. NULL if there is none; then *other_build (which may be NULL) tells whether another
 * build was found in its place.
 */
struct binary *binary_find(const char *path, const char *build_id,
                           const struct debug_search *search, bool *other_build);

/* The vDSO of this process, which is that of every 64-bit process here. NULL if there is none. */
struct binary *binary_open_vdso(const struct debug_search *search);

/* Takes NULL. */
void binary_close(struct binary *binary);

/* Where it was found. */
const char *binary_path(const struct binary *binary);

/* Lower-case hex; "" if it has none. */
const char *binary_build_id(const struct binary *binary);

/* As of opening. All zeros for the vDSO. */
const struct stat *binary_stat(const struct binary *binary);

/* False for a debug file alone, which need not know the file offsets of its code. */
bool binary_has_code(const struct binary *binary);

/* The address of a position in the file. False outside every load segment. */
bool binary_address(const struct binary *binary, uint64_t file_offset, uint64_t *address);

/* The function that holds the address, "NAME@plt" in a PLT stub, or NULL. */
const char *binary_function(struct binary *binary, uint64_t address);

/* An unknown part is "" or 0. */
struct source_frame {
    const char *function;
    const char *file;
    uint32_t line; /* of the address in the last frame; in the others, of the inlined call */
};

#define BINARY_MAX_FRAMES 128

/*
 * The function that holds the address, then the calls inlined into it, from the outside in.
 * Gives their number, always at least 1. The array lives until the next call on this binary.
 */
size_t binary_frames(struct binary *binary, uint64_t address, const struct source_frame **frames);

/* The separate debug file in use, or NULL if none has been needed or found so far. */
const char *binary_debug_path(const struct binary *binary);

/* For other parts of this layer that read the code: see elf_file.h. */
struct elf_file *binary_file(struct binary *binary);

/* For unwind.c: see unwind_rule.h. NULL if the address has none. It lives until the next call. */
const struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t address);

/* Whether names were withheld because the file was overwritten after it was opened. */
bool binary_was_overwritten(const struct binary *binary);

#endif
