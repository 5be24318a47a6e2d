/* Temporary files for the C tests. A failure ends the test. */
#ifndef TESTS_SCRATCH_FILE_H
#define TESTS_SCRATCH_FILE_H

#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A new, empty file. */
static inline char *scratch_path(void)
{
    const char *folder = getenv("TMPDIR");
    char *path = must_format("%s/tally-test-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor < 0 || close(descriptor) != 0) {
        perror(path);
        exit(1);
    }
    return path;
}

/* `mode` is fopen's. */
static inline void scratch_write(const char *path, const char *mode, const void *bytes, size_t size)
{
    FILE *file = fopen(path, mode);
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        perror(path);
        exit(1);
    }
}

static inline void scratch_remove(char *path)
{
    unlink(path);
    free(path);
}

#endif
