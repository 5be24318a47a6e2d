/* The numbers in kallsyms and JIT maps. */
#ifndef SYMBOLS_HEX_FIELD_H
#define SYMBOLS_HEX_FIELD_H

#include <stdbool.h>
#include <stdint.h>

static inline bool hex_field_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Takes a hex number, with or without 0x, and the blanks around it. A blank must follow it. */
static inline bool hex_field_take(char **text, uint64_t *value)
{
    char *at = *text;
    while (hex_field_is_blank(*at))
        at++;
    if (at[0] == '0' && (at[1] | 0x20) == 'x')
        at += 2;
    const char *first = at;
    for (*value = 0; !hex_field_is_blank(*at); at++) {
        unsigned digit = (unsigned)*at - '0', letter = ((unsigned)*at | 0x20) - 'a';
        if ((digit > 9 && letter > 5) || *value >> 60)
            return false;
        *value = *value << 4 | (digit <= 9 ? digit : letter + 10);
    }
    if (at == first)
        return false;
    while (hex_field_is_blank(*at))
        at++;
    *text = at;
    return true;
}

#endif
