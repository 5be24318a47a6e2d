/* Build IDs. The tools pass them around as recordings hold them: lower-case hex, "" if unknown. */
#ifndef SYMBOLS_BUILD_ID_H
#define SYMBOLS_BUILD_ID_H

#include <stdbool.h>
#include <stddef.h>

#define BUILD_ID_MAX_BYTES 64
#define BUILD_ID_TEXT_SIZE (2 * BUILD_ID_MAX_BYTES + 1)

/* Gives "" for bytes that identify nothing: none, too many, or all zeros. */
void build_id_format(const void *bytes, size_t size, char text[BUILD_ID_TEXT_SIZE]);

/*
 * Whether a file's build ID is the recorded one. Older perf pads or cuts every ID to 20 bytes,
 * which this allows for. An unknown ID matches nothing.
 */
bool build_id_matches(const char *recorded, const char *actual);

/* Looks through a series of ELF notes. Gives "" if none is a build ID. */
void build_id_from_notes(const void *notes, size_t size, bool big_endian,
                         char text[BUILD_ID_TEXT_SIZE]);

/* Of the running kernel, or for a `module` other than NULL, of that loaded module. */
void build_id_of_kernel(const char *module, char text[BUILD_ID_TEXT_SIZE]);

#endif
