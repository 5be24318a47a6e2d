/* Tells from its first bytes what a file is, when it is not a recording. */
#ifndef READER_FOREIGN_H
#define READER_FOREIGN_H

#include "codec/chunk_header.h"

/* The reason to refuse a file that is plainly in another format, or NULL. */
const char *foreign_format(const uint8_t *opening, size_t size);

/* The reason to refuse a file in which no chunk was found. */
const char *mangled_or_unknown(const uint8_t *opening, size_t size);

/*
 * Some transfers put a CR only before an LF that lacks one, which spares the sync markers. This
 * says whether the bytes start with the header's payload so altered.
 */
bool gained_carriage_returns(const struct chunk_header *header, const uint8_t *bytes, size_t size);

#endif
