/*
 * Untrusted bytes as text that is safe to show. "Visible" text is valid UTF-8 in which each byte
 * of an invalid sequence, a control character (tab and newline too) or a character that reorders
 * text is written as \xNN. Making visible text visible again changes nothing.
 */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "base/buffer.h"

/*
 * Decodes the character that `text` starts with, and gives its length in bytes: 0 if the bytes are
 * not valid UTF-8. It never reads past a NUL.
 */
size_t text_decode(const char *text, uint32_t *character);

/* Whether making it visible would change nothing. */
bool text_is_visible(const char *text);

void text_add_visible(struct buffer *to, const char *text);

/* The caller frees it. */
char *text_visible(const char *text);

/* The terminal columns that the text takes once it is visible. */
size_t text_width(const char *text);

/* Adds it visibly in at most `width` columns (3 or more), ending in "..." if it was cut. */
void text_add_fitted(struct buffer *to, const char *text, size_t width);

/* A visible line that a shell would split into the same arguments. The caller frees it. */
char *text_command_line(const char *const *arguments, size_t count);

/* "" for 1, otherwise "s". */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
