/*
 * The ledger of one event in one run, judged from its raw readings. spec/ledger.md has the rules.
 *
 *     total = sampled + lost + throttled + multiplexed + unsampled
 *
 * Whenever `unsampled` is known, that holds exactly with the unknown terms left out.
 * A ledger holds no pointers, so it may be copied and kept. ledger_words.h explains one.
 */
#ifndef ANALYSIS_LEDGER_H
#define ANALYSIS_LEDGER_H

#include "analysis/amount.h"
#include "tally.h"

enum total_is {
    TOTAL_UNKNOWN,
    TOTAL_EXACT,
    TOTAL_ESTIMATED,
    TOTAL_AT_LEAST,
    TOTAL_NOT_COUNTED,
    TOTAL_NOT_SUPPORTED
};

/* Whether a total can be divided by. A ratio to a lower bound would pass for more than it is. */
static inline bool total_is_usable(enum total_is total_is)
{
    return total_is == TOTAL_EXACT || total_is == TOTAL_ESTIMATED;
}

/* Why the total is what `total_is` says. */
enum total_basis {
    BASIS_NO_COUNTER,      /* there are samples at most */
    BASIS_COUNTER,         /* one that ran all the time */
    BASIS_RUSAGE,          /* the kernel's own accounting */
    BASIS_UNVISITED,       /* the run never came to the CPUs that it counts on */
    BASIS_SCALED,          /* the counter ran part of the time */
    BASIS_FOREIGN,         /* another tool scaled, averaged or rounded it */
    BASIS_CUT_SHORT,       /* the last reading is from before the run's end */
    BASIS_PARTIAL,         /* the counter missed part of the run */
    BASIS_THROTTLED,       /* the only counter stopped while it was throttled */
    BASIS_MAYBE_THROTTLED, /* nothing shows that the only counter was never throttled */
    BASIS_NEVER_RAN,
    BASIS_KERNEL_ONLY, /* it happens only in the kernel, which was excluded */
    BASIS_NOT_SUPPORTED,
    BASIS_FILTERED
};

enum unsampled_cause {
    CAUSE_NONE,
    CAUSE_PARTIAL_PERIODS,
    CAUSE_KERNEL_EXCLUDED,
    CAUSE_FREQUENCY_MODE,
    CAUSE_MISSED_TICKS,
    CAUSE_UNEXPLAINED
};

enum ledger_term {
    TERM_SAMPLED,
    TERM_LOST,
    TERM_THROTTLED,
    TERM_MULTIPLEXED,
    TERM_UNSAMPLED,
    TERM_COUNT
};

/* What the verdict rests on, kept for ledger_words.h. */
struct ledger_evidence {
    uint64_t period;    /* between samples, if it is fixed; else 0 */
    uint64_t frequency; /* asked for, in Hz; else 0 */
    uint64_t tasks;     /* 0 if unknown */
    uint64_t cpus;      /* 0 if unknown */
    uint64_t kernel_lost_samples;
    uint64_t dropped_samples; /* by the recorder */
    uint64_t damaged_samples; /* recorded, but no longer readable */
    uint64_t merged_samples;  /* clock ticks that the kernel added to the next sample's period */
    uint64_t twin_skew;       /* between sampler and twin, that no term accounts for */
    uint64_t running_ns;      /* of the counter that gave the total */
    int64_t as_of_ns;         /* the time of the reading */
    uint32_t origin;          /* enum tally_origin */
    bool is_clock;
    bool is_hardware;
    bool is_machine_wide; /* its counters stay on their CPUs, whichever task runs */
    bool has_twin;
    bool had_to_wait; /* the counter that gave the total was multiplexed */
    bool excludes_kernel;
    bool excludes_user;
    bool was_denied_kernel; /* the total is of user mode alone, though its name does not say so */
    bool had_no_work;       /* nothing ran on its CPUs while it was on */
    bool lost_is_estimate;
};

/* The members are the columns of `csv --table totals`. */
struct ledger {
    bool is_sampled; /* else the terms, and the counts of samples and throttles, are unknown */
    double scale;    /* the event's, and never 0 */
    struct amount total;
    enum total_is total_is;
    enum total_basis basis;
    struct amount raw_count; /* before scaling for multiplexing */
    bool running_known;
    double percent_running; /* 100 only if it ran all the time, else at most 99.99 */
    struct amount samples;  /* those that can be read */
    struct amount lost_samples;
    struct amount throttles;
    struct amount terms[TERM_COUNT];
    enum unsampled_cause unsampled_cause;
    struct ledger_evidence evidence;
};

/*
 * The ledger of run->events[event]. Of the summary it uses `outcome`, `checkpoint` (which may be
 * NULL), `recorded` and `readable`. A recorder may leave those two NULL: the samples are then the
 * reading's own `samples` and `sampled`.
 */
struct ledger ledger_of(const struct tally_run *run, size_t event,
                        const struct tally_summary *summary);

/* The ledger under a filter on samples: only `samples` and `sampled` are known. */
struct ledger ledger_of_filtered(const struct tally_run *run, size_t event,
                                 struct tally_sum matched);

/* An amount's part of the total, which may be negative or above 1. False without a usable total. */
bool ledger_share(const struct ledger *ledger, struct amount amount, double *share);

/* What happened between two checkpoints. */
struct ledger_interval {
    struct amount count; /* scaled by this interval's own running time, if multiplexed */
    enum total_is count_is;
    struct amount samples; /* recorded, whether or not they can still be read */
    struct amount sampled;
    struct amount lost_samples;
    struct amount throttles;
};

/* `earlier` is your copy of the event's previous reading; NULL or zeroed at the run's start. */
struct ledger_interval ledger_between(const struct tally_run *run, size_t event,
                                      const struct tally_reading *earlier,
                                      const struct tally_reading *later);

/* The words of CSV and JSON. CAUSE_NONE is "". */
/* The evidence of that name, which a run's description alone settles. */
bool was_denied_kernel(const struct tally_run *run, size_t event);

const char *total_is_name(enum total_is total_is);
const char *unsampled_cause_name(enum unsampled_cause cause);
const char *ledger_term_name(enum ledger_term term);

#endif
