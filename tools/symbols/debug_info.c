#include "symbols/debug_info.h"

#include "base/arena.h"
#include "support/memory.h"
#include "symbols/debug_file.h"
#include "symbols/line_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>

#define MAX_NESTING 512
#define NO_SCOPE SIZE_MAX

/* A function, or one call that was inlined into it. */
struct scope {
    Dwarf_Die die;
    size_t caller; /* NO_SCOPE for the function itself */
};

struct unit {
    Dwarf_Die die;
    bool loaded;
    struct line_table lines;
    Dwarf_Files *files;
    ARRAY(const char *) paths; /* per file; NULL until needed */
    ARRAY(struct scope) scopes;
    struct range_index scope_index;
};

struct debug_info {
    Dwarf *dwarf;
    struct elf_file *supplement_file;
    Dwarf *supplement;
    struct cursor line_section;
    uint64_t first_code; /* what lies below describes functions that the linker dropped */
    ARRAY(struct unit) units;
    struct range_index unit_index;
    struct arena text;
};

static bool add_ranges(const struct debug_info *info, struct range_index *index, Dwarf_Die *die,
                       size_t value)
{
    size_t before = index->ranges.count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start >= info->first_code)
            range_index_add(index, start, end, value);
    return index->ranges.count > before;
}

/* By the units' own ranges, since clang writes no .debug_aranges. */
static void index_units(struct debug_info *info)
{
    Dwarf_Die die;
    uint8_t type;
    for (Dwarf_CU *at = NULL; dwarf_get_units(info->dwarf, at, &at, NULL, &type, &die, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            must(array_push(&info->units, (struct unit){.die = die}));

    /* Many units may describe one C++ inline function. The linker keeps the first one's code. */
    struct unit *units = info->units.items;
    for (size_t low = 0, high = info->units.count; low + 1 < high; low++, high--) {
        struct unit swapped = units[low];
        units[low] = units[high - 1];
        units[high - 1] = swapped;
    }
    for (size_t i = 0; i < info->units.count; i++)
        add_ranges(info, &info->unit_index, &units[i].die, i);
    range_index_seal(&info->unit_index);
}

static uint64_t first_code_address(const struct elf_file *file)
{
    uint64_t first = UINT64_MAX;
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at)) && gelf_getshdr(at, &header);)
        if ((header.sh_flags & SHF_EXECINSTR) && header.sh_addr && header.sh_addr < first)
            first = header.sh_addr;
    return first;
}

/* Left to itself, libdw would take whatever file has the supplement's name, unchecked. */
static bool attach_supplement(struct debug_info *info, const struct elf_file *file,
                              const struct debug_search *search)
{
    const char *name;
    const void *id;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id);
    if (id_size <= 0)
        return id_size == 0;
    char build_id[BUILD_ID_TEXT_SIZE];
    build_id_format(id, (size_t)id_size, build_id);
    info->supplement_file = debug_file_supplement(file, name, build_id, search);
    if (!info->supplement_file)
        return false;
    info->supplement = dwarf_begin_elf(info->supplement_file->elf, DWARF_C_READ, NULL);
    dwarf_setalt(info->dwarf, info->supplement);
    return info->supplement && elf_file_is_unchanged(info->supplement_file);
}

struct debug_info *debug_info_open(struct elf_file *file, const struct debug_search *search)
{
    if (!elf_file_debug_section(file, "info") || file->header.e_type == ET_REL)
        return NULL;
    struct debug_info *info = must_alloc(1, sizeof *info);
    /* This reads and inflates every DWARF section, so the file is not needed again. */
    info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!info->dwarf || !elf_file_is_unchanged(file) || !attach_supplement(info, file, search)) {
        debug_info_close(info);
        return NULL;
    }
    info->line_section = elf_file_contents(file, elf_file_debug_section(file, "line"));
    info->first_code = first_code_address(file);
    index_units(info);
    return info;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.count; i++) {
        struct unit *unit = &info->units.items[i];
        line_table_free(&unit->lines);
        array_free(&unit->paths);
        array_free(&unit->scopes);
        range_index_free(&unit->scope_index);
    }
    array_free(&info->units);
    range_index_free(&info->unit_index);
    arena_free(&info->text);
    dwarf_end(info->dwarf);
    dwarf_end(info->supplement);
    elf_file_close(info->supplement_file);
    free(info);
}

/*
 * Gives the offset of the last entry seen. Offsets only grow in a sound file; holding to that keeps
 * damaged sibling links from making the walk repeat itself.
 */
static Dwarf_Off add_scopes(const struct debug_info *info, struct unit *unit, Dwarf_Die *parent,
                            size_t caller, unsigned depth)
{
    Dwarf_Off reached = dwarf_dieoffset(parent);
    Dwarf_Die die;
    if (depth > MAX_NESTING || dwarf_child(parent, &die) != 0)
        return reached;
    do {
        if (dwarf_dieoffset(&die) <= reached)
            break;
        int tag = dwarf_tag(&die);
        size_t inner = tag == DW_TAG_subprogram ? NO_SCOPE : caller;
        if (tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && caller != NO_SCOPE)) {
            bool has_code = add_ranges(info, &unit->scope_index, &die, unit->scopes.count);
            if (has_code || inner != NO_SCOPE) {
                must(array_push(&unit->scopes, (struct scope){die, inner}));
                inner = unit->scopes.count - 1;
            }
        }
        reached = add_scopes(info, unit, &die, inner, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
    return reached;
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_attr(die, name, &attribute) && dwarf_formudata(&attribute, number) == 0;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static void load_unit(const struct debug_info *info, struct unit *unit)
{
    Dwarf_Word offset;
    size_t file_count;
    unit->loaded = true;
    if (number_of(&unit->die, DW_AT_stmt_list, &offset) &&
        dwarf_getsrcfiles(&unit->die, &unit->files, &file_count) == 0) {
        must(array_resize(&unit->paths, file_count));
        struct cursor program = info->line_section;
        cursor_bytes(&program, offset);
        line_table_load(&unit->lines, program, info->first_code);
    }
    add_scopes(info, unit, &unit->die, NO_SCOPE, 0);
    range_index_seal(&unit->scope_index);
}

static const char *path_of(struct debug_info *info, struct unit *unit, uint64_t file)
{
    if (file >= unit->paths.count)
        return "";
    if (unit->paths.items[file])
        return unit->paths.items[file];
    const char *name = dwarf_filesrc(unit->files, (size_t)file, NULL, NULL);
    const char *folder = text_of(&unit->die, DW_AT_comp_dir);
    if (!name || strcmp(name, "???") == 0)
        return "";
    /* libdw has already put the compiler's folder before some relative names. */
    size_t length = folder ? strlen(folder) : 0;
    if (length && *name != '/' && (strncmp(name, folder, length) != 0 || name[length] != '/')) {
        char *joined = must_format("%s/%s", folder, name);
        name = must_have(arena_copy(&info->text, joined, strlen(joined)));
        free(joined);
    }
    return unit->paths.items[file] = name;
}

static const char *function_of(Dwarf_Die *die)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = text_of(die, names[i]);
        if (name)
            return name;
    }
    return "";
}

size_t debug_info_frames(struct debug_info *info, uint64_t address,
                         struct source_frame frames[BINARY_MAX_FRAMES])
{
    struct source_frame frame = frames[0] = (struct source_frame){"", "", 0};
    const struct range *found = range_index_find(&info->unit_index, address);
    if (!found)
        return 1;
    struct unit *unit = &info->units.items[found->value];
    if (!unit->loaded)
        load_unit(info, unit);
    const struct line_row *row = line_table_find(&unit->lines, address);
    if (row)
        frame = frames[0] = (struct source_frame){"", path_of(info, unit, row->file), row->line};
    found = range_index_find(&unit->scope_index, address);
    if (!found)
        return 1;

    size_t count = 0;
    for (size_t at = found->value; at != NO_SCOPE; at = unit->scopes.items[at].caller)
        count++;
    size_t depth = count;
    for (size_t at = found->value; at != NO_SCOPE; at = unit->scopes.items[at].caller) {
        Dwarf_Die *die = &unit->scopes.items[at].die;
        Dwarf_Word file, line;
        frame.function = function_of(die);
        if (--depth < BINARY_MAX_FRAMES)
            frames[depth] = frame;
        frame.file = number_of(die, DW_AT_call_file, &file) ? path_of(info, unit, file) : "";
        frame.line = number_of(die, DW_AT_call_line, &line) ? (uint32_t)line : 0;
    }
    return count < BINARY_MAX_FRAMES ? count : BINARY_MAX_FRAMES;
}
