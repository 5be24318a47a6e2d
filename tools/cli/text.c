#include "cli/text.h"

#include "base/array.h"
#include "support/memory.h"

#define ESCAPE_WIDTH 4 /* of \xNN */

struct range {
    uint32_t first, last;
};

/* Controls, line separators, what changes the direction of text, and what XML cannot hold. */
static const struct range HIDDEN[] = {{0x00, 0x1f},     {0x7f, 0x9f},     {0x061c, 0x061c},
                                      {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069},
                                      {0xfffe, 0xffff}};

/* wcwidth depends on the locale. These are the blocks that names are likely to hold. */
static const struct range ZERO_WIDTH[] = {{0x0300, 0x036f}, {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff},
                                          {0x200b, 0x200d}, {0x20d0, 0x20ff}, {0x3099, 0x309a},
                                          {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f}, {0xfeff, 0xfeff}};
static const struct range WIDE[] = {{0x1100, 0x115f},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},
                                    {0xac00, 0xd7a3},   {0xf900, 0xfaff},   {0xfe30, 0xfe6f},
                                    {0xff01, 0xff60},   {0xffe0, 0xffe6},   {0x1f300, 0x1f64f},
                                    {0x1f680, 0x1f6ff}, {0x1f900, 0x1faff}, {0x20000, 0x3fffd}};

static bool is_within(uint32_t character, const struct range *ranges, size_t count)
{
    for (size_t i = 0; i < count && ranges[i].first <= character; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

size_t text_decode(const char *text, uint32_t *character)
{
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;

    size_t size = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t value = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < SMALLEST[size] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *character = value;
    return size;
}

/* One character, or one byte that is part of none. */
struct glyph {
    size_t size;
    size_t width;
    bool escaped;
};

static struct glyph glyph_at(const char *text)
{
    uint32_t character;
    size_t size = text_decode(text, &character);
    if (!size)
        return (struct glyph){1, ESCAPE_WIDTH, true};
    if (is_within(character, HIDDEN, COUNT_OF(HIDDEN)))
        return (struct glyph){size, size * ESCAPE_WIDTH, true};
    if (is_within(character, ZERO_WIDTH, COUNT_OF(ZERO_WIDTH)))
        return (struct glyph){size, 0, false};
    return (struct glyph){size, is_within(character, WIDE, COUNT_OF(WIDE)) ? 2 : 1, false};
}

static void add_glyph(struct buffer *to, const char *text, struct glyph glyph)
{
    if (!glyph.escaped) {
        buffer_add(to, text, glyph.size);
        return;
    }
    for (size_t i = 0; i < glyph.size; i++)
        buffer_printf(to, "\\x%02x", (uint8_t)text[i]);
}

static size_t printable_ascii_span(const char *text)
{
    size_t size = 0;
    while ((uint8_t)text[size] >= ' ' && (uint8_t)text[size] < 0x7f)
        size++;
    return size;
}

bool text_is_visible(const char *text)
{
    while (*(text += printable_ascii_span(text))) {
        struct glyph glyph = glyph_at(text);
        if (glyph.escaped)
            return false;
        text += glyph.size;
    }
    return true;
}

void text_add_visible(struct buffer *to, const char *text)
{
    while (*text) {
        size_t plain = printable_ascii_span(text);
        struct glyph glyph = plain ? (struct glyph){.size = plain} : glyph_at(text);
        add_glyph(to, text, glyph);
        text += glyph.size;
    }
}

char *text_visible(const char *text)
{
    struct buffer visible = {0};
    text_add_visible(&visible, text);
    return must_have(buffer_text(&visible));
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        struct glyph glyph = glyph_at(text);
        width += glyph.width;
        text += glyph.size;
    }
    return width;
}

void text_add_fitted(struct buffer *to, const char *text, size_t width)
{
    static const char ELLIPSIS[] = "...";
    if (text_width(text) <= width) {
        text_add_visible(to, text);
        return;
    }
    for (size_t used = strlen(ELLIPSIS); *text;) {
        struct glyph glyph = glyph_at(text);
        used += glyph.width;
        if (used > width)
            break;
        add_glyph(to, text, glyph);
        text += glyph.size;
    }
    buffer_add_text(to, ELLIPSIS);
}

static void add_shell_word(struct buffer *line, const char *word)
{
    static const char SAFE[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_-+=/.,:@%";
    if (*word && !word[strspn(word, SAFE)]) {
        buffer_add_text(line, word);
        return;
    }
    /* Only within $'...' does a shell read \xNN back as a byte. */
    bool escapes = !text_is_visible(word);
    buffer_add_text(line, escapes ? "$'" : "'");
    while (*word) {
        struct glyph glyph = glyph_at(word);
        if (escapes && (*word == '\'' || *word == '\\'))
            buffer_add_byte(line, '\\');
        else if (*word == '\'')
            buffer_add_text(line, "'\\'"); /* close, an escaped quote; the glyph reopens */
        add_glyph(line, word, glyph);
        word += glyph.size;
    }
    buffer_add_byte(line, '\'');
}

char *text_command_line(const char *const *arguments, size_t count)
{
    struct buffer line = {0};
    for (size_t i = 0; i < count; i++) {
        if (i)
            buffer_add_byte(&line, ' ');
        add_shell_word(&line, arguments[i]);
    }
    return must_have(buffer_text(&line));
}
