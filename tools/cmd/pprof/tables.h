/* What samples refer to: strings, mappings, functions and locations, each written once. */
#ifndef CMD_PPROF_TABLES_H
#define CMD_PPROF_TABLES_H

#include "analysis/profile.h"
#include "cmd/pprof/proto.h"

/* It must not move once it has begun. */
struct tables {
    struct proto_stream stream;
    const struct profile *profile;
    struct interner strings, mappings, functions, locations;
    ARRAY(bool) mapping_has_lines;
};

/* pprof takes the first mapping for the program, whose path is `program` if that is known. */
void tables_begin(struct tables *tables, struct output *output, const struct profile *profile,
                  const char *program);

uint64_t tables_string(struct tables *tables, const char *text);

/* The ID of one address: the numbers of its frames, from the innermost inlined one outwards. */
uint32_t tables_location(struct tables *tables, const uint32_t *frames, size_t count);

/* Writes the tables, ends the stream and frees. */
void tables_end(struct tables *tables);

#endif
