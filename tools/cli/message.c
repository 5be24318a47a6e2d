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

/* One write keeps a message together. */
PRINTF_LIKE(1, 0)
static void write_message(const char *format, va_list arguments, bool suggest_help)
{
    int saved = errno;
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);

    struct buffer line = {0};
    add_command_name(&line);
    buffer_add_text(&line, ": ");
    text_add_visible(&line, must_have(buffer_text(&text)));
    buffer_add_byte(&line, '\n');
    if (suggest_help) {
        buffer_add_text(&line, "Try '");
        add_command_name(&line);
        buffer_add_text(&line, " --help'.\n");
    }
    progress_clear();
    (void)file_write_all(STDERR_FILENO, line.bytes, line.size);
    buffer_free(&line);
    buffer_free(&text);
    errno = saved;
}

void message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_message(format, arguments, false);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_message(format, arguments, false);
    va_end(arguments);
    exit(command.failure_code);
}

void usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_message(format, arguments, true);
    va_end(arguments);
    exit(command.usage_code);
}
