/* One segment's dictionaries, as read. A zeroed struct is an empty segment. */
#ifndef READER_DICTIONARIES_H
#define READER_DICTIONARIES_H

#include "base/interner.h"
#include "codec/column_decoder.h"
#include "codec/schema.h"
#include "reader/id_map.h"

struct module_entry {
    struct tally_module module;
    uint64_t anchor;
};

struct symbol_entry {
    uint64_t offset;
    const char *file;
    uint32_t module, name, line;
};

/* Each array is indexed by the reader's ID - 1. */
struct dictionaries {
    ARRAY(const char *) strings[STRING_DICTIONARIES];
    ARRAY(struct module_entry) modules;
    ARRAY(struct symbol_entry) symbols;
    ARRAY(struct tally_location) locations;
    ARRAY(struct tally_stack) stacks;
    ARRAY(uint32_t) sites;
    ARRAY(struct tally_thread) threads;
    struct interner mappings; /* keyed by the file's thread ID and the reader's module ID */
    ARRAY(uint64_t) biases;

    struct id_map ids[DICT_COUNT];
    uint32_t highest_in_file[DICT_COUNT];
    struct arena text;
    size_t text_bytes;
    number_array fields[MOST_FIELDS]; /* scratch */

    /* Once part of the segment is lost, these stand in for whatever it may have defined. */
    bool has_gap;
    uint32_t lost_location, lost_stack, lost_thread;
};

/* These return false after filling in the decoder's failure. */

/* Adds what the chunk defines. */
bool dictionaries_read(struct dictionaries *held, struct column_decoder *decoder);

bool dictionaries_note_gap(struct dictionaries *held, struct column_decoder *decoder);

/* The reader's ID for the file's, or ID_LOST. Without a gap, an undefined ID is a failure. */
static inline bool dictionaries_resolve(const struct dictionaries *held, enum dictionary which,
                                        uint64_t id_in_file, uint32_t *id,
                                        struct column_decoder *decoder)
{
    *id = id_map_find(&held->ids[which], id_in_file);
    return *id != ID_LOST || held->has_gap ||
           malformed(decoder, "it uses an ID that is not defined");
}

/* Leaves an empty segment. */
void dictionaries_free(struct dictionaries *held);

#endif
