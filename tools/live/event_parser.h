/*
 * What the parts of the event parser share. event_syntax.c cuts the text into written events,
 * event_resolve.c, event_probes.c and event_terms.c look up what each means, and event_parse.c
 * forms the groups.
 */
#ifndef LIVE_EVENT_PARSER_H
#define LIVE_EVENT_PARSER_H

#include "base/arena.h"
#include "live/event_files.h"
#include "live/pmu.h"

#define MODIFIER_LETTERS "ukhpSD"

struct event_parser {
    const char *text;
    const char *at;
    const struct event_roots *roots;
    struct pmu_list cores; /* read when first needed: use parser_cores */
    bool has_cores;
    struct arena arena; /* all the strings and terms below */
    char *error;
};

struct term {
    const char *key;
    const char *value; /* NULL without "=" */
    struct term *next;
};

/* One event as it was written. A part that is absent is "". */
struct written_event {
    const char *text;       /* all of it */
    const char *word;       /* an event, a PMU, a tracepoint's subsystem, or "mem" */
    const char *detail;     /* a tracepoint's name, or a breakpoint's address */
    const char *length;     /* of a breakpoint */
    const char *access;     /* of a breakpoint */
    const char *terms_text; /* what stands between the slashes */
    const char *modifiers;
    bool has_slashes;
    struct term *terms;
};

/* Sets the error, unless there is one already. Always returns false. */
bool parser_fail(struct event_parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

/* Fails with "WHAT; did you mean NEAREST?", or "WHAT; OTHERWISE". Frees `what` and the names. */
bool parser_fail_unknown(struct event_parser *parser, char *what, const char *typed,
                         struct name_list *names, const char *otherwise);

const struct pmu_list *parser_cores(struct event_parser *parser);

/* These read at parser->at. */
bool syntax_take(struct event_parser *parser, char wanted); /* with any spaces around it */
bool syntax_take_event(struct event_parser *parser, struct written_event *event);
bool syntax_take_modifiers(struct event_parser *parser, const char **modifiers);
bool syntax_unexpected(struct event_parser *parser, const char *wanted);

/* The terms of an event that sysfs defines. */
bool syntax_split_terms(struct event_parser *parser, const char *text, struct term **terms);

/* Appends what the event stands for: a spec, or one per PMU or tracepoint that it matches. */
bool resolve_event(struct event_parser *parser, const struct written_event *event,
                   struct event_list *specs);

bool resolve_tracepoints(struct event_parser *parser, const struct written_event *event,
                         struct event_list *specs);
bool resolve_breakpoint(struct event_parser *parser, const struct written_event *event,
                        struct event_list *specs);

/* Appends a plain count under the name that was written. It stays put until the next is added. */
struct event_spec *resolve_add(const struct written_event *event, uint32_t type, const char *pmu,
                               struct event_list *specs);

/* Fails if the event has a term that only a PMU could define. */
bool resolve_only_common_terms(struct event_parser *parser, const struct written_event *event);

/* Whether it is period=, freq= or name=, which any event takes. */
bool term_is_common(const struct term *term);
bool terms_apply_common(struct event_parser *parser, const struct written_event *event,
                        struct event_spec *spec);

/*
 * Sets the configs, unit and scale from the terms that are not common, as spec->pmu defines them.
 * `named` is one of that PMU's events to start from, or NULL.
 */
bool terms_apply_pmu(struct event_parser *parser, const struct written_event *event,
                     const char *named, struct event_spec *spec);

/* rNNN, in hexadecimal. */
bool raw_event_named(const char *name, uint64_t *config);

#endif
