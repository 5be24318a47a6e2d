#include "codec/failure.h"

#include <stdio.h>

bool fail_with(struct failure *failure, enum tally_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(failure->text, sizeof failure->text, format, arguments) < 0)
        failure->text[0] = 0;
    va_end(arguments);
    failure->error = (struct tally_error){.status = status, .message = failure->text};
    return false;
}

bool fail_memory(struct failure *failure)
{
    return fail_with(failure, TALLY_NO_MEMORY, "out of memory");
}

void failure_clear(struct failure *failure)
{
    failure->error = (struct tally_error){.message = ""};
}

bool check_struct(struct failure *failure, const void *given, size_t own_size, const char *name)
{
    if (!given)
        return fail_with(failure, TALLY_MISUSE, "a struct %s is NULL", name);
    size_t size = *(const size_t *)given;
    if (size < own_size)
        return fail_with(failure, TALLY_MISUSE, "the size field of a struct %s is not its sizeof",
                         name);
    for (size_t at = own_size; at < size; at++)
        if (((const uint8_t *)given)[at])
            return fail_with(failure, TALLY_MISUSE,
                             "a struct %s uses a field that libtally " TALLY_VERSION " lacks",
                             name);
    return true;
}

bool check_string(struct failure *failure, const char *string)
{
    return strlen(or_empty(string)) <= TALLY_MAX_STRING ||
           fail_with(failure, TALLY_OVER_LIMIT, "a string is longer than %d bytes",
                     TALLY_MAX_STRING);
}
