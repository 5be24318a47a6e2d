#include "symbols/debug_file.h"

#include "support/memory.h"
#include "symbols/debug_index.h"

#include <stdio.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

enum worth { USELESS, SECOND_BEST, BEST };

struct hunt {
    const struct debug_search *search;
    enum worth (*appraise)(const struct elf_file *file);
    const char *build_id; /* "" to go by `crc` */
    uint32_t crc;
    struct elf_file *found;
    enum worth worth;
    bool saw_other_build;
};

static enum worth worth_as_code(const struct elf_file *file)
{
    return file->has_code ? BEST : SECOND_BEST;
}

static enum worth worth_as_debug_file(const struct elf_file *file)
{
    if (elf_file_debug_section(file, "info"))
        return BEST;
    return elf_file_section(file, ".symtab") ? SECOND_BEST : USELESS;
}

static bool is_wanted_build(const struct hunt *hunt, const struct elf_file *file)
{
    uint32_t crc;
    if (*hunt->build_id)
        return build_id_matches(hunt->build_id, file->build_id);
    return elf_file_crc(file, &crc) && crc == hunt->crc;
}

static PRINTF_LIKE(2, 3) void try_path(struct hunt *hunt, const char *format, ...)
{
    if (hunt->worth == BEST)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *path = must_vformat(format, arguments);
    va_end(arguments);
    struct elf_file *file = elf_file_open(path);
    free(path);
    if (!file)
        return;

    bool wanted = is_wanted_build(hunt, file);
    enum worth worth = wanted ? hunt->appraise(file) : USELESS;
    hunt->saw_other_build |= !wanted;
    if (worth <= hunt->worth) {
        elf_file_close(file);
        return;
    }
    elf_file_close(hunt->found);
    hunt->found = file;
    hunt->worth = worth;
}

static void try_build_id_tree(struct hunt *hunt, const char *root, const char *folder)
{
    /* The last three are how perf's cache names the files of one build. */
    static const char *const endings[] = {"", ".debug", "/elf", "/debug", "/vdso"};
    const char *id = hunt->build_id;
    if (strlen(id) < 3 || id[strspn(id, "0123456789abcdef")])
        return;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        try_path(hunt, "%s%s/.build-id/%.2s/%s%s", root, folder, id, id + 2, endings[i]);
}

static void try_build_id_trees(struct hunt *hunt)
{
    const char *home = getenv("HOME");
    for (size_t i = 0; i < hunt->search->folder_count; i++)
        try_build_id_tree(hunt, "", hunt->search->folders[i]);
    try_build_id_tree(hunt, "", SYSTEM_FOLDER);
    if (hunt->search->perf_cache && home)
        try_build_id_tree(hunt, home, "/.debug");
}

static void try_every_file(struct hunt *hunt)
{
    if (hunt->worth == BEST || !*hunt->build_id)
        return;
    struct debug_index *own = hunt->search->index ? NULL : debug_index_new();
    struct debug_index *index = own ? own : hunt->search->index;
    size_t position = 0;
    for (const char *at; (at = debug_index_next(index, hunt->search, hunt->build_id, &position));)
        try_path(hunt, "%s", at);
    debug_index_free(own);
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* With its final slash, or "". */
static char *folder_of(const char *path)
{
    return must_format("%.*s", (int)(base_name(path) - path), path);
}

/* The "/proc/PID/root" that a path begins with, or "". */
static char *root_of(const char *path)
{
    int length = 0;
    (void)sscanf(path, "/proc/%*[0-9]/root%n", &length);
    return must_format("%.*s", length, path);
}

/* Where `name` would be kept for a binary at `path`. */
static void try_name(struct hunt *hunt, const char *path, const char *name, const char *ending)
{
    char *root = root_of(path);
    char *folder = folder_of(path);
    const char *within_root = folder + strlen(root);
    try_path(hunt, "%s%s%s", folder, name, ending);
    try_path(hunt, "%s.debug/%s%s", folder, name, ending);
    try_path(hunt, "%s" SYSTEM_FOLDER "%s%s%s", root, within_root, name, ending);
    for (size_t i = 0; i < hunt->search->folder_count; i++) {
        try_path(hunt, "%s/%s%s", hunt->search->folders[i], name, ending);
        try_path(hunt, "%s/%s%s%s", hunt->search->folders[i], within_root, name, ending);
    }
    if (*root)
        try_build_id_tree(hunt, root, SYSTEM_FOLDER);
    free(folder);
    free(root);
}

struct elf_file *debug_file_of_build(const char *path, const char *build_id,
                                     const struct debug_search *search, bool *other_build)
{
    struct hunt hunt = {.search = search, .appraise = worth_as_code, .build_id = build_id};
    if (*build_id) {
        try_name(&hunt, path, base_name(path), "");
        try_build_id_trees(&hunt);
        try_name(&hunt, path, base_name(path), ".debug");
        try_every_file(&hunt);
    }
    if (other_build)
        *other_build = hunt.saw_other_build;
    return hunt.found;
}

struct elf_file *debug_file_for(const struct elf_file *binary, const struct debug_search *search)
{
    struct hunt hunt = {
        .search = search, .appraise = worth_as_debug_file, .build_id = binary->build_id};
    struct cursor link = elf_file_contents(binary, elf_file_section(binary, ".gnu_debuglink"));
    const char *name = cursor_string(&link);
    cursor_bytes(&link, -(strlen(name) + 1) & 3);
    hunt.crc = cursor_u32(&link);

    try_build_id_trees(&hunt);
    if (!link.failed)
        try_name(&hunt, binary->path, base_name(name), "");
    if (*hunt.build_id)
        try_name(&hunt, binary->path, base_name(binary->path), ".debug");
    try_every_file(&hunt);
    return hunt.found;
}

static enum worth worth_as_supplement(const struct elf_file *file)
{
    (void)file;
    return BEST;
}

struct elf_file *debug_file_supplement(const struct elf_file *debug, const char *name,
                                       const char *build_id, const struct debug_search *search)
{
    if (!*build_id)
        return NULL;
    struct hunt hunt = {.search = search, .appraise = worth_as_supplement, .build_id = build_id};
    char *resolved = realpath(debug->path, NULL);
    char *start =
        *name == '/' ? root_of(debug->path) : folder_of(resolved ? resolved : debug->path);
    try_path(&hunt, "%s%s", start, name);
    try_build_id_trees(&hunt);
    try_every_file(&hunt);
    free(start);
    free(resolved);
    return hunt.found;
}
