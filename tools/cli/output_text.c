/* Filling an output with text and numbers. */
#include "cli/output.h"

#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

#define WRAP_COLUMNS 80

void output_printf(struct output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&output->pending, format, arguments);
    va_end(arguments);
    output_drain(output);
}

void output_visible(struct output *output, const char *text)
{
    text_add_visible(&output->pending, text);
    output_drain(output);
}

void output_markup(struct output *output, const char *text)
{
    char *visible = text_visible(text);
    for (const char *at = visible; *at; at++) {
        if (strchr("<>&\"", *at))
            output_printf(output, "&#%d;", *at);
        else
            output_char(output, *at);
    }
    free(visible);
}

static char *number_room(struct output *output)
{
    return must_have(buffer_room(&output->pending, NUMBER_MAX));
}

static void end_at(struct output *output, const char *end)
{
    output->pending.size = (size_t)(end - (const char *)output->pending.bytes);
    output_drain(output);
}

void output_unsigned(struct output *output, uint64_t value)
{
    end_at(output, number_put_unsigned(number_room(output), value));
}

void output_signed(struct output *output, int64_t value)
{
    end_at(output, number_put_signed(number_room(output), value));
}

void output_spaces(struct output *output, size_t count)
{
    char *room = must_have(buffer_room(&output->pending, count));
    memset(room, ' ', count);
    end_at(output, room + count);
}

void output_wrapped(struct output *output, const char *text, size_t column, size_t indent)
{
    char *words = must_copy(text);
    char *rest;
    size_t gap = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        size_t width = text_width(word);
        if (gap && column + gap + width > WRAP_COLUMNS) {
            output_char(output, '\n');
            column = gap = 0;
        }
        if (column < indent)
            gap = indent - column;
        output_spaces(output, gap);
        output_visible(output, word);
        column += gap + width;
        gap = 1;
    }
    output_char(output, '\n');
    free(words);
}

void output_style(struct output *output, enum style style)
{
    static const char *const CODES[] = {
        [STYLE_PLAIN] = "0",  [STYLE_BOLD] = "0;1",   [STYLE_DIM] = "0;2",
        [STYLE_RED] = "0;31", [STYLE_GREEN] = "0;32", [STYLE_YELLOW] = "0;33"};
    if (output->has_colour)
        output_printf(output, "\033[%sm", CODES[style]);
}
