/* The lines of a dump, as spec/dump.md describes them. */
#ifndef CMD_DUMP_RECORDS_H
#define CMD_DUMP_RECORDS_H

#include "base/interner.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cmd/dump/line.h"

/* The dump numbers a segment's entries itself, since a reader's IDs are its own after damage. */
struct numbering {
    ARRAY(uint32_t) ids; /* the dump's, by the reader's */
    struct interner entries;
};

/* A zeroed one is ready once the first three are set. */
struct dump {
    struct output *output;
    struct line line; /* into the output's pending bytes */
    bool is_filtered;
    struct numbering modules;
    struct numbering locations;
    struct numbering stacks;
    struct numbering threads;
    struct line entry;
    struct buffer entry_text;
    ARRAY(uint32_t) pending_stacks;
    ARRAY(struct tally_sum) accounted; /* per event: the samples seen or said to be skipped */
};

void dump_item(struct dump *dump, const struct input_item *item);

/* The samples of a batch, each after the entries that it is the first to use. */
void dump_samples(struct dump *dump, const struct input_item *item);

void dump_forget_entries(struct dump *dump);

void dump_free(struct dump *dump);

#endif
