/*
 * What changed between sets of runs. spec/statistics.md has the methods.
 *
 *     struct comparison comparison;
 *     comparison_init(&comparison, options);
 *     comparison_side(&comparison, NAME) for the baseline, then for each candidate
 *     want comparison_fields(&comparison) from the reader, then
 *       at RUN_BEGIN:    comparison_begin_run
 *       at SAMPLES:      comparison_add_samples
 *       at SEGMENT_END:  comparison_end_segment
 *       at RUN_END:      comparison_end_run
 *     comparison_judge(&comparison), and read its rows and warnings
 *
 * Names in rows and warnings are untrusted bytes. All strings live until comparison_free.
 */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/statistics.h"
#include "base/array.h"
#include "support/number.h"
#include "tally.h"

/* It leaves at most 1,000 functions per event, for which ten runs a side are enough. */
#define COMPARISON_DEFAULT_MIN_SHARE 0.001

struct comparison_options {
    bool by_function; /* a row per sampled event and function, in place of the totals */
    bool events_only; /* no rows for wall time, CPU time and peak memory */
    double min_share; /* functions with less of their event, over all runs, share one row */
};

struct comparison_side {
    const char *name;
    size_t runs;        /* complete ones, which alone are compared */
    size_t left_out[4]; /* by enum tally_run_status */
};

enum metric_kind {
    METRIC_WALL_TIME,
    METRIC_CPU_TIME,
    METRIC_PEAK_MEMORY,
    METRIC_TOTAL,
    METRIC_FUNCTION
};

enum verdict {
    VERDICT_NO_CHANGE, /* none that is significant */
    VERDICT_INCREASED,
    VERDICT_DECREASED,
    VERDICT_TOO_FEW_RUNS, /* no result at all could have been significant */
    VERDICT_NOT_MEASURED  /* on one of the sides: only the other's median means anything */
};

struct comparison_row {
    enum metric_kind kind;
    const char *metric;   /* "wall_time", "cpu_time", "max_rss", or an event's name */
    const char *unit;     /* "ns", "bytes", or the event's */
    const char *function; /* demangled, "[libc.so.6]" for unnamed code, "[other]"; else "" */
    const char *modules;  /* short names of where the function was found; else "" */
    size_t candidate;     /* its side; the baseline is side 0 */
    size_t runs[2];       /* the baseline's, then the candidate's */
    double medians[2];
    struct change change;
    /*
     * The change that unequal loss, throttling or multiplexing would alone give a function's row.
     * 0 for totals, and where it is slight.
     */
    double bias;
    double p;
    double adjusted_p; /* for all the rows of the comparison */
    bool exact;        /* the test */
    enum verdict verdict;
};

struct comparison {
    struct comparison_options options;
    ARRAY(struct comparison_side) sides;
    /* The rest is filled by comparison_judge. */
    ARRAY(struct comparison_row) rows; /* by candidate and event; functions by size of change */
    ARRAY(char *) warnings;            /* sentences, in lower case and without a full stop */
    size_t tests;                      /* the rows that the correction counts: see runs_needed */
    struct comparison_work *work;
};

void comparison_init(struct comparison *comparison, struct comparison_options options);
void comparison_free(struct comparison *comparison);

/* Adds a side, and gives its number. */
size_t comparison_side(struct comparison *comparison, const char *name);

/* The set of enum tally_field that batches must hold. */
uint32_t comparison_fields(const struct comparison *comparison);

/* `selected` is per event, or NULL for all. It and the run must last until comparison_end_run. */
void comparison_begin_run(struct comparison *comparison, size_t side, const struct tally_run *run,
                          const bool *selected);
void comparison_add_samples(struct comparison *comparison, const struct tally_samples *samples);
void comparison_end_segment(struct comparison *comparison, const struct tally_reader *reader);
void comparison_end_run(struct comparison *comparison, const struct tally_summary *summary);

/* Call it once, after the last run. */
void comparison_judge(struct comparison *comparison);

static inline bool comparison_is_significant(const struct comparison_row *row)
{
    return row->verdict == VERDICT_INCREASED || row->verdict == VERDICT_DECREASED;
}

/* Whether the median rose significantly, by more than a fraction of the baseline's and any bias. */
bool comparison_rose_above(const struct comparison_row *row, double limit);

/* ---- Words ---- */

const char *verdict_name(enum verdict verdict);  /* for CSV and JSON: "too_few_runs" */
const char *verdict_words(enum verdict verdict); /* for people: "too few runs" */

/* For people: "wall time", "peak memory", or the event's name. */
const char *comparison_metric_words(const struct comparison_row *row);

/* Each is "" if unknown. `side` is 0 or 1, as in `medians`. */
struct number_text comparison_median_text(const struct comparison_row *row, size_t side);
struct number_text comparison_change_text(const struct comparison_row *row);   /* +50.0%, from 0 */
struct number_text comparison_interval_text(const struct comparison_row *row); /* -1.2% to +3.4% */
struct number_text comparison_p_text(const struct comparison_row *row); /* adjusted: <0.001 */

#endif
