/*
 * One segment's dictionaries. An entry gets its ID in the file when a sample first needs it, so IDs
 * come in the order of use, which is what makes "the next new one" a good guess.
 * A zeroed struct is an empty segment. A lack of memory shows in `failed`.
 */
#ifndef WRITER_DEFINITIONS_H
#define WRITER_DEFINITIONS_H

#include "codec/column_encoder.h"
#include "writer/entries.h"

/* What later entries are stored relative to. */
struct anchor {
    uint64_t offset;
    uint32_t line;
};

struct dictionary_writer {
    uint32_t count;
    uint32_t written;
    ARRAY(uint32_t) file_ids;            /* by the caller's ID; 0 until defined */
    ARRAY(struct anchor) anchors;        /* of modules and symbols, by file ID - 1 */
    ARRAY(uint64_t) fields[MOST_FIELDS]; /* of the entries not yet written */
    struct buffer strings;               /* likewise */
};

struct definitions {
    struct dictionary_writer dictionaries[DICT_COUNT];
    struct interner mappings; /* keyed by thread and module */
    ARRAY(uint64_t) biases;
    ARRAY(uint32_t) path; /* scratch: the stacks between a new one and a defined parent */
    size_t text_bytes;
    bool failed;
};

/* These take the caller's IDs and give the file's. 0 gives 0. */
uint32_t define_thread(struct definitions *defined, const struct entries *entries, uint32_t thread);
uint32_t define_site(struct definitions *defined, const struct entries *entries, uint32_t stack);

/*
 * The address that a reader will expect of a sample with this thread (the file's ID) and stack (the
 * caller's, already defined). The first such sample in a module sets the expectation.
 */
uint64_t define_mapping(struct definitions *defined, const struct entries *entries, uint32_t thread,
                        uint32_t stack, uint64_t address);

size_t definitions_pending(const struct definitions *defined);
bool definitions_fill_chunk(const struct definitions *defined);
bool definitions_fill_segment(const struct definitions *defined);

/* Adds the pending entries to the chunk. */
void definitions_encode(struct definitions *defined, struct column_encoder *encoder);

/* Leaves an empty segment. */
void definitions_free(struct definitions *defined);

#endif
