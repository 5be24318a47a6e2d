/* A report: for each sampled event, a flat table over all selected runs. */
#ifndef CMD_REPORT_REPORT_H
#define CMD_REPORT_REPORT_H

#include "analysis/trust.h"
#include "cli/input.h"
#include "cli/output.h"

/* In the order of enum profile_by, then NULL. */
extern const char *const BY_NAMES[];

struct section {
    const char *event; /* these three are in the report's name pool */
    const char *unit;
    const char *command; /* of the first run */
    bool mixes_commands;
    uint64_t last_run;      /* the number of the latest that added to it */
    struct profile profile; /* of the current segment alone */
    struct profile_table table;
    struct coverage coverage; /* of whole runs, whatever the filters */
};

/* Zero it, then set the fields down to `names.demangler`. */
struct report {
    enum profile_by by;
    unsigned detail;
    bool by_inclusive;
    bool with_callers; /* text by self weight also lists the rows that have none */
    size_t limit;      /* of rows in a section; 0 for all */
    char *filter;      /* the filters on samples, as options; NULL without any */
    struct names names;
    ARRAY(struct section) sections;
};

/* Reads all of the input, and sorts the tables. */
void report_gather(struct report *report, struct input *input);

typedef void warning_fn(void *context, const char *key, const char *text);

/* Calls `take` with each reason to doubt a section. */
void report_warnings(const struct report *report, const struct section *section, warning_fn *take,
                     void *context);

/* A sum of periods; unknown if the section's samples have none. */
static inline struct amount section_amount(const struct section *section, uint64_t sampled)
{
    return amount_if(section->table.total.sampled || !section->table.without_period, sampled);
}

void report_write_text(const struct report *report, struct output *output);
void report_write_json(const struct report *report, struct output *output);

void report_free(struct report *report);

#endif
