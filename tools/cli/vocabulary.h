/* The names that output gives to libtally's enums, flags and attr fields. */
#ifndef CLI_VOCABULARY_H
#define CLI_VOCABULARY_H

#include "tally.h"

#include <stdbool.h>

/* Each list ends with NULL. These go by value, */
extern const char *const ORIGIN_NAMES[];
extern const char *const MODULE_KIND_NAMES[];
extern const char *const OFFSET_KIND_NAMES[];
extern const char *const RUN_STATUS_NAMES[];
/* and these by bit. */
extern const char *const FIELD_NAMES[];
extern const char *const EVENT_FLAG_NAMES[];
extern const char *const LOCATION_FLAG_NAMES[];
extern const char *const THREAD_FLAG_NAMES[];
extern const char *const READING_FLAG_NAMES[];
extern const char *const CHECKPOINT_FLAG_NAMES[];

/* names[index], or `otherwise` past the list's end, as for a value from a later release. */
const char *name_in(const char *const *names, uint32_t index, const char *otherwise);

struct attr_field {
    const char *name; /* NULL ends the list */
    size_t offset;    /* in struct tally_attr */
    bool is_hex;      /* a set of bits or an address, not a quantity */
};

extern const struct attr_field ATTR_FIELDS[];

uint64_t attr_value(const struct tally_attr *attr, const struct attr_field *field);

#endif
