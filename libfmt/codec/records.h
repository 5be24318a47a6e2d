/* A run's description and its outcome, to and from their bytes. */
#ifndef CODEC_RECORDS_H
#define CODEC_RECORDS_H

#include "base/arena.h"
#include "base/cursor.h"
#include "codec/failure.h"

#include <float.h>

/* These check what the caller gave, and append to `out`. */
bool description_encode(const struct tally_run *run, struct buffer *out, struct failure *failure);
bool outcome_encode(const struct tally_outcome *outcome, struct buffer *out,
                    struct failure *failure);

/* All that the result points to is put in the arena. */
bool description_decode(struct cursor bytes, struct tally_run *run, struct arena *arena,
                        struct failure *failure);
bool outcome_decode(struct cursor bytes, struct tally_outcome *outcome, struct arena *arena,
                    struct failure *failure);

/* The numbers of an attr and of an outcome, in the order stored. */
#define ATTR_FIELDS(field) \
    field(type) field(config) field(config1) field(config2) field(config3) field(sample_period) \
        field(sample_type) field(read_format) field(flags) field(wakeup) field(bp_type) \
            field(branch_sample_type) field(sample_regs_user) field(sample_stack_user) \
                field(clockid) field(sample_regs_intr) field(sample_max_stack)

#define OUTCOME_FIELDS(field) \
    field(exit_code, EXIT) field(signal, EXIT) field(wall_ns, WALL) field(user_ns, CPU) \
        field(system_ns, CPU) field(max_rss_bytes, MAX_RSS) field(minor_faults, FAULTS) \
            field(major_faults, FAULTS) field(voluntary_switches, SWITCHES) \
                field(involuntary_switches, SWITCHES)

enum { OUTCOME_KNOWN_BITS = (TALLY_OUTCOME_SWITCHES << 1) - 1 };

static inline bool scale_is_valid(double scale)
{
    return scale > 0 && scale <= DBL_MAX;
}

/* The status that goes with an exit code, unless the run is incomplete or damaged. */
static inline uint32_t outcome_status(const struct tally_outcome *outcome)
{
    if (outcome->status > TALLY_RUN_FAILED || !(outcome->known & TALLY_OUTCOME_EXIT))
        return outcome->status;
    return outcome->exit_code ? TALLY_RUN_FAILED : TALLY_RUN_COMPLETE;
}

#endif
