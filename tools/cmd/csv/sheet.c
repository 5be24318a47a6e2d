#include "cmd/csv/sheet.h"

#include "analysis/ledger.h"
#include "analysis/profile.h"
#include "support/memory.h"

void sheet_fixed_columns(struct sheet *sheet, const char *const *names)
{
    csv_column(sheet->csv, "run");
    csv_column(sheet->csv, "run_id");
    for (; *names; names++)
        csv_column(sheet->csv, *names);
}

static void remember(struct interner *set, const char *text)
{
    uint32_t number;
    must(interner_add(set, text, strlen(text), &number));
}

static void survey_run(void *context, const struct input_item *item)
{
    struct sheet *sheet = context;
    const struct tally_run *run = item->run;
    for (size_t i = 0; sheet->with_labels && i < run->label_count; i++)
        remember(&sheet->label_keys, run->labels[i].key);

    for (size_t i = 0; i < run->event_count; i++) {
        if (!item->event_selected[i])
            continue;
        sheet->fields |= run->events[i]->fields;
        sheet->has_denied_kernel |= was_denied_kernel(run, i);
        size_t members = tally_run_counted_members(run, i);
        for (size_t member = 1; member <= members; member++)
            remember(&sheet->members, run->events[i + member]->name);
    }
}

void sheet_survey(struct sheet *sheet)
{
    if (!csv_has_enough_columns(sheet->csv))
        input_prescan(sheet->input, survey_run, sheet);
}

bool sheet_begin(struct sheet *sheet)
{
    if (input_failed(sheet->input))
        return false;
    for (uint32_t key = 0; key < sheet->label_keys.keys.count; key++) {
        char *name = must_format("label.%s", (const char *)interner_key(&sheet->label_keys, key));
        csv_column(sheet->csv, name);
        free(name);
    }
    csv_begin(sheet->csv);
    return true;
}

static void begin_run(struct sheet *sheet, const struct input_item *item)
{
    struct csv *csv = sheet->csv;
    const struct tally_run *run = item->run;
    arena_free(&sheet->run_arena);
    csv_begin_cells(csv);
    csv_unsigned(csv, item->run_number);
    csv_text(csv, item->run_id);
    sheet->run_cells = csv_end_cells(csv, &sheet->run_arena);

    size_t count = sheet->label_keys.keys.count;
    const char **values = must_have(arena_alloc(&sheet->run_arena, count + 1, sizeof *values));
    for (size_t i = 0; i < run->label_count; i++) {
        const struct tally_pair *label = &run->labels[i];
        uint32_t key;
        if (interner_find(&sheet->label_keys, label->key, strlen(label->key), &key) && !values[key])
            values[key] = label->value;
    }
    csv_begin_cells(csv);
    for (size_t key = 0; key < count; key++)
        csv_text(csv, values[key] ? values[key] : "");
    sheet->label_cells = csv_end_cells(csv, &sheet->run_arena);

    for (size_t i = 0; i < run->event_count; i++)
        sheet->has_sampled_event |= item->event_selected[i] && event_makes_samples(run->events[i]);
}

const struct input_item *sheet_next(struct sheet *sheet)
{
    const struct input_item *item = input_next(sheet->input);
    if (item && item->kind == TALLY_ITEM_RUN_BEGIN)
        begin_run(sheet, item);
    return item;
}

void sheet_amount(struct sheet *sheet, struct amount amount, double scale)
{
    char text[AMOUNT_TEXT_SIZE];
    if (amount.known && !amount.negative && (scale == 0 || scale == 1))
        csv_unsigned(sheet->csv, amount.value);
    else
        csv_number(sheet->csv, amount_format(amount, scale, text));
}

void sheet_free(struct sheet *sheet)
{
    names_free(&sheet->names);
    interner_free(&sheet->label_keys);
    interner_free(&sheet->members);
    arena_free(&sheet->run_arena);
}
