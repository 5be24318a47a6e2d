/* The comparison as CSV and as JSON, whose columns and keys are the same. */
#include "report.h"

#include "cli/json.h"

#include <math.h>
#include <stdio.h>

/* Later digits of a ratio or a p-value mean nothing, and vary with the machine's arithmetic. */
#define RATIO_DIGITS 6
#define VALUE_DIGITS 15

enum cell_kind { CELL_TEXT, CELL_NUMBER, CELL_TRUTH };

struct cell {
    const char *name;
    enum cell_kind kind;
    const char *text; /* "" if unknown */
    double number;    /* not finite if unknown */
};

struct cells {
    struct cell items[18];
};

static struct cell text_cell(const char *name, const char *text)
{
    return (struct cell){name, CELL_TEXT, text};
}

static struct cell number_cell(const char *name, bool known, double value, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return (struct cell){name, CELL_NUMBER, .number = known ? strtod(text, NULL) : NAN};
}

static struct cells cells_of(const struct report *report, const struct comparison_row *row)
{
    const struct comparison_side *sides = report->comparison->sides.items;
    bool tested = row->verdict != VERDICT_NOT_MEASURED;
    bool gated = report->gate.result != GATE_NONE && tested && row->verdict != VERDICT_TOO_FEW_RUNS;
    return (struct cells){{
        text_cell("baseline", sides[0].name),
        text_cell("candidate", sides[row->candidate].name),
        text_cell("metric", row->metric),
        text_cell("unit", row->unit),
        text_cell("module", row->modules),
        text_cell("function", row->function),
        number_cell("baseline_runs", true, (double)row->runs[0], VALUE_DIGITS),
        number_cell("candidate_runs", true, (double)row->runs[1], VALUE_DIGITS),
        number_cell("baseline_median", row->runs[0], row->medians[0], VALUE_DIGITS),
        number_cell("candidate_median", row->runs[1], row->medians[1], VALUE_DIGITS),
        number_cell("change", tested, row->change.value, RATIO_DIGITS),
        number_cell("change_low", row->change.has_interval, row->change.low, RATIO_DIGITS),
        number_cell("change_high", row->change.has_interval, row->change.high, RATIO_DIGITS),
        number_cell("p", tested, row->p, RATIO_DIGITS),
        number_cell("p_adjusted", tested, row->adjusted_p, RATIO_DIGITS),
        text_cell("p_is", !tested      ? ""
                          : row->exact ? "exact"
                                       : "approximate"),
        text_cell("verdict", verdict_name(row->verdict)),
        {"regression", CELL_TRUTH,
         .number = gated ? (double)gate_fails_row(&report->gate, row) : NAN},
    }};
}

static void print_csv_cell(struct csv *csv, const struct cell *cell)
{
    if (cell->kind == CELL_TEXT)
        csv_text(csv, cell->text);
    else if (isfinite(cell->number))
        csv_number(csv, number_shortest(cell->number).text);
    else
        csv_empty(csv);
}

void print_csv(const struct report *report, const struct csv_options *options)
{
    const struct comparison *comparison = report->comparison;
    struct csv *csv = csv_open(options);
    struct cells cells = cells_of(report, &comparison->rows.items[0]);
    for (size_t i = 0; i < COUNT_OF(cells.items); i++)
        csv_column(csv, cells.items[i].name);
    csv_begin(csv);
    for (size_t row = 0; row < comparison->rows.count; row++) {
        cells = cells_of(report, &comparison->rows.items[row]);
        for (size_t i = 0; i < COUNT_OF(cells.items); i++)
            print_csv_cell(csv, &cells.items[i]);
        csv_end_row(csv);
    }
    csv_close(csv);
}

static void print_json_row(struct json *json, const struct cells *cells)
{
    json_begin_object(json, NULL);
    for (size_t i = 0; i < COUNT_OF(cells->items); i++) {
        const struct cell *cell = &cells->items[i];
        if (cell->kind == CELL_TEXT)
            json_string_or_null(json, cell->name, cell->text);
        else if (cell->kind == CELL_TRUTH && isfinite(cell->number))
            json_bool(json, cell->name, cell->number != 0);
        else
            json_double(json, cell->name, cell->number);
    }
    json_end_object(json);
}

static void print_json_side(struct json *json, const struct comparison_side *side)
{
    json_begin_object(json, NULL);
    json_string(json, "name", side->name);
    json_unsigned(json, "runs", side->runs);
    json_begin_object(json, "left_out");
    json_unsigned(json, "failed", side->left_out[TALLY_RUN_FAILED]);
    json_unsigned(json, "incomplete", side->left_out[TALLY_RUN_INCOMPLETE]);
    json_unsigned(json, "damaged", side->left_out[TALLY_RUN_DAMAGED]);
    json_end_object(json);
    json_end_object(json);
}

static void print_json_gate(struct json *json, const struct gate *gate)
{
    static const char *const results[] = {[GATE_PASSED] = "passed",
                                          [GATE_REGRESSION] = "regression",
                                          [GATE_NO_VERDICT] = "no_verdict"};
    if (gate->result == GATE_NONE) {
        json_null(json, "gate");
        return;
    }
    json_begin_object(json, "gate");
    json_double(json, "fail_above", gate->limit);
    json_string(json, "result", results[gate->result]);
    json_string(json, "reason", gate->reason);
    json_end_object(json);
}

void print_json(const struct report *report, struct output *output)
{
    const struct comparison *comparison = report->comparison;
    struct json json = {.output = output, .pretty = true};
    json_begin_object(&json, NULL);
    json_string(&json, "by", comparison->options.by_function ? "function" : "total");
    json_begin_array(&json, "sides");
    for (size_t i = 0; i < comparison->sides.count; i++)
        print_json_side(&json, &comparison->sides.items[i]);
    json_end_array(&json);
    json_unsigned(&json, "tests", comparison->tests);
    json_begin_array(&json, "rows");
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct cells cells = cells_of(report, &comparison->rows.items[i]);
        print_json_row(&json, &cells);
    }
    json_end_array(&json);
    json_strings(&json, "warnings", (const char *const *)comparison->warnings.items,
                 comparison->warnings.count);
    print_json_gate(&json, &report->gate);
    json_end_object(&json);
}
