#include "import/stat_lines.h"

#include "base/cursor.h"
#include "support/memory.h"

enum { NO_UNIT = -1, BYTE_ORDER_MARK = 0xfeff };

static int peek_unit(struct line_reader *reader)
{
    const uint8_t *bytes = window_peek(&reader->window, reader->unit_size);
    if (!bytes)
        return NO_UNIT;
    struct cursor cursor = {bytes, reader->unit_size, reader->big_endian, false};
    return reader->unit_size == 1 ? cursor_u8(&cursor) : cursor_u16(&cursor);
}

static int take_unit(struct line_reader *reader)
{
    int unit = peek_unit(reader);
    if (unit != NO_UNIT)
        reader->window.offset += reader->unit_size;
    return unit;
}

struct line_reader line_reader_open(const struct source *source)
{
    struct line_reader reader = {window_over(source, 0, source->size), .unit_size = 2};
    if (peek_unit(&reader) == BYTE_ORDER_MARK)
        return reader;
    reader.big_endian = true;
    if (peek_unit(&reader) != BYTE_ORDER_MARK)
        reader.unit_size = 1;
    return reader;
}

void line_reader_free(struct line_reader *reader)
{
    window_free(&reader->window);
    buffer_free(&reader->text);
}

static void add_unit(struct line_reader *reader, int unit)
{
    struct buffer *text = &reader->text;
    if (!unit || (unit >= 0xd800 && unit < 0xe000)) {
        buffer_add_byte(text, '?'); /* no event's name is outside the basic plane */
    } else if (reader->unit_size == 1 || unit < 0x80) {
        buffer_add_byte(text, (uint8_t)unit);
    } else {
        if (unit >= 0x800)
            buffer_add_byte(text, (uint8_t)(0xe0 | unit >> 12));
        buffer_add_byte(text, (uint8_t)((unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f)));
        buffer_add_byte(text, (uint8_t)(0x80 | (unit & 0x3f)));
    }
}

const char *line_reader_next(struct line_reader *reader)
{
    int unit = take_unit(reader);
    if (unit == NO_UNIT)
        return NULL;
    reader->number++;
    reader->text.size = 0;
    for (; unit != NO_UNIT && unit != '\n' && unit != '\r'; unit = take_unit(reader))
        if (reader->text.size < STAT_LINE_BYTES_MAX)
            add_unit(reader, unit);
    reader->is_ended = unit != NO_UNIT;
    if (unit == '\r' && peek_unit(reader) == '\n')
        take_unit(reader);

    /* Files that were joined have a byte-order mark at the start of each. */
    const char *line = must_have(buffer_text(&reader->text));
    return strncmp(line, "\xef\xbb\xbf", 3) ? line : line + 3;
}

struct line_place line_reader_place(const struct line_reader *reader)
{
    return (struct line_place){reader->window.offset, reader->number};
}

void line_reader_return(struct line_reader *reader, struct line_place place)
{
    reader->window.offset = place.offset;
    reader->number = place.number;
}
