/* One event's profile with all that is needed to caption it, for svg and pprof. */
#ifndef CMD_SHARED_SUBJECT_H
#define CMD_SHARED_SUBJECT_H

#include "analysis/ledger_pool.h"
#include "analysis/profile_gaps.h"
#include "cli/input.h"

struct subject_options {
    bool gaps;
    enum demangle_style demangle;
    struct selection selection;
};

/* --gaps, --demangle */
extern const struct option_spec SUBJECT_OPTIONS[];

/* It must not move. Its strings are those of `names`. */
struct subject {
    struct names names;
    struct profile profile;
    const char *event;
    const char *unit;
    const char *command; /* as a line; "" if unknown, or if the runs differ in it */
    bool mixes_commands;
    const char *program;     /* the first run's path; "" if unknown */
    const char *filter;      /* the text of the filters on samples, or "" */
    int64_t started_ns;      /* of the first run; 0 if unknown */
    uint64_t wall_ns;        /* of all the runs; 0 if any is unknown */
    bool is_damaged;         /* or incomplete */
    struct ledger_pool pool; /* of whole runs, even under a filter */
};

/*
 * Reads the first sampled event, and gives the exit code. It is a failure if there is none.
 * `detail` is a set of enum profile_detail. Whatever the result, call subject_free.
 */
int subject_read(struct subject *subject, struct operands files,
                 const struct subject_options *options, unsigned detail);

/* A sentence that sets the samples against the true total. The caller frees it. */
char *subject_caption(const struct subject *subject);

void subject_free(struct subject *subject);

#endif
