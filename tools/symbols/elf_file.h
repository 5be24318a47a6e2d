/*
 * One ELF file, read through libelf with pread. A mapping would raise SIGBUS if the file shrank.
 * Whoever reads more of it must ask elf_file_is_unchanged afterwards, before believing the result.
 */
#ifndef SYMBOLS_ELF_FILE_H
#define SYMBOLS_ELF_FILE_H

#include "base/array.h"
#include "base/cursor.h"
#include "symbols/build_id.h"

#include <gelf.h>
#include <sys/stat.h>

struct elf_file {
    Elf *elf;
    GElf_Ehdr header;
    char *path;
    int descriptor; /* -1 for an image in memory */
    char *image;
    size_t size;
    struct stat status;
    char build_id[BUILD_ID_TEXT_SIZE];
    ARRAY(GElf_Phdr) loads;
    bool has_code;
    bool overwritten; /* as last seen by elf_file_is_unchanged */
};

/* These give NULL for anything but ELF. The second copies the image. */
struct elf_file *elf_file_open(const char *path);
struct elf_file *elf_file_from_memory(const char *name, const void *image, size_t size);

/* Takes NULL. */
void elf_file_close(struct elf_file *file);

bool elf_file_is_unchanged(struct elf_file *file);

/* "" if it has none. */
const char *elf_file_section_name(const struct elf_file *file, const GElf_Shdr *header);

/* The first section of this name that has content, or NULL. Takes a NULL file. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name);

/* The same for the DWARF section ".debug_" + suffix, under its older compressed name too. */
Elf_Scn *elf_file_debug_section(const struct elf_file *file, const char *suffix);

/* A section's bytes, which live as long as the file. Empty if they are unreadable, or for NULL. */
struct cursor elf_file_contents(const struct elf_file *file, Elf_Scn *section);

/* Copies the code at an address. False if it is not all there, or the file has changed. */
bool elf_file_read_code(struct elf_file *file, uint64_t address, void *bytes, size_t size);

/* The checksum that .gnu_debuglink uses. */
bool elf_file_crc(const struct elf_file *file, uint32_t *crc);

#endif
