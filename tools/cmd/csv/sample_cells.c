#include "cmd/csv/sample_cells.h"

#include "cli/folded_name.h"
#include "support/memory.h"

#define MAX_NAME_BYTES (4 << 20) /* kept from one segment to the next, to demangle them once */
#define MAX_CELL_BYTES (8 << 20) /* a long name is kept again for each address in its function */

static size_t id_bound(const struct tally_reader *reader, enum tally_dictionary dictionary)
{
    return (size_t)tally_reader_count(reader, dictionary) + 1;
}

void sample_cells_prepare(struct sample_cells *cells, const struct tally_reader *reader)
{
    must(array_resize(&cells->threads, id_bound(reader, TALLY_DICTIONARY_THREADS)));
    must(array_resize(&cells->modules, id_bound(reader, TALLY_DICTIONARY_MODULES)));
    must(array_resize(&cells->functions, id_bound(reader, TALLY_DICTIONARY_FUNCTIONS)));
    must(array_resize(&cells->locations, id_bound(reader, TALLY_DICTIONARY_LOCATIONS)));
    if (cells->sheet->with_stacks)
        must(array_resize(&cells->frames, cells->locations.count));
}

static void write_id(struct csv *csv, int32_t id)
{
    if (id < 0)
        csv_empty(csv);
    else
        csv_signed(csv, id);
}

void sample_cells_thread(struct sample_cells *cells, const struct tally_reader *reader,
                         uint32_t thread)
{
    static const struct tally_thread UNKNOWN = {.comm = "", .pid = -1, .tid = -1};
    static const struct tally_thread DAMAGED = {.comm = "[damaged]", .pid = -1, .tid = -1};
    struct csv *csv = cells->sheet->csv;
    struct csv_cells *known = &cells->threads.items[thread];
    if (!known->bytes) {
        const struct tally_thread *entry = thread ? tally_reader_thread(reader, thread) : &UNKNOWN;
        if (entry->flags & TALLY_THREAD_DAMAGED)
            entry = &DAMAGED;
        csv_begin_cells(csv);
        write_id(csv, entry->pid);
        write_id(csv, entry->tid);
        csv_text(csv, entry->comm);
        *known = csv_end_cells(csv, &cells->arena);
    }
    csv_repeat(csv, *known);
}

static const struct tally_location *location_at(const struct tally_reader *reader, uint32_t id)
{
    static const struct tally_location UNKNOWN = {.function = "", .file = ""};
    return id ? tally_reader_location(reader, id) : &UNKNOWN;
}

static const char *path_of(const struct tally_reader *reader, const struct tally_location *location)
{
    return location->module ? tally_reader_module(reader, location->module)->path : "";
}

static struct csv_cells text_cell(struct sample_cells *cells, const char *text)
{
    csv_begin_cells(cells->sheet->csv);
    csv_text(cells->sheet->csv, text);
    return csv_end_cells(cells->sheet->csv, &cells->arena);
}

static struct csv_cells function_cell(struct sample_cells *cells,
                                      const struct tally_location *location)
{
    if (location->flags & TALLY_LOCATION_DAMAGED)
        return text_cell(cells, "[damaged]");
    struct csv_cells *known = &cells->functions.items[location->function_id];
    if (!known->bytes)
        *known = text_cell(cells, names_function(&cells->sheet->names, location->function));
    return *known;
}

static void write_location(struct sample_cells *cells, const struct tally_reader *reader,
                           uint32_t id)
{
    struct csv *csv = cells->sheet->csv;
    const struct tally_location *location = location_at(reader, id);
    struct csv_cells *module = &cells->modules.items[location->module];
    if (!module->bytes)
        *module = text_cell(cells, path_of(reader, location));
    csv_repeat(csv, *module);
    if (location->module && !(location->flags & TALLY_LOCATION_DAMAGED))
        csv_address(csv, location->offset);
    else
        csv_empty(csv);
    csv_repeat(csv, function_cell(cells, location));
    csv_text(csv, location->file);
    sheet_amount(cells->sheet, amount_if(location->line, location->line), 1);
}

void sample_cells_leaf(struct sample_cells *cells, const struct tally_reader *reader,
                       uint32_t stack)
{
    struct csv *csv = cells->sheet->csv;
    uint32_t id = stack ? tally_reader_stack(reader, stack)->location : 0;
    struct csv_cells *known = &cells->locations.items[id];
    if (!known->bytes && cells->arena.bytes < MAX_CELL_BYTES) {
        csv_begin_cells(csv);
        write_location(cells, reader, id);
        *known = csv_end_cells(csv, &cells->arena);
    }
    if (known->bytes)
        csv_repeat(csv, *known);
    else
        write_location(cells, reader, id);
}

static const char *frame_name(struct names *names, const struct tally_reader *reader, uint32_t id)
{
    const struct tally_location *location = location_at(reader, id);
    if (location->flags & TALLY_LOCATION_DAMAGED)
        return "[damaged]";
    if (location->flags & TALLY_LOCATION_TRUNCATED)
        return "[truncated]";
    return *location->function ? names_function(names, location->function)
                               : names_unnamed_code(names, path_of(reader, location));
}

static void add_frame(struct sample_cells *cells, const struct tally_reader *reader, uint32_t id)
{
    struct csv_cells *known = &cells->frames.items[id];
    if (known->bytes) {
        buffer_add(&cells->text, known->bytes, known->size);
        return;
    }
    struct names *names = &cells->sheet->names;
    size_t start = cells->text.size;
    folded_name_add(&cells->text, frame_name(names, reader, id));
    known->bytes = names_keep(names, (char *)must_have(buffer_text(&cells->text)) + start);
    known->size = cells->text.size - start;
}

void sample_cells_stack(struct sample_cells *cells, const struct tally_reader *reader,
                        uint32_t stack)
{
    while (stack) {
        const struct tally_stack *entry = tally_reader_stack(reader, stack);
        must(array_push(&cells->path, entry->location));
        stack = entry->parent;
    }
    cells->text.size = 0;
    while (cells->path.count) {
        add_frame(cells, reader, cells->path.items[--cells->path.count]);
        if (cells->path.count)
            buffer_add_byte(&cells->text, ';');
    }
    csv_text(cells->sheet->csv, must_have(buffer_text(&cells->text)));
}

void sample_cells_forget(struct sample_cells *cells)
{
    arena_free(&cells->arena);
    array_free(&cells->threads);
    array_free(&cells->modules);
    array_free(&cells->functions);
    array_free(&cells->locations);
    array_free(&cells->frames);
    array_free(&cells->path);
    buffer_free(&cells->text);
    if (cells->sheet->names.strings.arena.bytes > MAX_NAME_BYTES)
        names_free(&cells->sheet->names);
}
