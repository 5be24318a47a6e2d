#include "cli/json.h"

#include "base/interner.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

#include <math.h>

#define INDENT 2

static bool is_plain(const struct json *json, uint8_t byte)
{
    if (byte < ' ' || byte >= 0x7f || byte == '"' || byte == '\\')
        return false;
    return !json->for_html || byte != '<';
}

/* Writes one character that is not plain ASCII, and gives its size. */
static size_t write_special(struct buffer *to, const char *text)
{
    static const char NAMED[] = "\"\\\n\r\t";
    uint32_t character;
    size_t size = text_decode(text, &character);
    if (!size) {
        buffer_printf(to, "\\\\x%02x", (uint8_t)*text);
        return 1;
    }
    char alone[5] = {0};
    memcpy(alone, text, size);
    const char *named = strchr(NAMED, *text);
    if (named)
        buffer_printf(to, "\\%c", "\"\\nrt"[named - NAMED]);
    else if (size > 1 && text_is_visible(alone))
        buffer_add(to, text, size);
    else
        buffer_printf(to, "\\u%04x", (unsigned)character);
    return size;
}

static void write_string(struct json *json, const char *text)
{
    struct buffer *to = &json->output->pending;
    buffer_add_byte(to, '"');
    while (*text) {
        size_t plain = 0;
        while (is_plain(json, (uint8_t)text[plain]))
            plain++;
        buffer_add(to, text, plain);
        text += plain ? plain : write_special(to, text);
    }
    buffer_add_byte(to, '"');
}

static void break_line(struct json *json)
{
    if (json->pretty) {
        output_char(json->output, '\n');
        output_spaces(json->output, (size_t)json->depth * INDENT);
    }
}

static void begin_value(struct json *json, const char *key)
{
    if (json->after_value)
        output_char(json->output, ',');
    if (json->depth)
        break_line(json);
    if (key) {
        write_string(json, key);
        output_bytes(json->output, ": ", json->pretty ? 2 : 1);
    }
}

static void end_value(struct json *json)
{
    json->after_value = json->depth > 0;
    if (!json->depth)
        output_char(json->output, '\n');
    output_drain(json->output);
}

static void begin_container(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    output_char(json->output, bracket);
    json->depth++;
    json->after_value = false;
}

static void end_container(struct json *json, char bracket)
{
    json->depth--;
    if (json->after_value)
        break_line(json);
    output_char(json->output, bracket);
    end_value(json);
}

static void write_literal(struct json *json, const char *key, const char *literal)
{
    begin_value(json, key);
    output_text(json->output, literal);
    end_value(json);
}

void json_begin_object(struct json *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(struct json *json)
{
    end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(struct json *json)
{
    end_container(json, ']');
}

void json_null(struct json *json, const char *key)
{
    write_literal(json, key, "null");
}

void json_bool(struct json *json, const char *key, bool value)
{
    write_literal(json, key, value ? "true" : "false");
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    output_unsigned(json->output, value);
    end_value(json);
}

void json_signed(struct json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    output_signed(json->output, value);
    end_value(json);
}

void json_hex(struct json *json, const char *key, uint64_t value)
{
    char text[NUMBER_MAX + 1];
    *number_put_hex(text, value) = '\0';
    json_string(json, key, text);
}

void json_double(struct json *json, const char *key, double value)
{
    if (isfinite(value))
        write_literal(json, key, number_shortest(value).text);
    else
        json_null(json, key);
}

void json_string(struct json *json, const char *key, const char *text)
{
    if (!text) {
        json_null(json, key);
        return;
    }
    begin_value(json, key);
    write_string(json, text);
    end_value(json);
}

void json_unsigned_if(struct json *json, const char *key, bool known, uint64_t value)
{
    if (known)
        json_unsigned(json, key, value);
    else
        json_null(json, key);
}

void json_signed_if(struct json *json, const char *key, bool known, int64_t value)
{
    if (known)
        json_signed(json, key, value);
    else
        json_null(json, key);
}

void json_string_or_null(struct json *json, const char *key, const char *text)
{
    json_string(json, key, text && *text ? text : NULL);
}

void json_strings(struct json *json, const char *key, const char *const *texts, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_string(json, NULL, texts[i]);
    json_end_array(json);
}

void json_pairs(struct json *json, const char *key, const struct tally_pair *pairs, size_t count)
{
    struct interner keys = {0};
    json_begin_object(json, key);
    for (size_t i = 0; i < count; i++) {
        size_t known = keys.keys.count;
        uint32_t number;
        must(interner_add(&keys, pairs[i].key, strlen(pairs[i].key), &number));
        if (number == known)
            json_string(json, pairs[i].key, pairs[i].value);
    }
    json_end_object(json);
    interner_free(&keys);
}
