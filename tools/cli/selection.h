/*
 * The options by which every reader narrows its input; cli/input.h applies them. Values of one
 * option (or of one label) are alternatives, and different options must all hold.
 */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "cli/options.h"

struct span {
    int64_t first;
    int64_t last;
};

typedef ARRAY(struct span) span_list;
typedef ARRAY(char *) name_list;

/* A zeroed selection selects everything. */
struct selection {
    span_list runs; /* a negative number counts back from the last run that passes `labels` */
    label_list labels;
    name_list events;
    /* The filters on samples. */
    name_list comms;
    name_list modules;
    span_list pids;
    span_list tids;
    span_list cpus;
    span_list times; /* in nanoseconds */
};

/* Each of these tables fills a struct selection. */
extern const struct option_spec RUN_OPTIONS[];    /* --run, --where */
extern const struct option_spec EVENT_OPTIONS[];  /* -e, --event */
extern const struct option_spec FILTER_OPTIONS[]; /* --comm, --pid, --tid, --cpu, --dso, --time */

/* All three, for a command's `groups`. */
/* clang-format off */
#define SELECTION_GROUPS(offset) \
    {"Select runs and events", RUN_OPTIONS, offset}, {NULL, EVENT_OPTIONS, offset}, \
    {"Filter samples", FILTER_OPTIONS, offset}
/* clang-format on */

void selection_free(struct selection *selection);

/* The fields (enum tally_field) that the filters on samples look at. */
uint32_t selection_fields(const struct selection *selection);

/* Whether there is a filter on samples, under which no true total is known. */
static inline bool selection_filters_samples(const struct selection *selection)
{
    return selection_fields(selection) != 0;
}

/* The filters on samples as options, as in "--comm cc1 --cpu 0-3". The caller frees it. */
char *selection_filter_text(const struct selection *selection);

bool spans_hold(const span_list *spans, int64_t value);

bool selection_takes_labels(const struct selection *selection, const struct tally_run *run);

/* Whether an event's full name is `name`, or that with modifiers or a PMU. */
bool event_goes_by(const char *full, const char *name);

/*
 * Sets taken[e] for each event of the run that `name` stands for, and says whether there is any.
 * Where no event has just that name, "cycles" also stands for "cycles:u" and "cpu_core/cycles/".
 */
bool mark_events_named(const struct tally_run *run, const char *name, bool *taken);

#endif
