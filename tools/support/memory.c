#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

static int exit_code = 1;

void out_of_memory(void)
{
    fputs("tally: out of memory\n", stderr);
    exit(exit_code);
}

void out_of_memory_exits_with(int code)
{
    exit_code = code;
}

void *must_alloc(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

char *must_copy(const char *text)
{
    return must_have(strdup(text));
}

char *must_vformat(const char *format, va_list arguments)
{
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    return must_have(buffer_text(&text));
}

char *must_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    return text;
}
