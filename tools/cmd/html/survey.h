/* All that a page shows, gathered in one pass over its input. */
#ifndef CMD_HTML_SURVEY_H
#define CMD_HTML_SURVEY_H

#include "analysis/ledger_pool.h"
#include "analysis/profile_gaps.h"
#include "cli/input.h"
#include "cmd/html/timeline.h"

/* So that an archive's page stays small, only its last runs are described in full. */
#define MOST_DETAILED_RUNS 50

/* The events of one name, unit and scale, in whichever runs have them. */
struct surveyed_event {
    const char *name;
    const char *unit;
    struct ledger_pool pool;
    struct coverage sampled_runs;
    struct profile profile; /* zeroed if there is none */
    struct gap_doubts doubts;
};

/* One event of one run. */
struct surveyed_total {
    uint32_t event; /* in survey.events */
    uint32_t index; /* in its run */
    double value;
    enum total_is total_is;
};

struct run_detail {
    struct tally_run *run;
    struct tally_pair *facts; /* of the outcome, and then the notes */
    size_t fact_count, note_count;
    struct ledger *ledgers; /* beside the run's totals */
    struct timeline timeline;
};

struct surveyed_run {
    uint64_t number;
    const char *path;
    struct tally_outcome outcome; /* without its facts */
    struct tally_pair *labels;
    size_t label_count;
    ARRAY(struct surveyed_total) totals; /* of the selected events */
    struct run_detail *detail;           /* NULL for an older run */
};

/* Zero it, then set `with_profiles` and the demangler's style. Its strings are those of `names`. */
struct survey {
    bool with_profiles; /* which need batches with profile_fields(PROFILE_COMM) */
    struct names names;
    ARRAY(struct surveyed_event) events;
    ARRAY(struct surveyed_run) runs;
    const char *command; /* as a line; NULL if the runs differ in it */
    struct interner event_keys;
    struct arena arena;
};

/* Takes every item of the input in turn. */
void survey_add(struct survey *survey, const struct input_item *item);

void survey_free(struct survey *survey);

#endif
