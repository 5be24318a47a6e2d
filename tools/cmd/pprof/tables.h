/* What samples refer to: strings, mappings, functions and locations, each written once. */
#ifndef CMD_PPROF_TABLES_H
#define CMD_PPROF_TABLES_H

#include "analysis/profile.h"
#include "cmd/pprof/proto.h"

struct frame_name {
    uint64_t index; /* in the string table */
    bool has_brackets;
};

/* It must not move once it has begun. */
struct tables {
    struct proto_stream stream;
    const struct profile *profile;
    struct interner strings, mappings, functions, locations;
    ARRAY(bool) mapping_has_lines;
    struct interner name_pointers;
    ARRAY(struct frame_name) names; /* by number in name_pointers */
};

/* pprof takes the first mapping for the program, whose path is `program` if that is known. */
void tables_begin(struct tables *tables, struct output *output, const struct profile *profile,
                  const char *program);

uint64_t tables_string(struct tables *tables, const char *text);

/* The same for a string of a frame, which is read only once however many frames share it. */
struct frame_name tables_name(struct tables *tables, const char *name);

/* The ID of one address: the numbers of its frames, from the innermost inlined one outwards. */
uint32_t tables_location(struct tables *tables, const uint32_t *frames, size_t count);

/* Writes the tables, ends the stream and frees. */
void tables_end(struct tables *tables);

#endif
