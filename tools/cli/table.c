#include "cli/table.h"

#include "cli/text.h"
#include "support/memory.h"

#define GAP 2
#define NARROWEST_CUT 24

enum entry_kind { ENTRY_CELL, ENTRY_LINE, ENTRY_END };

struct table_entry {
    enum entry_kind kind;
    enum style style;
    size_t text; /* its position in table.texts */
};

static void add_entry(struct table *table, enum entry_kind kind, size_t text)
{
    buffer_add_byte(&table->texts, '\0');
    must(!table->texts.failed);
    must(array_push(&table->entries, (struct table_entry){kind, table->style, text}));
}

void table_cell(struct table *table, const char *text)
{
    table_cellf(table, "%s", text);
}

void table_cellf(struct table *table, const char *format, ...)
{
    size_t text = table->texts.size;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&table->texts, format, arguments);
    va_end(arguments);
    add_entry(table, ENTRY_CELL, text);
}

void table_line(struct table *table, const char *format, ...)
{
    size_t text = table->texts.size;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&table->texts, format, arguments);
    va_end(arguments);
    add_entry(table, ENTRY_LINE, text);
    table_end_row(table);
}

void table_heading(struct table *table, const char *titles)
{
    table_style(table, STYLE_BOLD);
    do {
        size_t size = strcspn(titles, "\t");
        table_cellf(table, "%.*s", (int)size, titles);
        titles += size;
    } while (*titles++);
    table_end_row(table);
}

void table_style(struct table *table, enum style style)
{
    table->style = style;
}

void table_end_row(struct table *table)
{
    table->style = STYLE_PLAIN;
    add_entry(table, ENTRY_END, table->texts.size);
}

static const char *text_of(const struct table *table, const struct table_entry *entry)
{
    return (const char *)table->texts.bytes + entry->text;
}

/* The caller frees the widths. */
static size_t *measure_columns(const struct table *table, size_t available)
{
    size_t count = strlen(table->layout);
    size_t *widths = must_alloc(count, sizeof *widths);
    for (size_t i = 0, column = 0; i < table->entries.count; i++) {
        const struct table_entry *entry = &table->entries.items[i];
        size_t width = text_width(text_of(table, entry));
        if (entry->kind == ENTRY_CELL && column < count && width > widths[column])
            widths[column] = width;
        column = entry->kind == ENTRY_CELL ? column + 1 : 0;
    }

    size_t total = table->indent;
    for (size_t column = 0; column < count; column++)
        total += widths[column] ? widths[column] + GAP : 0;
    while (available && total > available + GAP) {
        size_t *widest = NULL;
        for (size_t column = 0; column < count; column++)
            if (table->layout[column] == 'L' && (!widest || widths[column] > *widest))
                widest = &widths[column];
        if (!widest || *widest <= NARROWEST_CUT)
            break;
        --*widest;
        total--;
    }
    return widths;
}

/* Spaces are owed rather than written, so that none is left at the end of a line. */
static void print_text(struct output *output, const char *text, enum style style, size_t *owed)
{
    if (!*text)
        return;
    output_spaces(output, *owed);
    *owed = 0;
    if (style != STYLE_PLAIN)
        output_style(output, style);
    output_visible(output, text);
    if (style != STYLE_PLAIN)
        output_style(output, STYLE_PLAIN);
}

void table_print(struct table *table, struct output *output)
{
    size_t *widths = measure_columns(table, output_columns(output));
    size_t count = strlen(table->layout);
    struct buffer fitted = {0};
    size_t owed = table->indent;
    size_t column = 0;
    for (size_t i = 0; i < table->entries.count; i++) {
        const struct table_entry *entry = &table->entries.items[i];
        if (entry->kind == ENTRY_END) {
            output_char(output, '\n');
            owed = table->indent;
            column = 0;
        } else if (entry->kind == ENTRY_LINE || column >= count) {
            print_text(output, text_of(table, entry), entry->style, &owed);
            owed += GAP;
        } else {
            fitted.size = 0;
            text_add_fitted(&fitted, text_of(table, entry), widths[column]);
            const char *text = must_have(buffer_text(&fitted));
            size_t padding = widths[column] - text_width(text);
            bool to_right = table->layout[column] == 'r';
            owed += to_right ? padding : 0;
            print_text(output, text, entry->style, &owed);
            owed += (to_right ? 0 : padding) + (widths[column] ? GAP : 0);
            column++;
        }
    }
    free(widths);
    buffer_free(&fitted);
    buffer_free(&table->texts);
    array_free(&table->entries);
}
