#include "symbols/symbol_table.h"

#include "support/memory.h"
#include "symbols/plt.h"

#include <dwarf.h>
#include <limits.h>

#define VERSION_IS_HIDDEN 0x8000

struct symbol {
    uint64_t start;
    uint64_t end;     /* if not `sized`, as far as it could reach */
    const char *name; /* NULL where only the unwind table shows that a function starts */
    bool sized;
    bool is_function; /* else a mere label */
    bool is_local;
    bool is_weak;
    bool is_obsolete; /* kept for old programs, as cfree is for free */
};

struct loader {
    struct symbol_table *table;
    ARRAY(struct symbol) symbols;
    bool has_unsized;
};

static bool code_section(const struct elf_file *file, const GElf_Sym *symbol, GElf_Shdr *header)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < SHN_LORESERVE &&
           gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), header) &&
           (header->sh_flags & SHF_EXECINSTR) &&
           symbol->st_value - header->sh_addr < header->sh_size;
}

/* Assemblers mark code, data and jump targets with such labels. */
static bool is_marker(const char *name)
{
    return name[0] == '$' || name[0] == '.';
}

static void add_symbol(struct loader *loader, const struct elf_file *file, const GElf_Shdr *table,
                       const GElf_Sym *entry, bool is_obsolete)
{
    unsigned type = GELF_ST_TYPE(entry->st_info);
    bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    GElf_Shdr section;
    if ((!is_function && type != STT_NOTYPE) || !code_section(file, entry, &section))
        return;
    const char *name = elf_strptr(file->elf, table->sh_link, entry->st_name);
    if (!name || !*name || (!is_function && is_marker(name)))
        return;
    const char *version = strchr(name + 1, '@');
    if (version) {
        is_obsolete = version[1] != '@';
        name = must_have(arena_copy(&loader->table->text, name, (size_t)(version - name)));
    }

    /* On 32-bit Arm the lowest bit selects the instruction set. */
    uint64_t start = entry->st_value & ~(file->header.e_machine == EM_ARM ? UINT64_C(1) : 0);
    uint64_t room = section.sh_addr + section.sh_size - start;
    if (entry->st_size > room)
        return;
    /* .dynsym leaves most functions out, so there the next symbol is no bound. */
    uint64_t reach = table->sh_type == SHT_DYNSYM ? 1 : room;
    struct symbol symbol = {.start = start,
                            .end = start + (entry->st_size ? entry->st_size : reach),
                            .name = name,
                            .sized = entry->st_size != 0,
                            .is_function = is_function,
                            .is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL,
                            .is_weak = GELF_ST_BIND(entry->st_info) == STB_WEAK,
                            .is_obsolete = is_obsolete};
    loader->has_unsized |= !symbol.sized;
    must(array_push(&loader->symbols, symbol));
}

static Elf_Data *symbols_in(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    Elf_Scn *section = elf_file_section(file, name);
    return section && gelf_getshdr(section, header) ? elf_getdata(section, NULL) : NULL;
}

static bool add_table(struct loader *loader, const struct elf_file *file, const char *name)
{
    GElf_Shdr header;
    Elf_Data *data = symbols_in(file, name, &header);
    /* An object file's addresses count from each section's start, so they would collide. */
    if (!data || file->header.e_type == ET_REL)
        return false;
    Elf_Data *versions = header.sh_type == SHT_DYNSYM
                             ? elf_getdata(elf_file_section(file, ".gnu.version"), NULL)
                             : NULL;
    GElf_Sym entry;
    for (int i = 0; i < INT_MAX && gelf_getsym(data, i, &entry); i++) {
        GElf_Versym version = 0;
        if (versions)
            gelf_getversym(versions, i, &version);
        add_symbol(loader, file, &header, &entry, version & VERSION_IS_HIDDEN);
    }
    return true;
}

/* The search table of the unwind rules lists functions too, even those whose symbols are gone. */
static void add_unwind_starts(struct loader *loader, const struct elf_file *file)
{
    Elf_Scn *section = elf_file_section(file, ".eh_frame_hdr");
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return;
    struct cursor table = elf_file_contents(file, section);
    /* The version, and the encodings that every linker uses. */
    static const uint8_t usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                    DW_EH_PE_datarel | DW_EH_PE_sdata4};
    const uint8_t *form = cursor_bytes(&table, sizeof usual);
    if (!form || memcmp(form, usual, sizeof usual) != 0)
        return;
    cursor_u32(&table);
    for (uint32_t left = cursor_u32(&table); left && table.left; left--) {
        uint64_t start = header.sh_addr + (uint64_t)(int32_t)cursor_u32(&table);
        cursor_u32(&table);
        must(array_push(&loader->symbols, (struct symbol){.start = start}));
    }
}

/* Negative if `a` is the name that a programmer would have written: write, not __libc_write. */
static int compare_aliases(const struct symbol *a, const struct symbol *b)
{
    if (!a->name || !b->name)
        return !a->name - !b->name;
    int a_length = (int)strnlen(a->name, INT_MAX), b_length = (int)strnlen(b->name, INT_MAX);
    const int differences[] = {
        b->sized - a->sized,
        b->is_function - a->is_function,
        a->is_obsolete - b->is_obsolete,
        a->is_local - b->is_local,
        (int)strspn(a->name, "_") - (int)strspn(b->name, "_"),
        a->is_weak - b->is_weak,
        /* open rather than open64; but among internal names perf takes the longest. */
        a->is_local ? b_length - a_length : a_length - b_length,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return strcmp(a->name, b->name);
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return compare_aliases(a, b);
}

static void add_range(struct symbol_table *table, uint64_t start, uint64_t end, const char *name)
{
    range_index_add(&table->index, start, end, table->names.count);
    must(array_push(&table->names, name));
}

/* A symbol without a size reaches to the next function, unless it is a label inside one. */
static void index_symbols(struct loader *loader)
{
    struct symbol *symbols = loader->symbols.items;
    size_t count = loader->symbols.count;
    if (count)
        qsort(symbols, count, sizeof *symbols, compare_symbols);
    uint64_t covered = 0;
    for (size_t i = 0, next = 0; i < count; i = next) {
        struct symbol best = symbols[i];
        for (; next < count && symbols[next].start == best.start; next++)
            if (symbols[next].sized && symbols[next].end > best.end)
                add_range(loader->table, best.start, symbols[next].end, symbols[next].name);
        if (!best.name || (!best.sized && best.start < covered))
            continue;
        if (!best.sized && next < count && symbols[next].start < best.end)
            best.end = symbols[next].start;
        if (best.end > covered)
            covered = best.end;
        add_range(loader->table, best.start, best.end, best.name);
    }
    range_index_seal(&loader->table->index);
}

static void add_stubs(struct symbol_table *table, const struct elf_file *binary)
{
    struct plt plt = {0};
    plt_read(&plt, binary);
    for (size_t i = 0; i < plt.stubs.count; i++) {
        struct plt_stub *stub = &plt.stubs.items[i];
        const struct range *resolver = range_index_find(&table->index, stub->resolver);
        if (!stub->target && resolver && resolver->start == stub->resolver)
            stub->target = table->names.items[resolver->value];
    }
    for (size_t i = 0; i < plt.stubs.count; i++) {
        const struct plt_stub *stub = &plt.stubs.items[i];
        if (!stub->target)
            continue;
        char *name = must_format("%s@plt", stub->target);
        add_range(table, stub->start, stub->end,
                  must_have(arena_copy(&table->text, name, strlen(name))));
        free(name);
    }
    array_free(&plt.stubs);
    range_index_seal(&table->index);
}

void symbol_table_load(struct symbol_table *table, const struct elf_file *binary,
                       const struct elf_file *debug)
{
    struct loader loader = {.table = table};
    bool is_whole = add_table(&loader, debug, ".symtab");
    if (!is_whole) {
        add_table(&loader, binary, ".symtab");
        add_table(&loader, binary, ".dynsym");
    }
    if (loader.has_unsized)
        add_unwind_starts(&loader, binary);
    index_symbols(&loader);
    array_free(&loader.symbols);
    table->first_stub = table->names.count;
    if (binary)
        add_stubs(table, binary);
}

void symbol_table_free(struct symbol_table *table)
{
    range_index_free(&table->index);
    array_free(&table->names);
    arena_free(&table->text);
    table->first_stub = 0;
}
