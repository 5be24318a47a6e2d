#include "tally.h"

#include <errno.h>
#include <stdio.h>

/* ISO C does not promise that a failed stream sets errno. */
static int last_error(void)
{
    return errno ? errno : EIO;
}

int tally_write_stdio(void *file, const void *bytes, size_t size)
{
    errno = 0;
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0 ? 0 : last_error();
}

int tally_read_stdio(void *file, void *bytes, size_t size, size_t *got)
{
    errno = 0;
    *got = fread(bytes, 1, size, file);
    return !*got && ferror(file) ? last_error() : 0;
}
