#include "cli/progress.h"

#include "cli/files.h"
#include "cli/text.h"
#include "support/memory.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DELAY_MS 500
#define INTERVAL_MS 100
#define ERASE_LINE "\r\033[K"

static struct {
    bool started;
    bool enabled;
    bool on_screen;
    int64_t due_ms;
} progress;

static int64_t now_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_due(void)
{
    if (!progress.started) {
        progress.started = true;
        progress.enabled =
            isatty(STDERR_FILENO) && !terminal_is_dumb() && atexit(progress_clear) == 0;
        progress.due_ms = now_ms() + FIRST_DELAY_MS;
    }
    if (!progress.enabled || now_ms() < progress.due_ms)
        return false;
    progress.due_ms = now_ms() + INTERVAL_MS;
    return tcgetpgrp(STDERR_FILENO) == getpgrp(); /* a background job keeps quiet */
}

void progress_show(const char *format, ...)
{
    if (!is_due())
        return;
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    struct buffer line = {0};
    buffer_add_text(&line, ERASE_LINE);
    text_add_fitted(&line, must_have(buffer_text(&text)), file_terminal_columns(STDERR_FILENO) - 1);
    progress.on_screen = file_write_all(STDERR_FILENO, line.bytes, line.size) == 0;
    buffer_free(&line);
    buffer_free(&text);
}

void progress_clear(void)
{
    if (progress.on_screen)
        (void)file_write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
    progress.on_screen = false;
}
