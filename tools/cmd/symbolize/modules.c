#include "cmd/symbolize/modules.h"

#include "cli/table.h"
#include "support/memory.h"
#include "support/number.h"
#include "symbols/build_id.h"

/* Each takes up to three descriptors, of the 1,024 that a process usually has. */
#define MAX_OPEN_BINARIES 256

static void close_binaries(struct modules *modules)
{
    for (size_t i = 0; i < modules->list.count; i++) {
        struct module *module = &modules->list.items[i];
        if (!module->binary)
            continue;
        const char *debug = binary_debug_path(module->binary);
        free(module->source);
        module->source = must_copy(debug ? debug : binary_path(module->binary));
        binary_close(module->binary);
        module->binary = NULL;
        module->is_closed = true;
    }
    modules->open_count = 0;
}

static struct binary *own_vdso(const char *build_id, const struct debug_search *search)
{
    struct binary *vdso = binary_open_vdso(search);
    if (vdso && build_id_matches(build_id, binary_build_id(vdso)))
        return vdso;
    binary_close(vdso);
    return NULL;
}

static enum finding seek_binary(const struct tally_module *recorded,
                                const struct debug_search *search, struct binary **found)
{
    if (recorded->offset_kind != TALLY_OFFSET_ELF && recorded->offset_kind != TALLY_OFFSET_FILE)
        return FINDING_RUNTIME_ADDRESSES;
    if (!*recorded->build_id)
        return FINDING_NO_BUILD_ID;
    bool other_build = false;
    struct binary *binary =
        recorded->kind == TALLY_MODULE_VDSO ? own_vdso(recorded->build_id, search) : NULL;
    if (!binary)
        binary = binary_find(recorded->path, recorded->build_id, search, &other_build);
    if (!binary)
        return other_build ? FINDING_OTHER_BUILD : FINDING_NOTHING;
    if (recorded->offset_kind == TALLY_OFFSET_FILE && !binary_has_code(binary)) {
        binary_close(binary);
        return FINDING_DEBUG_FILE_ONLY;
    }
    *found = binary;
    return FINDING_MATCH;
}

struct module *modules_get(struct modules *modules, const struct tally_module *recorded)
{
    struct buffer key = {0};
    size_t path_size = strlen(recorded->path) + 1;
    buffer_add(&key, recorded->path, path_size);
    buffer_add(&key, recorded->build_id, strlen(recorded->build_id) + 1);
    buffer_add_varint(&key, recorded->offset_kind);
    uint32_t number;
    must(!key.failed);
    must(interner_add(&modules->keys, key.bytes, key.size, &number));
    buffer_free(&key);
    if (number == modules->list.count) {
        const char *path = interner_key(&modules->keys, number);
        struct module added = {.path = path, .build_id = path + path_size, .is_closed = true};
        must(array_push(&modules->list, added));
    }

    struct module *module = &modules->list.items[number];
    if (module->is_closed) {
        if (modules->open_count == MAX_OPEN_BINARIES)
            close_binaries(modules);
        module->finding = seek_binary(recorded, &modules->search, &module->binary);
        module->is_closed = false;
        modules->open_count += module->binary != NULL;
    }
    return module;
}

void module_count(struct module *module, const struct tally_location *before,
                  const struct tally_location *after)
{
    size_t known = module->offsets.keys.count;
    uint32_t number;
    must(interner_add(&module->offsets, &before->offset, sizeof before->offset, &number));
    if (number < known)
        return;
    module->named_before += *before->function != '\0';
    module->named += *after->function != '\0';
    module->with_lines += after->line != 0;
}

static void add_finding(struct table *table, const struct module *module)
{
    switch (module->finding) {
    case FINDING_MATCH:
        if (module->with_lines)
            table_cell(table, module->source);
        else
            table_cellf(table, "%s; no debug info for build ID %s", module->source,
                        module->build_id);
        break;
    case FINDING_NOTHING:
        table_cellf(table, "not found: no file has build ID %s", module->build_id);
        break;
    case FINDING_OTHER_BUILD:
        table_cellf(table, "refused: the file found does not match build ID %s", module->build_id);
        break;
    case FINDING_DEBUG_FILE_ONLY:
        table_cell(table, "only its debug file; the binary is needed too, to place file offsets");
        break;
    case FINDING_NO_BUILD_ID:
        table_cell(table, "left as recorded: it has no build ID to match");
        break;
    case FINDING_RUNTIME_ADDRESSES:
        table_cell(table, "left as recorded: its addresses hold only at run time");
        break;
    }
}

void modules_report(struct modules *modules, struct output *output)
{
    if (!modules->list.count) {
        output_text(output, "No sample falls in a module, so there was nothing to name.\n");
        return;
    }
    close_binaries(modules);
    struct table table = {.layout = "lrrrrl"};
    bool is_lacking = false;
    table_heading(&table, "Module\tAddresses\tNamed before\tNamed now\tWith lines\tFound");
    for (size_t i = 0; i < modules->list.count; i++) {
        const struct module *module = &modules->list.items[i];
        table_cell(&table, module->path);
        table_cell(&table, number_grouped(module->offsets.keys.count).text);
        table_cell(&table, number_grouped(module->named_before).text);
        table_cell(&table, number_grouped(module->named).text);
        table_cell(&table, number_grouped(module->with_lines).text);
        add_finding(&table, module);
        table_end_row(&table);
        is_lacking |= module->finding < FINDING_NO_BUILD_ID && !module->with_lines;
    }
    if (is_lacking)
        table_line(&table, "For what is missing, give --debug-dir a folder that holds the binaries "
                           "or debug files of those builds.");
    table_print(&table, output);
}

void modules_free(struct modules *modules)
{
    close_binaries(modules);
    for (size_t i = 0; i < modules->list.count; i++) {
        free(modules->list.items[i].source);
        interner_free(&modules->list.items[i].offsets);
    }
    array_free(&modules->list);
    interner_free(&modules->keys);
}
