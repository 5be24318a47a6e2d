/* A judged comparison, and the forms that it is printed in. */
#ifndef COMPARE_REPORT_H
#define COMPARE_REPORT_H

#include "analysis/comparison.h"
#include "cli/csv.h"
#include "cli/output.h"
#include "cli/selection.h"

enum gate_result { GATE_NONE, GATE_PASSED, GATE_REGRESSION, GATE_NO_VERDICT };

struct gate {
    enum gate_result result;
    double limit;
    char *reason; /* a sentence that holds untrusted names; NULL for GATE_NONE */
};

struct report {
    const struct comparison *comparison;
    struct gate gate;
    size_t limit; /* on the functions without a significant change, per table; 0 for none */
};

/* `events` are those that -e names. The caller frees the reason. */
struct gate gate_judge(const struct comparison *comparison, double limit, const name_list *events);

static inline bool gate_fails_row(const struct gate *gate, const struct comparison_row *row)
{
    return gate->result != GATE_NONE && comparison_rose_above(row, gate->limit);
}

/* What to do about rows that had too few runs, or NULL if there are none. The caller frees it. */
char *advice_on_runs(const struct comparison *comparison);

/* For people. Warnings are part of the Markdown, which is read far from standard error. */
void print_text(const struct report *report, struct output *output);
void print_markdown(const struct report *report, struct output *output);

/* For programs: every row. */
void print_json(const struct report *report, struct output *output);
void print_csv(const struct report *report, const struct csv_options *options);

#endif
