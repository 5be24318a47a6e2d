/* The numbers in kallsyms and JIT maps. */
#ifndef SYMBOLS_HEX_FIELD_H
#define SYMBOLS_HEX_FIELD_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool hex_field_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline char *hex_field_skip_blanks(char *at)
{
    while (hex_field_is_blank(*at))
        at++;
    return at;
}

/* Takes a hex number, with or without 0x, and the blanks around it. A blank must follow it. */
static inline bool hex_field_take(char **text, uint64_t *value)
{
    char *at = hex_field_skip_blanks(*text);
    if (at[0] == '0' && (at[1] | 0x20) == 'x')
        at += 2;
    const char *first = at;
    uint64_t number = 0;
    /* No branch asks whether it is a letter, since in addresses that cannot be predicted. */
    for (; isxdigit((unsigned char)*at) && !(number >> 60); at++)
        number = number << 4 | (unsigned)((*at & 15) + 9 * (*at >> 6));
    if (at == first || !hex_field_is_blank(*at))
        return false;
    *value = number;
    *text = hex_field_skip_blanks(at);
    return true;
}

#endif
