/* A report for people. */
#include "cli/text.h"
#include "analysis/ledger_words.h"
#include "cli/table.h"
#include "cmd/report/report.h"
#include "support/memory.h"
#include "support/number.h"

#include <inttypes.h>

#define ROWS_ALIGNED_TOGETHER 20000 /* a table holds its cells until it is printed */

/* The columns after the figures, and the alignment of all. */
static const struct {
    const char *heading;
    const char *layout;
} SHAPES[] = {
    [PROFILE_BY_FUNCTION] = {"Module\tFunction", "rrrrrll"},
    [PROFILE_BY_MODULE] = {"Module", "rrrrrl"},
    [PROFILE_BY_COMM] = {"Comm", "rrrrl"},
    [PROFILE_BY_THREAD] = {"PID\tTID\tComm", "rrrrrrl"},
    [PROFILE_BY_CPU] = {"CPU", "rrrrr"},
    [PROFILE_BY_ADDRESS] = {"Module\tOffset\tFunction", "rrrrrlrl"},
    [PROFILE_BY_LINE] = {"Module\tLine\tFunction", "rrrrrlll"},
};

static const char *const TOTAL_WORDS[] = {
    [TOTAL_UNKNOWN] = "no counter gives one; see tally stat",
    [TOTAL_EXACT] = "exact",
    [TOTAL_ESTIMATED] = "estimated",
    [TOTAL_AT_LEAST] = "at least",
    [TOTAL_NOT_COUNTED] = "not counted",
    [TOTAL_NOT_SUPPORTED] = "not supported",
};

static void add_figure(struct table *table, const char *title, const char *figure,
                       const char *remark)
{
    table_cell(table, title);
    table_cell(table, figure);
    table_cell(table, remark);
    table_end_row(table);
}

static void add_sampled(struct table *table, const struct ledger *ledger, struct amount sampled,
                        bool is_whole)
{
    char size[AMOUNT_TEXT_SIZE];
    double covered;
    table_cell(table, "sampled");
    table_cell(table, ledger_size(ledger, sampled, size));
    if (is_whole && ledger_share(ledger, sampled, &covered))
        table_cellf(table, "the sum of their periods: %s of the true total",
                    number_percent(covered).text);
    else
        table_cell(table, "the sum of their periods");
    table_end_row(table);
}

static void add_samples(struct table *table, const struct profile_table *profile)
{
    double effective = weight_effective_samples(&profile->total);
    table_cell(table, "samples");
    table_cell(table, number_grouped(profile->total.samples).text);
    if (effective + 0.5 < 0.9 * (double)profile->total.samples)
        table_cellf(table, "worth %s of equal period", number_decimal(effective, 0).text);
    table_end_row(table);
}

static void write_title(const struct section *section, struct output *output)
{
    uint64_t runs = section->coverage.runs;
    output_style(output, STYLE_BOLD);
    output_visible(output, section->event);
    output_style(output, STYLE_PLAIN);
    if (runs > 1)
        output_printf(output, " in %s runs", number_grouped(runs).text);
    if (*section->command && !section->mixes_commands) {
        output_text(output, runs > 1 ? " of " : " in ");
        text_add_fitted(&output->pending, section->command, 200);
    }
    output_char(output, '\n');
}

static void write_header(const struct report *report, const struct section *section,
                         struct output *output)
{
    const struct ledger *ledger = &section->coverage.ledger;
    struct amount sampled = section_amount(section, section->table.total.sampled);
    struct table table = {.layout = "lrl", .indent = 2};
    char size[AMOUNT_TEXT_SIZE];
    write_title(section, output);
    if (report->filter)
        table_line(&table, "With %s:", report->filter);
    add_samples(&table, &section->table);
    add_sampled(&table, ledger, sampled, !report->filter);
    if (report->filter) {
        add_figure(&table, "true total", "unknown", "true totals exist only for whole runs");
        table_line(&table, "The whole run%s:", plural(section->coverage.runs));
        add_figure(&table, "samples", number_grouped(ledger->samples.value).text, "");
        add_sampled(&table, ledger, ledger->terms[TERM_SAMPLED], true);
    }
    add_figure(&table, "true total", ledger_size(ledger, ledger->total, size),
               TOTAL_WORDS[ledger->total_is]);
    table_print(&table, output);
}

static void write_warning(void *output, const char *key, const char *text)
{
    (void)key;
    output_style(output, STYLE_YELLOW);
    output_wrapped(output, text, 0, 2);
    output_style(output, STYLE_PLAIN);
}

static void add_id(struct table *table, int64_t id)
{
    table_cell(table, id < 0 ? "?" : number_plain((uint64_t)id).text);
}

static void add_code(struct table *table, enum profile_by by, const struct frame *frame)
{
    table_cell(table, names_short_module(frame->module));
    if (by == PROFILE_BY_ADDRESS && frame->marks & FRAME_HAS_OFFSET)
        table_cellf(table, "0x%" PRIx64, frame->offset);
    else if (by == PROFILE_BY_LINE && frame->line)
        table_cellf(table, "%s:%" PRIu32, names_short_module(frame->file), frame->line);
    else if (by == PROFILE_BY_LINE)
        table_cell(table, names_short_module(frame->file));
    else if (by == PROFILE_BY_ADDRESS)
        table_cell(table, "");
    table_cell(table, frame->kind != FRAME_CODE || *frame->function ? frame->name : "[unknown]");
}

static void add_subject(struct table *table, enum profile_by by, const struct frame *frame)
{
    switch (by) {
    case PROFILE_BY_MODULE:
        table_cell(table, *frame->module              ? frame->module
                          : frame->kind == FRAME_CODE ? "[unknown]"
                                                      : frame->name);
        break;
    case PROFILE_BY_THREAD:
        add_id(table, frame->pid);
        add_id(table, frame->tid);
        table_cell(table, frame->name);
        break;
    case PROFILE_BY_COMM:
        table_cell(table, frame->name);
        break;
    case PROFILE_BY_CPU:
        table_cell(table, frame->cpu >= 0            ? number_plain((uint64_t)frame->cpu).text
                          : frame->kind == FRAME_CPU ? "[unknown]"
                                                     : frame->name);
        break;
    default:
        add_code(table, by, frame);
    }
}

static void add_row(struct table *table, const struct report *report, const struct section *section,
                    const struct profile_row *row)
{
    const struct weight *leading = report->by_inclusive ? &row->inclusive : &row->self;
    const struct weight *other = report->by_inclusive ? &row->self : &row->inclusive;
    struct share share = share_of(leading, &section->table.total);
    char size[AMOUNT_TEXT_SIZE];
    table_cell(table, number_percent(share.value).text);
    table_cellf(table, "%s to %5s", number_percent(share.low).text,
                number_percent(share.high).text);
    table_cell(table, number_grouped(leading->samples).text);
    table_cell(table, ledger_size(&section->coverage.ledger,
                                  section_amount(section, leading->sampled), size));
    if (!(report->detail & PROFILE_NO_STACKS))
        table_cell(table, number_percent(share_of(other, &section->table.total).value).text);
    add_subject(table, report->by, &row->frame);
    table_end_row(table);
}

static void add_heading(struct table *table, const struct report *report)
{
    const char *leading = report->by_inclusive ? "Inclusive" : "Self";
    const char *other = report->by_inclusive ? "Self\t" : "Inclusive\t";
    bool has_stacks = !(report->detail & PROFILE_NO_STACKS);
    char *heading =
        must_format("%s\t95%% interval\tSamples\tSampled\t%s%s", has_stacks ? leading : "Share",
                    has_stacks ? other : "", SHAPES[report->by].heading);
    table_heading(table, heading);
    free(heading);
}

static void write_rows(const struct report *report, const struct section *section,
                       struct output *output)
{
    const struct profile_table *profile = &section->table;
    struct table table = {.layout = SHAPES[report->by].layout, .indent = 2};
    output_char(output, '\n');
    add_heading(&table, report);
    size_t shown = 0, cut = 0, callers = 0;
    struct weight rest = {0};
    for (size_t i = 0; i < profile->rows.count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        if (!row->self.samples && !report->by_inclusive && !report->with_callers) {
            callers++;
        } else if (report->limit && shown == report->limit) {
            cut++;
            weight_add(&rest, &row->self);
        } else {
            add_row(&table, report, section, row);
            if (++shown % ROWS_ALIGNED_TOGETHER == 0)
                table_print(&table, output);
        }
    }
    if (cut && report->by_inclusive)
        table_line(&table, "and %s more row%s; --limit 0 shows all", number_grouped(cut).text,
                   plural(cut));
    else if (cut)
        table_line(&table, "and %s in %s more row%s; --limit 0 shows all",
                   number_percent(share_of(&rest, &profile->total).value).text,
                   number_grouped(cut).text, plural(cut));
    else if (callers)
        table_line(&table, "and %s caller%s with no samples of %s own; see --sort inclusive",
                   number_grouped(callers).text, plural(callers), callers == 1 ? "its" : "their");
    table_print(&table, output);
}

void report_write_text(const struct report *report, struct output *output)
{
    for (size_t i = 0; i < report->sections.count; i++) {
        const struct section *section = &report->sections.items[i];
        if (i)
            output_char(output, '\n');
        write_header(report, section, output);
        report_warnings(report, section, write_warning, output);
        if (section->table.rows.count)
            write_rows(report, section, output);
    }
}
