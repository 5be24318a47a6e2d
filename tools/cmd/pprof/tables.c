#include "cmd/pprof/tables.h"

#include "cli/text.h"
#include "cmd/pprof/schema.h"
#include "support/memory.h"

/* Keys, of indexes into the string table. */
struct mapping {
    uint64_t path, build_id;
};

struct function {
    uint64_t name, symbol, file;
};

/* IDs count from 1. */
static uint32_t id_in(struct interner *table, const void *key, size_t size)
{
    uint32_t number;
    must(interner_add(table, key, size, &number));
    return number + 1;
}

/* The format wants UTF-8, and pprof prints these on terminals. */
uint64_t tables_string(struct tables *tables, const char *text)
{
    char *visible = text_is_visible(text) ? NULL : text_visible(text);
    text = visible ? visible : text;
    uint64_t index = id_in(&tables->strings, text, strlen(text)) - 1;
    free(visible);
    return index;
}

struct frame_name tables_name(struct tables *tables, const char *name)
{
    uint32_t id = id_in(&tables->name_pointers, (const void *)&name, sizeof name);
    if (id > tables->names.count) {
        struct frame_name known = {tables_string(tables, name), strpbrk(name, "(<[") != NULL};
        must(array_push(&tables->names, known));
    }
    return tables->names.items[id - 1];
}

static uint32_t mapping_of(struct tables *tables, const struct frame *frame)
{
    struct mapping mapping;
    mapping.path = tables_name(tables, frame->module).index;
    mapping.build_id = tables_name(tables, frame->build_id).index;
    uint32_t id = id_in(&tables->mappings, &mapping, sizeof mapping);
    must(array_resize(&tables->mapping_has_lines, tables->mappings.keys.count));
    tables->mapping_has_lines.items[id - 1] |= frame->line != 0;
    return id;
}

static uint32_t function_of(struct tables *tables, const struct frame *frame)
{
    struct function function;
    struct frame_name name = tables_name(tables, frame->name);
    function.name = name.index;
    /* Where the two are equal, pprof takes the name for mangled and may shorten it. */
    function.symbol = frame->symbol == frame->name && name.has_brackets
                          ? 0
                          : tables_name(tables, frame->symbol).index;
    function.file = tables_name(tables, frame->file).index;
    return id_in(&tables->functions, &function, sizeof function);
}

void tables_begin(struct tables *tables, struct output *output, const struct profile *profile,
                  const char *program)
{
    *tables = (struct tables){.profile = profile};
    proto_stream_begin(&tables->stream, output);
    tables_string(tables, "");

    const struct frame *first = NULL;
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        bool is_program = frame->module_kind == TALLY_MODULE_FILE && !strstr(frame->module, ".so");
        if ((is_program && !first) || (*program && strcmp(frame->module, program) == 0))
            first = frame;
    }
    if (first)
        mapping_of(tables, first);
}

uint32_t tables_location(struct tables *tables, const uint32_t *frames, size_t count)
{
    return id_in(&tables->locations, frames, count * sizeof *frames);
}

/* An offset in the file would pass for an address, and lead pprof to the wrong instruction. */
static uint64_t address_of(const struct frame *frame)
{
    if (frame->offset_kind == TALLY_OFFSET_FILE || !frame->offset)
        return 0;
    return frame->marks & FRAME_RETURN ? frame->offset - 1 : frame->offset;
}

static void write_locations(struct tables *tables, struct buffer *entry)
{
    struct buffer line = {0};
    for (uint32_t i = 0; i < tables->locations.keys.count; i++) {
        const uint32_t *numbers = interner_key(&tables->locations, i);
        size_t count = tables->locations.keys.items[i].size / sizeof *numbers;
        const struct frame *frames = tables->profile->frames.items;
        proto_number(entry, LOCATION_ID, i + 1);
        proto_number(entry, LOCATION_MAPPING_ID, mapping_of(tables, &frames[numbers[0]]));
        proto_number(entry, LOCATION_ADDRESS, address_of(&frames[numbers[0]]));
        for (size_t k = 0; k < count; k++) {
            proto_number(&line, LINE_FUNCTION_ID, function_of(tables, &frames[numbers[k]]));
            proto_number(&line, LINE_LINE, frames[numbers[k]].line);
            proto_nest(entry, LOCATION_LINE, &line);
        }
        proto_nest(&tables->stream.message, PPROF_LOCATION, entry);
        proto_stream_drain(&tables->stream);
    }
    buffer_free(&line);
}

static void write_mappings(struct tables *tables, struct buffer *entry)
{
    for (uint32_t i = 0; i < tables->mappings.keys.count; i++) {
        const struct mapping *mapping = interner_key(&tables->mappings, i);
        bool has_lines = tables->mapping_has_lines.items[i];
        proto_number(entry, MAPPING_ID, i + 1);
        /* Spanning all memory from 0 tells pprof that addresses are the binary's own. */
        proto_number(entry, MAPPING_MEMORY_LIMIT, UINT64_MAX);
        proto_number(entry, MAPPING_FILENAME, mapping->path);
        proto_number(entry, MAPPING_BUILD_ID, mapping->build_id);
        /* Always, or pprof would name frames from whatever binary is at that path today. */
        proto_number(entry, MAPPING_HAS_FUNCTIONS, true);
        proto_number(entry, MAPPING_HAS_FILENAMES, has_lines);
        proto_number(entry, MAPPING_HAS_LINE_NUMBERS, has_lines);
        proto_number(entry, MAPPING_HAS_INLINE_FRAMES, has_lines);
        proto_nest(&tables->stream.message, PPROF_MAPPING, entry);
        proto_stream_drain(&tables->stream);
    }
}

static void write_functions(struct tables *tables, struct buffer *entry)
{
    for (uint32_t i = 0; i < tables->functions.keys.count; i++) {
        const struct function *function = interner_key(&tables->functions, i);
        proto_number(entry, FUNCTION_ID, i + 1);
        proto_number(entry, FUNCTION_NAME, function->name);
        proto_number(entry, FUNCTION_SYSTEM_NAME, function->symbol);
        proto_number(entry, FUNCTION_FILENAME, function->file);
        proto_nest(&tables->stream.message, PPROF_FUNCTION, entry);
        proto_stream_drain(&tables->stream);
    }
}

void tables_end(struct tables *tables)
{
    struct buffer entry = {0};
    write_locations(tables, &entry);
    write_mappings(tables, &entry);
    write_functions(tables, &entry);
    for (size_t i = 0; i < tables->strings.keys.count; i++) {
        struct interned text = tables->strings.keys.items[i];
        proto_bytes(&tables->stream.message, PPROF_STRING_TABLE, text.bytes, text.size);
        proto_stream_drain(&tables->stream);
    }
    proto_stream_end(&tables->stream);

    buffer_free(&entry);
    interner_free(&tables->strings);
    interner_free(&tables->mappings);
    interner_free(&tables->functions);
    interner_free(&tables->locations);
    array_free(&tables->mapping_has_lines);
    interner_free(&tables->name_pointers);
    array_free(&tables->names);
}
