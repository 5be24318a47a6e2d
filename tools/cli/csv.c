/* A table's columns, rows and files. csv_cell.c formats the cells. */
#include "cli/csv_private.h"
#include "cli/message.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/nearest.h"
#include "support/number.h"

#include <inttypes.h>
#include <unistd.h>

#define SPREADSHEET_ROWS 1048576 /* the header is one of them */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

const char *const csv_dialect_names[] = {"csv", "excel", "excel-eu", "tsv", NULL};

static const struct csv_dialect_rules DIALECTS[] = {
    [CSV_PLAIN] = {"", "\n", ',', '.'},
    [CSV_EXCEL] = {BYTE_ORDER_MARK, "\r\n", ',', '.'},
    [CSV_EXCEL_EU] = {BYTE_ORDER_MARK, "\r\n", ';', ','},
    [CSV_TSV] = {"", "\n", '\t', '.'},
};

const struct option_spec CSV_DIALECT_OPTIONS[] = {
    {0, "dialect", "NAME",
     "csv (the default), tsv, excel (adds a BOM and CRLF) or excel-eu (also ; and a decimal comma)",
     option_choice, offsetof(struct csv_options, dialect), .choices = csv_dialect_names},
    {0, "no-formula-guard", NULL, "do not put ' before text that a spreadsheet would run",
     option_flag, offsetof(struct csv_options, no_formula_guard)},
    {0}};

const struct option_spec CSV_LAYOUT_OPTIONS[] = {
    {0, "columns", "A,B...", "write only these columns, in this order", option_text,
     offsetof(struct csv_options, columns)},
    {0, "split", "ROWS", "with -o NAME.csv, write NAME-001.csv and so on, with ROWS rows in each",
     option_count, offsetof(struct csv_options, split), .min = 1},
    {0}};

/* The commas in an event such as count.cpu/event=1,umask=2/ do not end its column's name. */
static size_t name_length(const char *list)
{
    size_t length = strcspn(list, ",");
    const char *opening = strncmp(list, "count.", 6) == 0 ? memchr(list, '/', length) : NULL;
    const char *closing = opening ? strchr(opening + 1, '/') : NULL;
    return closing ? (size_t)(closing - list) + strcspn(closing, ",") : length;
}

static void parse_wanted(struct csv *csv, const char *list)
{
    do {
        list += strspn(list, " ");
        size_t length = name_length(list);
        if (!length)
            usage_error("--columns wants names with commas between them, as in event,total");
        must(array_push(&csv->wanted, must_format("%.*s", (int)length, list)));
        list += length;
    } while (*list++);
}

struct csv *csv_open(const struct csv_options *options)
{
    if (options->split && (!options->path || strcmp(options->path, "-") == 0))
        usage_error("--split writes several files; name them with -o, as in -o samples.csv");
    struct csv *csv = must_alloc(1, sizeof *csv);
    csv->options = *options;
    csv->rules = DIALECTS[options->dialect];
    if (options->columns)
        parse_wanted(csv, options->columns);
    return csv;
}

bool csv_wants(const struct csv *csv, const char *name)
{
    for (size_t i = 0; i < csv->wanted.count; i++)
        if (strcmp(csv->wanted.items[i], name) == 0)
            return true;
    return !csv->wanted.count;
}

bool csv_column(struct csv *csv, const char *name)
{
    must(array_push(&csv->names, must_copy(name)));
    return csv_wants(csv, name);
}

/* names.count if there is none. */
static size_t column_named(const struct csv *csv, const char *name)
{
    size_t column = 0;
    while (column < csv->names.count && strcmp(csv->names.items[column], name) != 0)
        column++;
    return column;
}

bool csv_has_enough_columns(const struct csv *csv)
{
    for (size_t i = 0; i < csv->wanted.count; i++)
        if (column_named(csv, csv->wanted.items[i]) == csv->names.count)
            return false;
    return csv->wanted.count != 0;
}

static _Noreturn void refuse_column(const struct csv *csv, const char *name)
{
    struct nearest nearest = {.wanted = name};
    struct buffer all = {0};
    for (size_t i = 0; i < csv->names.count; i++) {
        nearest_offer(&nearest, csv->names.items[i]);
        buffer_printf(&all, "%s%s", i ? ", " : "", csv->names.items[i]);
    }
    if (nearest.name)
        usage_error("this table has no column '%s' (did you mean '%s'?); it has %s", name,
                    nearest.name, (char *)must_have(buffer_text(&all)));
    usage_error("this table has no column '%s'; it has %s", name,
                (char *)must_have(buffer_text(&all)));
}

/* The caller frees it. */
static char *path_of_part(const char *path, uint64_t part)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *extension = dot && dot != name ? dot : name + strlen(name);
    return must_format("%.*s-%03" PRIu64 "%s", (int)(extension - path), path, part, extension);
}

static void begin_file(struct csv *csv)
{
    if (csv->options.split) {
        free(csv->part_path);
        csv->part_path = path_of_part(csv->options.path, ++csv->parts);
    }
    csv->output =
        output_open(csv->part_path ? csv->part_path : csv->options.path, csv->options.inputs);
    csv->cells = csv->wanted.count || csv->options.split ? &csv->row : &csv->output->pending;
    csv->rows = 0;
    output_bytes(csv->output, csv->header.bytes, csv->header.size);
}

/* Ends a line whose last cell has a separator after it. */
static void end_line(const struct csv *csv, struct buffer *line)
{
    must(!line->failed);
    line->bytes[line->size - 1] = (uint8_t)csv->rules.line_end[0];
    if (csv->rules.line_end[1])
        buffer_add_byte(line, (uint8_t)csv->rules.line_end[1]);
}

/* Moves the cells of csv->row, or the chosen ones, to a line. */
static void move_row(struct csv *csv, struct buffer *line)
{
    const char *row = must_have(buffer_text(&csv->row));
    if (!csv->wanted.count)
        buffer_add(line, row, csv->row.size);
    for (size_t column = 0, at = 0; column < csv->offsets.count; column++) {
        csv->offsets.items[column] = at;
        at += strlen(row + at) + 1;
    }
    for (size_t i = 0; i < csv->chosen.count; i++) {
        buffer_add_text(line, row + csv->offsets.items[csv->chosen.items[i]]);
        buffer_add_byte(line, (uint8_t)csv->rules.separator);
    }
    csv->row.size = 0;
}

void csv_begin(struct csv *csv)
{
    for (size_t i = 0; i < csv->wanted.count; i++) {
        size_t column = column_named(csv, csv->wanted.items[i]);
        if (column == csv->names.count)
            refuse_column(csv, csv->wanted.items[i]);
        must(array_push(&csv->chosen, column));
    }
    if (csv->wanted.count)
        must(array_resize(&csv->offsets, csv->names.count));
    else
        csv->cell_end = csv->rules.separator;

    csv->cells = &csv->row;
    for (size_t i = 0; i < csv->names.count; i++)
        csv_text(csv, csv->names.items[i]);
    buffer_add_text(&csv->header, csv->rules.file_start);
    move_row(csv, &csv->header);
    end_line(csv, &csv->header);
    begin_file(csv);
}

void csv_end_row(struct csv *csv)
{
    if (csv->options.split && csv->rows == csv->options.split) {
        output_close(csv->output);
        begin_file(csv);
    }
    if (csv->cells == &csv->row)
        move_row(csv, &csv->output->pending);
    end_line(csv, &csv->output->pending);
    output_drain(csv->output);
    if (++csv->rows > csv->most_rows)
        csv->most_rows = csv->rows;
}

static void report_parts(const struct csv *csv)
{
    char *first = path_of_part(csv->options.path, 1);
    char *next = path_of_part(csv->options.path, csv->parts + 1);
    message("wrote %s part%s: %s%s%s", number_grouped(csv->parts).text, plural(csv->parts), first,
            csv->parts > 1 ? " to " : "", csv->parts > 1 ? csv->part_path : "");
    if (access(next, F_OK) == 0)
        message("%s was there before, and is no part of this table", next);
    free(first);
    free(next);
}

void csv_close(struct csv *csv)
{
    output_close(csv->output);
    csv->output = NULL;
    if (csv->options.split)
        report_parts(csv);
    if (csv->most_rows >= SPREADSHEET_ROWS)
        message("a spreadsheet holds %s rows, and would cut these %s; write parts with --split 1M "
                "-o NAME.csv",
                number_grouped(SPREADSHEET_ROWS).text, number_grouped(csv->most_rows + 1).text);
    csv_discard(csv);
}

void csv_discard(struct csv *csv)
{
    if (csv->output)
        output_discard(csv->output);
    for (size_t i = 0; i < csv->names.count; i++)
        free(csv->names.items[i]);
    for (size_t i = 0; i < csv->wanted.count; i++)
        free(csv->wanted.items[i]);
    array_free(&csv->names);
    array_free(&csv->wanted);
    array_free(&csv->chosen);
    array_free(&csv->offsets);
    array_free(&csv->kept_from);
    buffer_free(&csv->row);
    buffer_free(&csv->text);
    buffer_free(&csv->header);
    free(csv->part_path);
    free(csv);
}
