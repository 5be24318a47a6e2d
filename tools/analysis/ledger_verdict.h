/* Inside ledger_words.h: what is said of the total itself. */
#ifndef ANALYSIS_LEDGER_VERDICT_H
#define ANALYSIS_LEDGER_VERDICT_H

#include "analysis/ledger_words.h"
#include "base/buffer.h"

#include <stdio.h>

#define FEWER_EVENTS "Count fewer events at once: tally events -e LIST says what fits."

/* Adds to the text, as far as it fits. */
static inline PRINTF_LIKE(2, 3) void say(char text[LEDGER_TEXT_SIZE], const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, LEDGER_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
}

/* Sets the words' `verdict` and `advice`. */
void ledger_explain_total(const struct ledger *ledger, struct ledger_words *words);

#endif
