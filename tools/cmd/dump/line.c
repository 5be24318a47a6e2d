#include "cmd/dump/line.h"

#include "cli/text.h"
#include "cli/vocabulary.h"
#include "support/number.h"

#include <math.h>

/* Past this, a parser that reads numbers as doubles would round them. */
#define LARGEST_SAFE ((INT64_C(1) << 53) - 1)

static void begin_value(struct line *line, const char *key)
{
    struct buffer *to = line->to;
    if (line->after_value)
        buffer_add_byte(to, ',');
    if (key) {
        buffer_add_byte(to, '"');
        buffer_add_text(to, key);
        buffer_add_text(to, "\":");
    }
    line->after_value = true;
}

void line_open(struct line *line, const char *key, char bracket)
{
    begin_value(line, key);
    buffer_add_byte(line->to, (uint8_t)bracket);
    line->after_value = false;
}

void line_close(struct line *line, char bracket)
{
    buffer_add_byte(line->to, (uint8_t)bracket);
    line->after_value = true;
}

void line_begin(struct line *line, const char *type)
{
    line->after_value = false;
    line_open(line, NULL, '{');
    line_string(line, "type", type);
}

void line_end(struct line *line)
{
    buffer_add_text(line->to, "}\n");
}

void line_null(struct line *line, const char *key)
{
    begin_value(line, key);
    buffer_add_text(line->to, "null");
}

static void write_number(struct line *line, const char *key, const char *digits, const char *end,
                         bool as_string)
{
    begin_value(line, key);
    buffer_add(line->to, "\"", as_string);
    buffer_add(line->to, digits, (size_t)(end - digits));
    buffer_add(line->to, "\"", as_string);
}

void line_unsigned(struct line *line, const char *key, uint64_t value)
{
    char digits[NUMBER_MAX];
    write_number(line, key, digits, number_put_unsigned(digits, value), value > LARGEST_SAFE);
}

void line_signed(struct line *line, const char *key, int64_t value)
{
    char digits[NUMBER_MAX];
    write_number(line, key, digits, number_put_signed(digits, value),
                 value > LARGEST_SAFE || value < -LARGEST_SAFE);
}

void line_hex(struct line *line, const char *key, uint64_t value)
{
    char digits[NUMBER_MAX];
    write_number(line, key, digits, number_put_hex(digits, value), true);
}

void line_double(struct line *line, const char *key, double value)
{
    if (!isfinite(value)) {
        line_null(line, key);
        return;
    }
    begin_value(line, key);
    buffer_printf(line->to, "%.17g", value);
}

static void add_character(struct buffer *to, uint32_t character)
{
    static const char NAMED[] = "\"\\\b\f\n\r\t";
    const char *named = character < 0x80 ? strchr(NAMED, (int)character) : NULL;
    if (named)
        buffer_printf(to, "\\%c", "\"\\bfnrt"[named - NAMED]);
    else if (character >= ' ' && character <= '~')
        buffer_add_byte(to, (uint8_t)character);
    else if (character < 0x10000)
        buffer_printf(to, "\\u%04x", (unsigned)character);
    else
        buffer_printf(to, "\\u%04x\\u%04x", (unsigned)(0xd800 + ((character - 0x10000) >> 10)),
                      (unsigned)(0xdc00 + (character & 0x3ff)));
}

void line_string(struct line *line, const char *key, const char *text)
{
    struct buffer *to = line->to;
    begin_value(line, key);
    buffer_add_byte(to, '"');
    while (*text) {
        uint32_t character;
        size_t size = text_decode(text, &character);
        if (!size || (text[0] == '\\' && text[1] == 'x'))
            buffer_printf(to, "\\\\x%02x", (uint8_t)*text);
        else
            add_character(to, character);
        text += size ? size : 1;
    }
    buffer_add_byte(line->to, '"');
}

void line_pairs(struct line *line, const char *key, const struct tally_pair *pairs, size_t count)
{
    line_open(line, key, '[');
    for (size_t i = 0; i < count; i++) {
        line_open(line, NULL, '[');
        line_string(line, NULL, pairs[i].key);
        line_string(line, NULL, pairs[i].value);
        line_close(line, ']');
    }
    line_close(line, ']');
}

static void write_name(struct line *line, const char *key, const char *const *names, uint32_t index,
                       uint32_t otherwise)
{
    const char *name = name_in(names, index, NULL);
    if (name)
        line_string(line, key, name);
    else
        line_unsigned(line, key, otherwise);
}

void line_enum(struct line *line, const char *key, uint32_t value, const char *const *names)
{
    write_name(line, key, names, value, value);
}

void line_flags(struct line *line, const char *key, uint32_t flags, const char *const *names)
{
    line_open(line, key, '[');
    for (uint32_t bit = 0; bit < 32; bit++)
        if (flags >> bit & 1)
            write_name(line, NULL, names, bit, UINT32_C(1) << bit);
    line_close(line, ']');
}
