#include "cli/vocabulary.h"

#include <string.h>

const char *const ORIGIN_NAMES[] = {"other", "recorded", "perf_data", "perf_stat", NULL};
const char *const MODULE_KIND_NAMES[] = {"other", "file", "kernel", "vdso", "jit", NULL};
const char *const OFFSET_KIND_NAMES[] = {"runtime", "elf", "file", NULL};
const char *const RUN_STATUS_NAMES[] = {"complete", "failed", "incomplete", "damaged", NULL};
const char *const FIELD_NAMES[] = {"time",    "thread",       "cpu",    "period", "stack",
                                   "address", "data_address", "weight", "counts", NULL};
const char *const EVENT_FLAG_NAMES[] = {"sampled", "not_supported", "from_rusage", "group_member",
                                        NULL};
const char *const LOCATION_FLAG_NAMES[] = {"return", "inlined", "truncated", "damaged", NULL};
const char *const THREAD_FLAG_NAMES[] = {"damaged", NULL};
const char *const READING_FLAG_NAMES[] = {"lower_bound", "estimate", "loss_inexact", NULL};
const char *const CHECKPOINT_FLAG_NAMES[] = {"final", NULL};

const char *name_in(const char *const *names, uint32_t index, const char *otherwise)
{
    for (; *names && index; index--)
        names++;
    return *names ? *names : otherwise;
}

/* clang-format off */
#define QUANTITY(member) {#member, offsetof(struct tally_attr, member), false}
#define BITS(member) {#member, offsetof(struct tally_attr, member), true}

const struct attr_field ATTR_FIELDS[] = {
    QUANTITY(type), BITS(config), BITS(config1), BITS(config2), BITS(config3),
    QUANTITY(sample_period), BITS(sample_type), BITS(read_format), BITS(flags), QUANTITY(wakeup),
    QUANTITY(bp_type), BITS(branch_sample_type), BITS(sample_regs_user),
    QUANTITY(sample_stack_user), QUANTITY(clockid), BITS(sample_regs_intr),
    QUANTITY(sample_max_stack), {0}};
/* clang-format on */

uint64_t attr_value(const struct tally_attr *attr, const struct attr_field *field)
{
    uint64_t value;
    memcpy(&value, (const char *)attr + field->offset, sizeof value);
    return value;
}
