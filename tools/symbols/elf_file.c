#include "symbols/elf_file.h"

#include "support/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_NOTES_SIZE 4096
#define MAX_SEGMENTS 4096

static bool read_at(const struct elf_file *file, uint64_t offset, void *bytes, size_t size)
{
    if (offset > file->size || size > file->size - offset)
        return false;
    if (file->image) {
        memcpy(bytes, file->image + offset, size);
        return true;
    }
    return pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool is_big_endian(const struct elf_file *file)
{
    return file->header.e_ident[EI_DATA] == ELFDATA2MSB;
}

static void read_notes(const struct elf_file *file, uint64_t offset, uint64_t size, char *build_id)
{
    uint8_t notes[MAX_NOTES_SIZE];
    size_t wanted = size < sizeof notes ? (size_t)size : sizeof notes;
    if (!*build_id && read_at(file, offset, notes, wanted))
        build_id_from_notes(notes, wanted, is_big_endian(file), build_id);
}

/* Sections come first, since a debug file's program headers may be stale. */
static void read_build_id(const struct elf_file *file, char build_id[BUILD_ID_TEXT_SIZE])
{
    GElf_Shdr section;
    GElf_Phdr segment;
    build_id[0] = '\0';
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at)) && gelf_getshdr(at, &section);)
        if (section.sh_type == SHT_NOTE)
            read_notes(file, section.sh_offset, section.sh_size, build_id);
    for (int i = 0; i < MAX_SEGMENTS && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_NOTE)
            read_notes(file, segment.p_offset, segment.p_filesz, build_id);
}

/* A debug file keeps the headers of the code's sections, but not their content. */
static bool has_code(const struct elf_file *file)
{
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at)) && gelf_getshdr(at, &header);)
        if (strcmp(elf_file_section_name(file, &header), ".text") == 0)
            return header.sh_type != SHT_NOBITS;
    return true;
}

static struct elf_file *read_headers(struct elf_file *file)
{
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header)) {
        elf_file_close(file);
        return NULL;
    }
    GElf_Phdr segment;
    for (int i = 0; i < MAX_SEGMENTS && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            must(array_push(&file->loads, segment));
    read_build_id(file, file->build_id);
    file->has_code = has_code(file);
    return file;
}

static struct elf_file *new_file(const char *path)
{
    elf_version(EV_CURRENT);
    struct elf_file *file = must_alloc(1, sizeof *file);
    file->path = must_copy(path);
    file->descriptor = -1;
    return file;
}

struct elf_file *elf_file_open(const char *path)
{
    /* Paths come from recordings, and merely opening a device or a pipe can have effects. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    struct elf_file *file = new_file(path);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file->descriptor >= 0 && fstat(file->descriptor, &file->status) == 0 &&
        S_ISREG(file->status.st_mode)) {
        file->size = (size_t)file->status.st_size;
        file->elf = elf_begin(file->descriptor, ELF_C_READ, NULL);
    }
    return read_headers(file);
}

struct elf_file *elf_file_from_memory(const char *name, const void *image, size_t size)
{
    struct elf_file *file = new_file(name);
    file->image = memcpy(must_alloc(size, 1), image, size);
    file->size = size;
    file->elf = elf_memory(file->image, size);
    return read_headers(file);
}

void elf_file_close(struct elf_file *file)
{
    if (!file)
        return;
    elf_end(file->elf);
    if (file->descriptor >= 0)
        close(file->descriptor);
    array_free(&file->loads);
    free(file->image);
    free(file->path);
    free(file);
}

static bool is_same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/*
 * A copy can keep both size and mtime, and two writes can fall in one tick of the clock, so the
 * build ID is read again. Without one there is only ctime, which deleting the file also changes.
 */
static bool seems_unchanged(const struct elf_file *file)
{
    struct stat now;
    if (fstat(file->descriptor, &now) != 0 || now.st_size != file->status.st_size ||
        !is_same_time(now.st_mtim, file->status.st_mtim))
        return false;
    if (file->build_id[0]) {
        char build_id[BUILD_ID_TEXT_SIZE];
        read_build_id(file, build_id);
        return strcmp(build_id, file->build_id) == 0;
    }
    return is_same_time(now.st_ctim, file->status.st_ctim) || now.st_nlink != file->status.st_nlink;
}

bool elf_file_is_unchanged(struct elf_file *file)
{
    if (!file->image && !file->overwritten)
        file->overwritten = !seems_unchanged(file);
    return !file->overwritten;
}

const char *elf_file_section_name(const struct elf_file *file, const GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return "";
    const char *name = elf_strptr(file->elf, names, header->sh_name);
    return name ? name : "";
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name)
{
    if (!file)
        return NULL;
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at)) && gelf_getshdr(at, &header);)
        if (header.sh_type != SHT_NOBITS && strcmp(elf_file_section_name(file, &header), name) == 0)
            return at;
    return NULL;
}

Elf_Scn *elf_file_debug_section(const struct elf_file *file, const char *suffix)
{
    char name[32];
    snprintf(name, sizeof name, ".debug_%s", suffix);
    Elf_Scn *section = elf_file_section(file, name);
    snprintf(name, sizeof name, ".zdebug_%s", suffix);
    return section ? section : elf_file_section(file, name);
}

struct cursor elf_file_contents(const struct elf_file *file, Elf_Scn *section)
{
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    struct cursor cursor =
        data && data->d_buf ? cursor_over(data->d_buf, data->d_size) : cursor_over(NULL, 0);
    cursor.big_endian = is_big_endian(file);
    return cursor;
}

bool elf_file_read_code(struct elf_file *file, uint64_t address, void *bytes, size_t size)
{
    for (size_t i = 0; file->has_code && i < file->loads.count; i++) {
        const GElf_Phdr *load = &file->loads.items[i];
        uint64_t into = address - load->p_vaddr;
        if (into < load->p_filesz && size <= load->p_filesz - into)
            return read_at(file, load->p_offset + into, bytes, size) && elf_file_is_unchanged(file);
    }
    return false;
}

bool elf_file_crc(const struct elf_file *file, uint32_t *crc)
{
    uint8_t block[16384];
    *crc = 0;
    for (size_t at = 0; at < file->size; at += sizeof block) {
        size_t size = file->size - at < sizeof block ? file->size - at : sizeof block;
        if (!read_at(file, at, block, size))
            return false;
        *crc = (uint32_t)crc32(*crc, block, (uInt)size);
    }
    return true;
}
