/*
 * The dump's JSON, which spec/dump.md fixes to the byte. Unlike cli/json.h it loses nothing: every
 * string and integer reads back as it was. `key` is NULL inside an array.
 */
#ifndef CMD_DUMP_LINE_H
#define CMD_DUMP_LINE_H

#include "base/buffer.h"
#include "tally.h"

struct line {
    struct buffer *to;
    bool after_value;
};

void line_begin(struct line *line, const char *type);
void line_end(struct line *line);

/* `bracket` is one of { [ ] }. */
void line_open(struct line *line, const char *key, char bracket);
void line_close(struct line *line, char bracket);

void line_null(struct line *line, const char *key);
void line_unsigned(struct line *line, const char *key, uint64_t value);
void line_signed(struct line *line, const char *key, int64_t value);
void line_hex(struct line *line, const char *key, uint64_t value);
void line_double(struct line *line, const char *key, double value);
void line_string(struct line *line, const char *key, const char *text);
void line_pairs(struct line *line, const char *key, const struct tally_pair *pairs, size_t count);

/* `names` ends with NULL, and goes by value or by bit. What has no name is written as a number. */
void line_enum(struct line *line, const char *key, uint32_t value, const char *const *names);
void line_flags(struct line *line, const char *key, uint32_t flags, const char *const *names);

#endif
