/* The comparison as text and as Markdown, which show the same tables. */
#include "report.h"

#include "cli/table.h"
#include "cli/text.h"
#include "support/memory.h"

#define FIGURES 5
#define FIGURE_TITLES "Baseline\tCandidate\tChange\t95% interval\tp"
#define METHOD "Medians; p is from a rank test, corrected for the number of rows (Holm)."

/* The rows of one candidate, and by function of one event too. */
struct section {
    const struct comparison_row *first;
    ARRAY(const struct comparison_row *) shown;
    size_t hidden;
    size_t end; /* where the next one starts */
};

static bool next_section(const struct report *report, struct section *section)
{
    const struct comparison *comparison = report->comparison;
    array_free(&section->shown);
    if (section->end == comparison->rows.count)
        return false;
    section->first = &comparison->rows.items[section->end];
    section->hidden = 0;
    for (size_t quiet = 0; section->end < comparison->rows.count; section->end++) {
        const struct comparison_row *row = &comparison->rows.items[section->end];
        bool by_function = row->kind == METRIC_FUNCTION;
        if (row->candidate != section->first->candidate ||
            (by_function && strcmp(row->metric, section->first->metric) != 0))
            break;
        if (by_function && !comparison_is_significant(row) && report->limit &&
            ++quiet > report->limit)
            section->hidden++;
        else
            must(array_push(&section->shown, row));
    }
    return true;
}

static bool starts_candidate(const struct report *report, const struct section *section)
{
    return section->first == report->comparison->rows.items ||
           section->first[-1].candidate != section->first->candidate;
}

static void fill_figures(const struct comparison_row *row, struct number_text figures[FIGURES])
{
    figures[0] = comparison_median_text(row, 0);
    figures[1] = comparison_median_text(row, 1);
    figures[2] = comparison_change_text(row);
    figures[3] = comparison_interval_text(row);
    figures[4] = comparison_p_text(row);
}

static void print_hidden(const struct section *section, struct output *output)
{
    if (section->hidden)
        output_printf(output, "%zu more function%s moved less; --limit 0 shows all.\n",
                      section->hidden, plural(section->hidden));
}

/* ---- Text ---- */

static void print_text_sides(const struct report *report, size_t candidate, struct output *output)
{
    struct table table = {.layout = "llr"};
    for (size_t i = 0; i < 2; i++) {
        const struct comparison_side *side = &report->comparison->sides.items[i ? candidate : 0];
        table_cell(&table, i ? "Candidate" : "Baseline");
        table_cell(&table, side->name);
        table_cellf(&table, "%s run%s", number_grouped(side->runs).text, plural(side->runs));
        table_end_row(&table);
    }
    table_print(&table, output);
    output_char(output, '\n');
}

static void print_text_section(const struct section *section, struct output *output)
{
    /* Functions come last, where a long name does not push the figures out of sight. */
    bool by_function = section->first->kind == METRIC_FUNCTION;
    struct table table = {.layout = by_function ? "rrrrrllL" : "lrrrrrl"};
    if (by_function)
        table_line(&table, "%s in each function itself, from samples", section->first->metric);
    table_heading(&table, by_function ? FIGURE_TITLES "\tVerdict\tModule\tFunction"
                                      : "Metric\t" FIGURE_TITLES "\tVerdict");
    for (size_t i = 0; i < section->shown.count; i++) {
        const struct comparison_row *row = section->shown.items[i];
        if (comparison_is_significant(row))
            table_style(&table, row->verdict == VERDICT_INCREASED ? STYLE_RED : STYLE_GREEN);
        if (!by_function)
            table_cell(&table, comparison_metric_words(row));
        struct number_text figures[FIGURES];
        fill_figures(row, figures);
        for (size_t column = 0; column < FIGURES; column++)
            table_cell(&table, figures[column].text);
        table_cell(&table, verdict_words(row->verdict));
        if (by_function) {
            table_cell(&table, row->modules);
            table_cell(&table, row->function);
        }
        table_end_row(&table);
    }
    table_print(&table, output);
    print_hidden(section, output);
    output_char(output, '\n');
}

void print_text(const struct report *report, struct output *output)
{
    for (struct section section = {0}; next_section(report, &section);) {
        if (starts_candidate(report, &section))
            print_text_sides(report, section.first->candidate, output);
        print_text_section(&section, output);
    }
    output_text(output, METHOD "\n");
}

/* ---- Markdown ---- */

/* In a code span nothing is markup, a link or a mention. Only a table still sees its bars. */
static void print_code(const char *name, bool in_table, struct output *output)
{
    if (!*name)
        return;
    char *text = text_visible(name);
    size_t longest_run = 0;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest_run = strspn(at, "`") > longest_run ? strspn(at, "`") : longest_run;
    for (size_t i = 0; i <= longest_run; i++)
        output_char(output, '`');
    output_spaces(output, longest_run > 0);
    for (const char *at = text; *at; at++) {
        if (*at == '|' && in_table)
            output_text(output, at > text && at[-1] == '\\' ? "x7c" : "\\|");
        else
            output_char(output, *at);
    }
    output_spaces(output, longest_run > 0);
    for (size_t i = 0; i <= longest_run; i++)
        output_char(output, '`');
    free(text);
}

/* For a sentence or a figure that may hold a name. */
static void print_escaped(const char *sentence, struct output *output)
{
    char *text = text_visible(sentence);
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|&~#@!$", *at))
            output_char(output, '\\');
        output_char(output, *at);
    }
    free(text);
}

static void print_markdown_sides(const struct report *report, size_t candidate,
                                 struct output *output)
{
    for (size_t i = 0; i < 2; i++) {
        const struct comparison_side *side = &report->comparison->sides.items[i ? candidate : 0];
        output_text(output, i ? ", candidate " : "Baseline ");
        print_code(side->name, false, output);
        output_printf(output, " (%s run%s)", number_grouped(side->runs).text, plural(side->runs));
    }
    output_text(output, "\n\n");
}

static void print_markdown_row(const struct comparison_row *row, struct output *output)
{
    output_text(output, "| ");
    if (row->kind < METRIC_TOTAL)
        output_text(output, comparison_metric_words(row));
    else
        print_code(row->kind == METRIC_FUNCTION ? row->function : row->metric, true, output);
    struct number_text figures[FIGURES];
    fill_figures(row, figures);
    for (size_t column = 0; column < FIGURES; column++) {
        output_text(output, " | ");
        print_escaped(figures[column].text, output);
    }
    const char *emphasis = comparison_is_significant(row) ? "**" : "";
    output_printf(output, " | %s%s%s |\n", emphasis, verdict_words(row->verdict), emphasis);
}

static void print_markdown_section(const struct section *section, struct output *output)
{
    output_text(output, "| ");
    if (section->first->kind == METRIC_FUNCTION) {
        print_code(section->first->metric, true, output);
        output_text(output, " by function");
    } else {
        output_text(output, "Metric");
    }
    output_text(output, " | Baseline | Candidate | Change | 95% interval | p | Verdict |\n"
                        "|---|--:|--:|--:|--:|--:|---|\n");
    for (size_t i = 0; i < section->shown.count; i++)
        print_markdown_row(section->shown.items[i], output);
    output_char(output, '\n');
    print_hidden(section, output);
    if (section->hidden)
        output_char(output, '\n');
}

static void print_markdown_remark(const char *heading, const char *text, struct output *output)
{
    output_printf(output, "**%s** ", heading);
    print_escaped(text, output);
    output_text(output, "\n\n");
}

void print_markdown(const struct report *report, struct output *output)
{
    const struct comparison *comparison = report->comparison;
    if (report->gate.result != GATE_NONE)
        print_markdown_remark("Gate:", report->gate.reason, output);
    for (struct section section = {0}; next_section(report, &section);) {
        if (starts_candidate(report, &section))
            print_markdown_sides(report, section.first->candidate, output);
        print_markdown_section(&section, output);
    }
    for (size_t i = 0; i < comparison->warnings.count; i++)
        print_markdown_remark("Warning:", comparison->warnings.items[i], output);
    output_text(output, METHOD "\n");
}
