/*
 * One run of `perf stat -x` rows, summed for each event. A run's description comes before its
 * checkpoints, so the rows are taken twice: to learn the events, then after stat_run_begin.
 */
#ifndef IMPORT_STAT_RUN_H
#define IMPORT_STAT_RUN_H

#include "base/interner.h"
#include "import/job.h"
#include "import/stat_row.h"

/* An event on one CPU, core or thread. */
struct stat_place {
    uint64_t interval;    /* the last that it had a row in, from 1 */
    uint32_t occurrences; /* in that interval: an event may be asked for twice */
    uint64_t running_ns;  /* in all intervals */
};

struct stat_event {
    struct tally_event described;
    struct tally_attr requested;
    uint64_t factor;   /* from the printed value to the stored one */
    uint64_t interval; /* the last that it had a row in */
    struct tally_reading sum;
};

/* Set `job` and zero the rest. */
struct stat_run {
    struct job *job;
    const char *banner; /* its date; NULL if the run has none */
    bool is_writing;
    bool has_rows;
    bool has_intervals;
    bool has_summary; /* after the intervals */
    bool has_variance;
    bool has_places;
    bool has_rounded; /* values, written with an exponent */
    uint64_t interval;
    uint64_t time_ns;
    struct interner place_keys;
    ARRAY(struct stat_place) places;
    struct interner event_keys;
    ARRAY(struct stat_event) events;
    struct buffer key;
    struct arena arena;
};

void stat_run_free(struct stat_run *run);

/* Whether a row of counts is the first of the next run, where no banner says so. */
bool stat_run_ends_before(struct stat_run *run, const struct stat_row *row);

/* Whether a line that is no row names an event whose total is a sum of rows, and so was one. */
bool stat_run_misses(const struct stat_run *run, const char *line, char separator);

/* These give false once the job has failed. `line` is for messages. */
bool stat_run_take(struct stat_run *run, const struct stat_row *row, uint64_t line);
bool stat_run_begin(struct stat_run *run);
bool stat_run_end(struct stat_run *run);

#endif
