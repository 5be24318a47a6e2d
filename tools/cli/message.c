#include "cli/message.h"

#include "cli/files.h"
#include "cli/progress.h"
#include "cli/text.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    const char *name;
    int failure_code;
    int usage_code;
} command = {NULL, EXIT_FAILED, EXIT_USAGE};

void message_set_command(const char *name, int failure_code, int usage_code)
{
    command.name = name;
    command.failure_code = failure_code;
    command.usage_code = usage_code;
    out_of_memory_exits_with(failure_code);
}

static void add_command_name(struct buffer *line)
{
    buffer_add_text(line, "tally");
    if (command.name)
        buffer_printf(line, " %s", command.name);
}

/* Writes `size` bytes of text in which NULs stand for line breaks. One write keeps it together. */
static void write_message(const char *text, size_t size, bool suggest_help)
{
    struct buffer line = {0};
    add_command_name(&line);
    buffer_add_text(&line, ": ");
    const char *at = text;
    do {
        text_add_visible(&line, at);
        buffer_add_byte(&line, '\n');
        at += strlen(at) + 1;
    } while (at < text + size);
    if (suggest_help) {
        buffer_add_text(&line, "Try '");
        add_command_name(&line);
        buffer_add_text(&line, " --help'.\n");
    }
    progress_clear();
    (void)file_write_all(STDERR_FILENO, line.bytes, line.size);
    buffer_free(&line);
}

/* Formatting again without the format's newlines tells them apart from those in its arguments. */
PRINTF_LIKE(1, 0)
static void format_message(const char *format, va_list arguments, bool suggest_help)
{
    int saved = errno;
    struct buffer text = {0};
    struct buffer unbroken = {0};
    char *unbroken_format = must_copy(format);
    for (char *at = unbroken_format; (at = strchr(at, '\n')); at++)
        *at = ' ';

    va_list again;
    va_copy(again, arguments);
    buffer_vprintf(&text, format, arguments);
    buffer_vprintf(&unbroken, unbroken_format, again);
    va_end(again);

    char *bytes = must_have(buffer_text(&text));
    for (size_t i = 0; i < text.size && i < unbroken.size; i++)
        if (text.bytes[i] != unbroken.bytes[i])
            bytes[i] = '\0';
    write_message(bytes, text.size, suggest_help);
    free(unbroken_format);
    buffer_free(&unbroken);
    buffer_free(&text);
    errno = saved;
}

void message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_message(format, arguments, false);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_message(format, arguments, false);
    va_end(arguments);
    exit(command.failure_code);
}

void usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_message(format, arguments, true);
    va_end(arguments);
    exit(command.usage_code);
}
