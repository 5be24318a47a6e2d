/* What `tally events` finds out by asking the kernel, and the ways of printing it. */
#ifndef CMD_EVENTS_SURVEY_H
#define CMD_EVENTS_SURVEY_H

#include "cli/output.h"
#include "live/event_open.h"
#include "live/pmu.h"

enum availability {
    AVAILABLE,
    AVAILABLE_USER_MODE,    /* kernel mode needs privilege */
    AVAILABLE_MACHINE_WIDE, /* only with record -a */
    UNAVAILABLE_PRIVILEGE,
    UNAVAILABLE_NO_ROOM,
    UNAVAILABLE_UNSUPPORTED
};

static inline bool is_available(enum availability availability)
{
    return availability < UNAVAILABLE_PRIVILEGE;
}

enum family {
    FAMILY_HARDWARE,
    FAMILY_CACHE,
    FAMILY_SOFTWARE,
    FAMILY_PMU,
    FAMILY_TRACEPOINT,
    FAMILY_BREAKPOINT
};
extern const char *const FAMILY_NAMES[];

struct finding {
    enum family family;
    const char *alias; /* NULL if it has none */
    char *meaning;     /* NULL if it is not known */
    enum availability availability;
    char *reason; /* why it is not available, else NULL */
};

struct survey {
    struct event_access access;
    char *forbidden; /* why nothing at all can be counted, else NULL */
    struct pmu_list pmus;
    unsigned breakpoints; /* data breakpoints that a task can have at once */

    struct event_list events;
    ARRAY(struct finding) findings; /* one per event */

    /* Of a catalogue. */
    bool is_filtered;
    size_t tracepoints_left_out;
    char *tracepoint_problem; /* why they cannot be listed, else NULL */

    /* Of a list from -e. */
    struct pmu_placement *placements; /* one per event; NULL for a catalogue */
    bool fits_without_watchdog;
};

/* Fills in the access, the PMUs and the breakpoints. */
void survey_machine(struct survey *survey);

/* Adds the machine's events that match any of the words. */
void survey_catalogue(struct survey *survey, struct operands words, bool all);

/* Judges the events that are there already, as they would fare if opened together. */
void survey_list(struct survey *survey);

/* Adds a finding for each event that lacks one. */
void survey_judge(struct survey *survey);

/* PMU_MULTIPLEXED if any event of the list is; else PMU_UNKNOWN if any might be; else PMU_ALWAYS.
 */
enum pmu_sharing survey_sharing(const struct survey *survey);

/* Drops the events and findings from `count` on. */
void survey_truncate(struct survey *survey, size_t count);

void survey_free(struct survey *survey);

/* The event that a fixed counter counts, by the number of its bit in enum pmu_fixed. */
#define FIXED_KINDS 4
extern const char *const FIXED_NAMES[FIXED_KINDS];

void print_catalogue(const struct survey *survey, struct output *output);
void print_prediction(const struct survey *survey, struct output *output);
void print_json(const struct survey *survey, struct output *output);

#endif
