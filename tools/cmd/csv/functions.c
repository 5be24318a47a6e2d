/* The functions table: each run's flat profile of each event. */
#include "analysis/profile_gaps.h"
#include "analysis/profile_table.h"
#include "cmd/csv/sheet.h"
#include "support/memory.h"

#define SHARE_PLACES 8

static const char *const COLUMNS[] = {
    "event",     "module",     "function",          "samples",           "sampled", "share",
    "share_low", "share_high", "inclusive_samples", "inclusive_sampled", NULL};

struct event_profile {
    uint32_t event;
    struct profile profile;
    struct profile_table table;
};

typedef ARRAY(struct event_profile) event_profiles;

static void begin_run(struct sheet *sheet, const struct input_item *item, event_profiles *all)
{
    for (uint32_t event = 0; event < item->run->event_count; event++) {
        if (!item->event_selected[event] || !event_makes_samples(item->run->events[event]))
            continue;
        struct event_profile one = {.event = event, .table.by = PROFILE_BY_FUNCTION};
        profile_init(&one.profile, &sheet->names, profile_detail_for(PROFILE_BY_FUNCTION));
        must(array_push(all, one));
    }
}

static void move_to_table(struct event_profile *one)
{
    profile_table_add(&one->table, &one->profile);
    profile_clear(&one->profile);
}

static void write_table(struct sheet *sheet, const struct tally_event *event,
                        struct profile_table *table)
{
    struct csv *csv = sheet->csv;
    bool has_periods = table->total.sampled || !table->without_period;
    profile_table_sort(table, false);
    for (size_t at = 0; at < table->rows.count; at++) {
        const struct profile_row *row = &table->rows.items[at];
        struct share share = share_of(&row->self, &table->total);
        sheet_begin_row(sheet);
        csv_text(csv, event->name);
        csv_text(csv, row->frame.module);
        csv_text(csv, row->frame.kind == FRAME_CODE ? row->frame.function : row->frame.name);
        csv_unsigned(csv, row->self.samples);
        sheet_amount(sheet, amount_if(has_periods, row->self.sampled), event->scale);
        csv_decimal(csv, share.value, SHARE_PLACES);
        csv_decimal(csv, share.low, SHARE_PLACES);
        csv_decimal(csv, share.high, SHARE_PLACES);
        csv_unsigned(csv, row->inclusive.samples);
        sheet_amount(sheet, amount_if(has_periods, row->inclusive.sampled), event->scale);
        sheet_end_row(sheet);
    }
}

static void take(struct sheet *sheet, const struct input_item *item, struct event_profile *one)
{
    if (item->kind == TALLY_ITEM_SAMPLES) {
        profile_add_samples(&one->profile, item->samples, one->event);
    } else if (item->kind == TALLY_ITEM_SEGMENT_END) {
        profile_end_segment(&one->profile, item->reader);
        move_to_table(one);
    } else if (item->kind == TALLY_ITEM_RUN_END) {
        if (!sheet->is_filtered)
            profile_add_damaged(&one->profile, item->summary, one->event);
        move_to_table(one);
        write_table(sheet, item->run->events[one->event], &one->table);
    }
}

static void forget(event_profiles *all)
{
    for (size_t at = 0; at < all->count; at++) {
        profile_free(&all->items[at].profile);
        profile_table_free(&all->items[at].table);
    }
    array_free(all);
}

void write_functions_table(struct sheet *sheet)
{
    sheet_fixed_columns(sheet, COLUMNS);
    sheet_survey(sheet);
    if (!sheet_begin(sheet))
        return;
    input_want(sheet->input, profile_fields(profile_detail_for(PROFILE_BY_FUNCTION)));
    event_profiles all = {0};
    for (const struct input_item *item; (item = sheet_next(sheet));) {
        if (item->kind == TALLY_ITEM_RUN_BEGIN) {
            forget(&all);
            begin_run(sheet, item, &all);
        }
        for (size_t at = 0; at < all.count; at++)
            take(sheet, item, &all.items[at]);
    }
    forget(&all);
}
