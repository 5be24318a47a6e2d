/* Formatting cells. csv.c puts them into rows and files. */
#include "cli/csv_private.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

#include <csv.h>
#include <math.h>
#include <stdio.h>

static inline char *begin_cell(struct csv *csv, size_t most)
{
    return must_have(buffer_room(csv->cells, most + 1));
}

static inline void end_cell(struct csv *csv, char *end)
{
    *end++ = csv->cell_end;
    csv->cells->size = (size_t)(end - (char *)csv->cells->bytes);
}

void csv_empty(struct csv *csv)
{
    end_cell(csv, begin_cell(csv, 0));
}

void csv_unsigned(struct csv *csv, uint64_t value)
{
    end_cell(csv, number_put_unsigned(begin_cell(csv, NUMBER_MAX), value));
}

void csv_signed(struct csv *csv, int64_t value)
{
    end_cell(csv, number_put_signed(begin_cell(csv, NUMBER_MAX), value));
}

void csv_address(struct csv *csv, uint64_t value)
{
    end_cell(csv, number_put_hex(begin_cell(csv, NUMBER_MAX), value));
}

void csv_number(struct csv *csv, const char *text)
{
    char *at = begin_cell(csv, strlen(text));
    for (; *text; text++, at++) {
        *at = *text;
        if (*at == '.')
            *at = csv->rules.decimal_point;
    }
    end_cell(csv, at);
}

void csv_decimal(struct csv *csv, double value, int places)
{
    char text[64] = "";
    if (isfinite(value) && snprintf(text, sizeof text, "%.*f", places, value) >= (int)sizeof text)
        snprintf(text, sizeof text, "%.17g", value);
    csv_number(csv, text);
}

/* CSV can hold tabs and line breaks. Any other control character could reach a terminal. */
static void add_escaped(struct buffer *to, const char *text)
{
    if (text_is_visible(text)) {
        buffer_add_text(to, text);
        return;
    }
    char *copy = must_copy(text);
    for (char *piece = copy; *piece;) {
        char *end = piece + strcspn(piece, "\t\r\n");
        char kept = *end;
        *end = '\0';
        text_add_visible(to, piece);
        if (!kept)
            break;
        buffer_add_byte(to, (uint8_t)kept);
        piece = end + 1;
    }
    free(copy);
}

void csv_text(struct csv *csv, const char *text)
{
    csv->text.size = 0;
    if (!csv->options.no_formula_guard && *text && strchr("=+-@\t\r", *text))
        buffer_add_byte(&csv->text, '\'');
    add_escaped(&csv->text, text);
    const char *cell = must_have(buffer_text(&csv->text));

    const char needs_quotes[] = {csv->rules.separator, '"', '\r', '\n', '\0'};
    size_t size = csv->text.size, quoted_most = 2 * size + 2;
    char *at = begin_cell(csv, quoted_most);
    if (strpbrk(cell, needs_quotes))
        size = csv_write(at, quoted_most, cell, size);
    else
        memcpy(at, cell, size);
    end_cell(csv, at + size);
}

void csv_begin_cells(struct csv *csv)
{
    must(array_push(&csv->kept_from, csv->cells->size));
}

struct csv_cells csv_end_cells(struct csv *csv, struct arena *arena)
{
    size_t from = csv->kept_from.items[--csv->kept_from.count], size = csv->cells->size - from;
    csv->cells->size = from;
    if (!size)
        return (struct csv_cells){"", 0};
    return (struct csv_cells){must_have(arena_copy(arena, csv->cells->bytes + from, size)), size};
}

void csv_repeat(struct csv *csv, struct csv_cells cells)
{
    buffer_add(csv->cells, cells.bytes, cells.size);
}
