/* The intervals table: what each event counted from one checkpoint to the next. */
#include "analysis/ledger.h"
#include "cmd/csv/sheet.h"
#include "support/memory.h"

static const char *const COLUMNS[] = {"event",   "start_ns", "end_ns",   "count",
                                      "samples", "sampled",  "count_is", NULL};

/* An event, as of the checkpoint before. */
struct since {
    int64_t time_ns;
    struct tally_reading reading;
    struct tally_sum matched; /* by the filters, since then */
};

static void add_matches(struct since *events, const struct tally_samples *samples)
{
    for (size_t row = 0; row < samples->count; row++) {
        events[samples->event[row]].matched.samples++;
        events[samples->event[row]].matched.sampled += samples->period[row];
    }
}

static void write_row(struct sheet *sheet, const struct input_item *item, size_t index,
                      struct since *since)
{
    const struct tally_event *event = item->run->events[index];
    const struct tally_reading *reading = item->checkpoint->readings[index];
    struct ledger_interval interval = ledger_between(item->run, index, &since->reading, reading);
    if (sheet->is_filtered)
        interval = (struct ledger_interval){
            .samples = amount_if(interval.samples.known, since->matched.samples),
            .sampled = amount_if(interval.sampled.known, since->matched.sampled)};

    sheet_begin_row(sheet);
    csv_text(sheet->csv, event->name);
    csv_signed(sheet->csv, since->time_ns);
    csv_signed(sheet->csv, item->checkpoint->time_ns);
    sheet_amount(sheet, interval.count, event->scale);
    sheet_amount(sheet, interval.samples, 1);
    sheet_amount(sheet, interval.sampled, event->scale);
    csv_text(sheet->csv, total_is_name(interval.count_is));
    sheet_end_row(sheet);
    *since = (struct since){item->checkpoint->time_ns, *reading};
}

void write_intervals_table(struct sheet *sheet)
{
    sheet_fixed_columns(sheet, COLUMNS);
    sheet_survey(sheet);
    if (!sheet_begin(sheet))
        return;
    input_want(sheet->input, sheet->is_filtered ? TALLY_FIELD_PERIOD : 0);
    struct since *events = must_alloc(TALLY_MAX_EVENTS, sizeof *events);
    for (const struct input_item *item; (item = sheet_next(sheet));) {
        if (item->kind == TALLY_ITEM_RUN_BEGIN) {
            memset(events, 0, item->run->event_count * sizeof *events);
        } else if (item->kind == TALLY_ITEM_SAMPLES) {
            add_matches(events, item->samples);
        } else if (item->kind == TALLY_ITEM_CHECKPOINT) {
            for (size_t event = 0; event < item->run->event_count; event++)
                if (item->event_selected[event] && item->checkpoint->readings[event])
                    write_row(sheet, item, event, &events[event]);
        }
    }
    free(events);
}
