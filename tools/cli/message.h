/*
 * Messages for people: "tally stat: TEXT" as one line on standard error. Whatever the text holds is
 * made visible (see cli/text.h), so names from a recording can be passed as they are. errno is
 * preserved.
 */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "base/buffer.h"
#include "cli/exit_code.h"

/* options_parse calls this. `name` is "stat", or NULL for tally itself; it must last. */
void message_set_command(const char *name, int failure_code, int usage_code);

void message(const char *format, ...) PRINTF_LIKE(1, 2);

/* These exit, with EXIT_FAILED and EXIT_USAGE unless the command has codes of its own. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
