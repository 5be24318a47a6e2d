/* The modules of a run across its segments, and the samples that fell in each. */
#ifndef CMD_INFO_CENSUS_H
#define CMD_INFO_CENSUS_H

#include "base/interner.h"
#include "cli/input.h"

struct module_count {
    struct tally_module module;
    uint64_t samples;
    uint64_t named_samples; /* those with a function's name */
};

typedef ARRAY(struct module_count) module_list;

/* A zeroed one is ready. */
struct module_census {
    module_list modules; /* at RUN_END, by falling samples */
    module_list in_segment;
    struct interner keys;
};

/* Give it every item. It starts again with each run. */
void census_take(struct module_census *census, const struct input_item *item);

void census_free(struct module_census *census);

#endif
