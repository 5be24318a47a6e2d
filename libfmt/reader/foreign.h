/* Tells from its first bytes what a file is, when it is not a recording. */
#ifndef READER_FOREIGN_H
#define READER_FOREIGN_H

#include <stddef.h>
#include <stdint.h>

/* The reason to refuse a file that is plainly in another format, or NULL. */
const char *foreign_format(const uint8_t *opening, size_t size);

/* The reason to refuse a file in which no chunk was found. */
const char *mangled_or_unknown(const uint8_t *opening, size_t size);

#endif
