#include "ingest/kernel.h"

#include "support/clock.h"
#include "support/memory.h"

#include <stdio.h>

static void add_mapping(struct kernel *kernel, enum image_kind kind, const struct abi_mmap *source)
{
    if (!source->length)
        return;
    uint64_t end = source->start + source->length;
    struct image *image = image_acquire(kernel->spaces->binaries, kind, source, 0);
    struct mapping mapping = {source->start, end < source->start ? UINT64_MAX : end, 0, image};
    address_space_map(kernel->spaces, &kernel->space, mapping);
    kernel->changes++;
}

void kernel_map(struct kernel *kernel, const struct abi_mmap *mapping)
{
    if (strncmp(mapping->path, KERNEL_PATH, strlen(KERNEL_PATH)) != 0) {
        add_mapping(kernel, IMAGE_KERNEL, mapping);
        return;
    }
    /* perf writes "[kernel.kallsyms]_text", with that symbol's address as the offset. */
    if (kernel->anchor || kernel->prepared)
        return;
    kernel->anchor = must_copy(mapping->path + strlen(KERNEL_PATH));
    kernel->anchor_address = mapping->file_offset;
    if (mapping->build_id)
        build_id_format(mapping->build_id, mapping->build_id_size, kernel->build_id);
}

void kernel_add_symbol(struct kernel *kernel, const struct abi_ksymbol *symbol)
{
    bool gone = symbol->flags & ABI_KSYMBOL_UNREGISTER;
    struct abi_mmap mapping = {
        .start = symbol->address, .length = symbol->length, .path = gone ? "" : symbol->name};
    add_mapping(kernel, IMAGE_KSYMBOL, &mapping);
}

static const char *describe_failure(enum kallsyms_status status)
{
    switch (status) {
    case KALLSYMS_OK:
        return NULL;
    case KALLSYMS_HIDDEN:
        return "its symbol table shows no addresses (see the sysctl kernel.kptr_restrict)";
    case KALLSYMS_EMPTY:
        return "its symbol table names no function";
    case KALLSYMS_NO_ANCHOR:
        return "the symbol table is not this kernel's";
    default:
        return "its symbol table cannot be read";
    }
}

static void choose_recorded_table(struct kernel *kernel, const char *running_build_id)
{
    struct binaries *binaries = kernel->spaces->binaries;
    const char *saved = binaries_options(binaries)->kallsyms;
    if (!*kernel->build_id)
        snprintf(kernel->build_id, sizeof kernel->build_id, "%s",
                 binaries_declared_build_id(binaries, KERNEL_PATH));
    bool anchored = kernel->anchor && *kernel->anchor && kernel->anchor_address;
    bool same_boot = kernel->started_ns > clock_boot_ns();

    if (!saved && !build_id_matches(kernel->build_id, running_build_id)) {
        kernel->problem = *kernel->build_id
                              ? "another one is running here; give --kallsyms FILE"
                              : "no build ID was recorded for it; give --kallsyms FILE";
    } else if (!saved && !anchored) {
        kernel->problem = "where it was loaded was not recorded; give --kallsyms FILE";
    } else {
        kernel->table = kernel->own_table = kallsyms_open(saved);
        kernel->names_modules = saved || same_boot;
        if (anchored)
            kallsyms_anchor(kernel->table, kernel->anchor, kernel->anchor_address);
    }
}

static void prepare(struct kernel *kernel)
{
    struct binaries *binaries = kernel->spaces->binaries;
    kernel->prepared = true;
    char running_build_id[BUILD_ID_TEXT_SIZE];
    build_id_of_kernel(NULL, running_build_id);
    if (binaries_options(binaries)->live) {
        memcpy(kernel->build_id, running_build_id, sizeof kernel->build_id);
        kernel->table = binaries_running_kernel(binaries);
        kernel->names_modules = true;
    } else {
        choose_recorded_table(kernel, running_build_id);
    }
    if (kernel->table)
        kernel->problem = describe_failure(kallsyms_load(kernel->table));
    if (kernel->problem)
        kernel->table = NULL;
}

/* Whether "[name]" or ".../name.ko.xz" is this module. File names may have - where it has _. */
static bool is_module(const char *path, const char *module)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path + (*path == '[');
    for (; *module; name++, module++)
        if (*name != *module && !(*name == '-' && *module == '_'))
            return false;
    return *name == '.' || *name == ']';
}

static struct kernel_place place_in_module(struct kernel *kernel, struct kernel_symbol symbol)
{
    kernel->module_path.size = 0;
    buffer_printf(&kernel->module_path, "[%s]", symbol.module);
    kernel->module_build_id[0] = '\0';
    if (binaries_options(kernel->spaces->binaries)->live)
        build_id_of_kernel(symbol.module, kernel->module_build_id);
    return (struct kernel_place){must_have(buffer_text(&kernel->module_path)),
                                 kernel->module_build_id, symbol.function};
}

struct kernel_place kernel_find(struct kernel *kernel, uint64_t address)
{
    const struct mapping *mapping = address_space_find(kernel->space, address);
    const struct image *image = mapping ? mapping->image : NULL;
    if (image && image->kind == IMAGE_KSYMBOL)
        return (struct kernel_place){"[bpf]", "", image->path};

    if (!kernel->prepared)
        prepare(kernel);
    struct kernel_symbol symbol = {"", ""};
    bool found = kernel->table && kallsyms_find(kernel->table, address, &symbol) &&
                 (!*symbol.module || kernel->names_modules);
    if (image) {
        const char *build_id =
            image->has_own_build_id
                ? image->build_id
                : binaries_declared_build_id(kernel->spaces->binaries, image->path);
        found = found && (!*symbol.module || is_module(image->path, symbol.module));
        if (!found || *symbol.module)
            return (struct kernel_place){image->path, build_id, found ? symbol.function : ""};
    }
    if (found && *symbol.module)
        return place_in_module(kernel, symbol);
    return (struct kernel_place){KERNEL_PATH, kernel->build_id, found ? symbol.function : ""};
}

void kernel_free(struct kernel *kernel)
{
    address_space_release(kernel->spaces, &kernel->space);
    kallsyms_close(kernel->own_table);
    buffer_free(&kernel->module_path);
    free(kernel->anchor);
}
