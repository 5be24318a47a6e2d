/*
 * The first of two passes over a perf.data file's records. A run's description comes before its
 * samples, but perf spreads what it needs all through the file.
 */
#ifndef IMPORT_PERF_SURVEY_H
#define IMPORT_PERF_SURVEY_H

#include "import/perf_records.h"

enum perf_ordering {
    ORDERING_NONE,   /* the records are in time order as they stand */
    ORDERING_ROUNDS, /* FINISHED_ROUND records bound how late one can be */
    ORDERING_SORT
};

struct event_survey {
    uint64_t samples;
    uint64_t final_lost; /* what perf read from the event itself as it exited */
    bool is_counted;     /* by a STAT record */
};

struct perf_survey {
    ARRAY(struct event_survey) events;
    enum perf_ordering ordering;
    uint64_t first_time; /* both are 0 if no record has a time */
    uint64_t last_time;
    bool has_final_lost;
    uint64_t lost_records; /* the sum of LOST records */
    uint64_t lost_samples; /* the sum of LOST_SAMPLES records, whoever wrote them */

    /* What is left out. */
    uint64_t records[PERF_TYPE_LIMIT]; /* by type; larger types count as type 0 */
    uint64_t trace_bytes;
    uint64_t filtered_samples;  /* by `perf record --filter` */
    uint64_t unclaimed_samples; /* of no event in the file */
    uint64_t malformed_records;
};

/* Completes the file's description too. False if the job has failed. Free the survey either way. */
bool perf_survey_take(struct perf_file *file, size_t memory_limit, struct perf_survey *survey);
void perf_survey_free(struct perf_survey *survey);

/* perf gives a record that it makes up a time of 0 or near 2^64, to put it first or last. */
static inline bool perf_time_is_real(uint64_t time)
{
    return time && time <= INT64_MAX;
}

/* A record that the second pass has a use for. */
struct placed_record {
    uint32_t event; /* or PERF_NO_EVENT */
    uint64_t time;
};

/*
 * Whether the second pass needs this record in time order, and if so its place. Keep one `placed`
 * for a whole pass, zeroed at first: a record without a time stays after the one before it.
 */
bool perf_record_place(const struct perf_file *file, const struct perf_record *record,
                       struct placed_record *placed);

/* Notes in the run what the file holds and the run does not. */
void perf_note_left_out(struct perf_file *file, const struct perf_survey *survey);

#endif
