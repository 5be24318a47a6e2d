#include "symbols/binary.h"

#include "support/memory.h"
#include "symbols/debug_file.h"
#include "symbols/debug_info.h"
#include "symbols/symbol_table.h"
#include "symbols/unwind_errata.h"
#include "symbols/unwind_idiom.h"
#include "symbols/unwind_table.h"

#include <link.h>
#include <sys/auxv.h>

struct binary {
    struct elf_file *file;
    const struct debug_search *search;

    /* Each part is loaded at most once, when first needed. */
    bool debug_sought, symbols_loaded, info_loaded, eh_frame_loaded, debug_frame_loaded;
    struct elf_file *debug;
    struct symbol_table symbols;
    struct debug_info *info;
    struct unwind_table unwind;

    struct source_frame *frames;
};

static const struct debug_search *or_default(const struct debug_search *search)
{
    static const struct debug_search nowhere_else;
    return search ? search : &nowhere_else;
}

static struct binary *binary_of(struct elf_file *file, const struct debug_search *search)
{
    if (!file)
        return NULL;
    struct binary *binary = must_alloc(1, sizeof *binary);
    binary->file = file;
    binary->search = or_default(search);
    return binary;
}

struct binary *binary_open(const char *path, const struct debug_search *search)
{
    return binary_of(elf_file_open(path), search);
}

struct binary *binary_find(const char *path, const char *build_id,
                           const struct debug_search *search, bool *other_build)
{
    return binary_of(debug_file_of_build(path, build_id, or_default(search), other_build), search);
}

struct binary *binary_open_vdso(const struct debug_search *search)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number. */
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!image)
        return NULL;
    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    return size ? binary_of(elf_file_from_memory("[vdso]", image, size), search) : NULL;
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    unwind_table_free(&binary->unwind);
    debug_info_close(binary->info);
    symbol_table_free(&binary->symbols);
    elf_file_close(binary->debug);
    elf_file_close(binary->file);
    free(binary->frames);
    free(binary);
}

struct elf_file *binary_file(struct binary *binary)
{
    return binary->file;
}

const char *binary_path(const struct binary *binary)
{
    return binary->file->path;
}

const char *binary_build_id(const struct binary *binary)
{
    return binary->file->build_id;
}

const struct stat *binary_stat(const struct binary *binary)
{
    return &binary->file->status;
}

bool binary_has_code(const struct binary *binary)
{
    return binary->file->has_code;
}

const char *binary_debug_path(const struct binary *binary)
{
    return binary->debug ? binary->debug->path : NULL;
}

bool binary_was_overwritten(const struct binary *binary)
{
    return binary->file->overwritten;
}

bool binary_address(const struct binary *binary, uint64_t file_offset, uint64_t *address)
{
    const struct elf_file *file = binary->file;
    for (size_t i = 0; file->has_code && i < file->loads.count; i++) {
        const GElf_Phdr *load = &file->loads.items[i];
        if (file_offset - load->p_offset < load->p_filesz) {
            *address = file_offset - load->p_offset + load->p_vaddr;
            return true;
        }
    }
    return false;
}

static struct elf_file *if_unchanged(struct elf_file *file)
{
    return file && elf_file_is_unchanged(file) ? file : NULL;
}

/* NULL if the binary has its own DWARF and symbols. */
static struct elf_file *debug_file(struct binary *binary)
{
    struct elf_file *file = binary->file;
    if (!binary->debug_sought) {
        binary->debug_sought = true;
        if (!elf_file_debug_section(file, "info") || !elf_file_section(file, ".symtab") ||
            !elf_file_is_unchanged(file))
            binary->debug = debug_file_for(file, binary->search);
        /* Without a build ID, the link that led to it may have been another program's. */
        if (!file->build_id[0] && !elf_file_is_unchanged(file)) {
            elf_file_close(binary->debug);
            binary->debug = NULL;
        }
    }
    return if_unchanged(binary->debug);
}

static const struct symbol_table *symbols_of(struct binary *binary)
{
    if (!binary->symbols_loaded) {
        binary->symbols_loaded = true;
        struct elf_file *file = if_unchanged(binary->file);
        struct elf_file *debug = debug_file(binary);
        symbol_table_load(&binary->symbols, file, debug);
        if (if_unchanged(file) != file || if_unchanged(debug) != debug)
            symbol_table_free(&binary->symbols);
    }
    return &binary->symbols;
}

const char *binary_function(struct binary *binary, uint64_t address)
{
    const struct symbol_table *symbols = symbols_of(binary);
    const struct range *range = range_index_find(&symbols->index, address);
    return range ? symbols->names.items[range->value] : NULL;
}

size_t binary_frames(struct binary *binary, uint64_t address, const struct source_frame **frames)
{
    if (!binary->info_loaded) {
        binary->info_loaded = true;
        binary->frames = must_alloc(BINARY_MAX_FRAMES, sizeof *binary->frames);
        binary->info = debug_info_open(debug_file(binary), binary->search);
        if (!binary->info)
            binary->info = debug_info_open(binary->file, binary->search);
    }
    binary->frames[0] = (struct source_frame){"", "", 0};
    size_t count = binary->info ? debug_info_frames(binary->info, address, binary->frames) : 1;
    /* The symbol's name wins, so that a function is called the same with lines and without. */
    const char *function = binary_function(binary, address);
    if (function)
        binary->frames[0].function = function;
    *frames = binary->frames;
    return count;
}

static bool read_unwind_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule)
{
    unsigned machine = binary->file->header.e_machine;
    if (machine != EM_X86_64 && machine != EM_AARCH64)
        return false;
    if (!binary->eh_frame_loaded) {
        binary->eh_frame_loaded = true;
        unwind_table_load_eh_frame(&binary->unwind, binary->file);
    }
    if (unwind_errata_read(&binary->unwind, binary->file, address, rule))
        return true;
    if (!binary->debug_frame_loaded) {
        binary->debug_frame_loaded = true;
        unwind_table_load_debug_frame(&binary->unwind, binary->file);
        unwind_table_load_debug_frame(&binary->unwind, debug_file(binary));
        if (unwind_errata_read(&binary->unwind, binary->file, address, rule))
            return true;
    }
    return unwind_idiom_rule(binary->file, symbols_of(binary), address, rule);
}

const struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t address)
{
    const struct cached_rule *cached = unwind_table_recall(&binary->unwind, address);
    if (cached)
        return cached->rule;
    struct unwind_rule rule;
    memset(&rule, 0, sizeof rule);
    bool found = read_unwind_rule(binary, address, &rule);
    return unwind_table_remember(&binary->unwind, address, found ? &rule : NULL);
}
