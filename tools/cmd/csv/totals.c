/* The totals table: the ledger of each run and event. */
#include "analysis/ledger.h"
#include "cmd/csv/sheet.h"

static const char *const COLUMNS[] = {
    "event",       "unit",      "total",           "total_is", "raw_count", "percent_running",
    "samples",     "sampled",   "lost_samples",    "lost",     "throttles", "throttled",
    "multiplexed", "unsampled", "unsampled_cause", NULL};

static void write_row(struct sheet *sheet, const struct tally_event *event,
                      const struct ledger *ledger)
{
    struct csv *csv = sheet->csv;
    sheet_begin_row(sheet);
    csv_text(csv, event->name);
    csv_text(csv, event->unit);
    sheet_amount(sheet, ledger->total, ledger->scale);
    csv_text(csv, total_is_name(ledger->total_is));
    sheet_amount(sheet, ledger->raw_count, ledger->scale);
    if (ledger->running_known)
        csv_decimal(csv, ledger->percent_running, 2);
    else
        csv_empty(csv);
    sheet_amount(sheet, ledger->samples, 1);
    sheet_amount(sheet, ledger->terms[TERM_SAMPLED], ledger->scale);
    sheet_amount(sheet, ledger->lost_samples, 1);
    sheet_amount(sheet, ledger->terms[TERM_LOST], ledger->scale);
    sheet_amount(sheet, ledger->throttles, 1);
    sheet_amount(sheet, ledger->terms[TERM_THROTTLED], ledger->scale);
    sheet_amount(sheet, ledger->terms[TERM_MULTIPLEXED], ledger->scale);
    sheet_amount(sheet, ledger->terms[TERM_UNSAMPLED], ledger->scale);
    csv_text(csv, unsampled_cause_name(ledger->unsampled_cause));
    if (sheet->has_denied_kernel)
        csv_unsigned(csv, ledger->evidence.was_denied_kernel);
    sheet_end_row(sheet);
}

void write_totals_table(struct sheet *sheet)
{
    sheet_fixed_columns(sheet, COLUMNS);
    sheet_survey(sheet);
    if (sheet->has_denied_kernel)
        csv_column(sheet->csv, "kernel_denied");
    if (!sheet_begin(sheet))
        return;
    for (const struct input_item *item; (item = sheet_next(sheet));) {
        if (item->kind != TALLY_ITEM_RUN_END)
            continue;
        for (size_t event = 0; event < item->run->event_count; event++) {
            if (!item->event_selected[event])
                continue;
            struct ledger ledger = item->matched
                                       ? ledger_of_filtered(item->run, event, item->matched[event])
                                       : ledger_of(item->run, event, item->summary);
            write_row(sheet, item->run->events[event], &ledger);
        }
    }
}
