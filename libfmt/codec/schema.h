/* The fields of the dictionaries and of readings, as the writer and the reader both see them. */
#ifndef CODEC_SCHEMA_H
#define CODEC_SCHEMA_H

#include "codec/format.h"
#include "tally.h"

#include <stdbool.h>

/* An entry refers only to dictionaries before its own, or to earlier stacks. */
enum dictionary {
    DICT_NAMES, /* of functions */
    DICT_TEXTS, /* all other strings */
    DICT_MODULES,
    DICT_SYMBOLS, /* what nearby locations have in common */
    DICT_LOCATIONS,
    DICT_STACKS,
    DICT_SITES, /* the stacks that samples use, so that samples can have small numbers */
    DICT_THREADS,
    DICT_MAPPINGS, /* where a thread sees a module, so that offsets give addresses */
    DICT_COUNT
};

enum { STRING_DICTIONARIES = DICT_TEXTS + 1, MOST_FIELDS = 5 };

enum { MODULE_PATH, MODULE_BUILD_ID, MODULE_KIND, MODULE_OFFSET_KIND, MODULE_ANCHOR };
enum { SYMBOL_MODULE, SYMBOL_NAME, SYMBOL_FILE, SYMBOL_OFFSET, SYMBOL_LINE };
enum { LOCATION_SYMBOL, LOCATION_OFFSET, LOCATION_LINE, LOCATION_FLAGS };
enum { STACK_PARENT, STACK_LOCATION };
enum { SITE_STACK };
enum { THREAD_COMM, THREAD_PID, THREAD_TID, THREAD_FLAGS };
enum { MAPPING_THREAD, MAPPING_MODULE, MAPPING_BIAS };

enum transform {
    TRANSFORM_NONE,
    TRANSFORM_DELTA,     /* the zigzag of the difference from the row above */
    TRANSFORM_REFERENCE, /* see reference_encode */
    TRANSFORM_PARENT     /* 0 for the entry just before, else the ID plus 1 */
};

struct field_schema {
    enum transform transform;
    enum dictionary target; /* of a reference */
};

struct dictionary_schema {
    uint32_t first_column;
    unsigned field_count; /* 0 for strings */
    struct field_schema fields[MOST_FIELDS];
};

extern const struct dictionary_schema dictionary_schemas[DICT_COUNT];

/* The IDs that one chunk defines. */
struct extent {
    uint32_t first;
    uint32_t count;
};

/* Turn one field of a chunk's new entries into the numbers that are stored, and back, in place. */
void field_encode(const struct extent extents[DICT_COUNT], enum dictionary dictionary,
                  unsigned field, uint64_t *values);
void field_decode(const struct extent extents[DICT_COUNT], enum dictionary dictionary,
                  unsigned field, uint64_t *values);

struct reading_field {
    size_t offset;   /* in struct tally_reading */
    uint32_t needs;  /* enum tally_reading_field */
    int relative_to; /* an earlier field that it is usually close to, or -1 */
};

enum { READING_FIELD_COUNT = 11, READING_KNOWN_BITS = (TALLY_READING_DROPPED << 1) - 1 };
extern const struct reading_field reading_fields[READING_FIELD_COUNT];

/* 0 if the reading lacks the field, or if `field` is -1. */
uint64_t reading_get(const struct tally_reading *reading, int field);

/* tally_run_counted_members of all events together. */
size_t all_counted_members(const struct tally_run *run);

#endif
