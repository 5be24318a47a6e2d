/* The figures that follow from two totals: CPUs utilized, instructions per cycle, miss rates. */
#ifndef ANALYSIS_DERIVED_H
#define ANALYSIS_DERIVED_H

#include <stdbool.h>
#include <stddef.h>

struct measured {
    const char *event;
    const char *unit;
    double total;
    bool is_usable;    /* exact or estimated: a ratio of lower bounds would bound nothing */
    bool is_user_only; /* though its name has no :u */
};

enum derived_kind {
    DERIVED_NONE,
    DERIVED_RATIO,
    DERIVED_PERCENT, /* `value` is out of 100 */
    DERIVED_RATE     /* per second of CPU time */
};

struct derived {
    enum derived_kind kind;
    double value;
    const char *unit; /* in perf's words, such as "insn per cycle"; a constant */
};

/*
 * The figure for events[index]. Two events are related only if they were counted alike: on one PMU
 * and with the same modifiers. `wall_ns` is 0 if it is unknown.
 */
struct derived derive(const struct measured *events, size_t count, size_t index, double wall_ns);

#endif
