#include "support/kernel_file.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define READ_BYTES 4096

/* These files claim a size of 0 or of a page, so only reading finds their end. */
PRINTF_LIKE(2, 0) static char *read_all(struct buffer *text, const char *format, va_list arguments)
{
    char *path = must_vformat(format, arguments);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = -1;
    text->size = 0;
    while (file >= 0 &&
           (got = read(file, must_have(buffer_room(text, READ_BYTES)), READ_BYTES)) > 0)
        text->size += (size_t)got;
    char *whole = got < 0 ? NULL : must_have(buffer_text(text));
    int error = errno;
    if (file >= 0)
        close(file);
    free(path);
    errno = error;
    return whole;
}

PRINTF_LIKE(1, 0) static char *read_own_copy(const char *format, va_list arguments)
{
    struct buffer buffer = {0};
    char *text = read_all(&buffer, format, arguments);
    int error = errno;
    if (!text)
        buffer_free(&buffer);
    errno = error;
    return text;
}

char *kernel_file_read(struct buffer *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *whole = read_all(text, format, arguments);
    va_end(arguments);
    return whole;
}

char *kernel_file_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = read_own_copy(format, arguments);
    va_end(arguments);
    if (text)
        text[strcspn(text, "\n")] = '\0';
    return text;
}

bool kernel_file_number(int64_t *number, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = read_own_copy(format, arguments);
    va_end(arguments);
    if (!text)
        return false;
    char *end;
    int64_t value = strtoll(text, &end, 10);
    bool is_number = end != text && (!*end || *end == '\n');
    free(text);
    if (is_number)
        *number = value;
    else
        errno = EINVAL;
    return is_number;
}

bool kernel_file_holds(const char *part, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = read_own_copy(format, arguments);
    va_end(arguments);
    bool found = text && strstr(text, part);
    free(text);
    return found;
}
