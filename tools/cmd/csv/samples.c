/* The samples table: a row for each sample. */
#include "cmd/csv/sample_cells.h"
#include "support/memory.h"

#define NO_EVENT UINT32_MAX

/* Each column, and the field that must be decoded for it. */
static const struct {
    const char *name;
    uint32_t field;
} COLUMNS[] = {
    {"event", 0},
    {"time_ns", TALLY_FIELD_TIME},
    {"pid", TALLY_FIELD_THREAD},
    {"tid", TALLY_FIELD_THREAD},
    {"comm", TALLY_FIELD_THREAD},
    {"cpu", TALLY_FIELD_CPU},
    {"period", TALLY_FIELD_PERIOD},
    {"cumulative", TALLY_FIELD_PERIOD},
    {"address", TALLY_FIELD_ADDRESS},
    {"module", TALLY_FIELD_STACK},
    {"offset", TALLY_FIELD_STACK},
    {"function", TALLY_FIELD_STACK},
    {"file", TALLY_FIELD_STACK},
    {"line", TALLY_FIELD_STACK},
};

struct event_state {
    struct csv_cells first_cells; /* run, run_id and event */
    uint64_t cumulative;
    double scale;      /* 0 if it has none */
    uint32_t *members; /* per count column, its event in this one's group; NULL without counts */
};

struct timed_row {
    int64_t time_ns;
    uint32_t row;
};

struct sample_table {
    struct sheet *sheet;
    struct sample_cells cells;
    struct event_state *events;
    ARRAY(struct timed_row) order; /* of a batch that is not in time order; else empty */
    ARRAY(bool) is_selected;       /* by row, for a batch that a filter thinned; else empty */
};

/* Gives the fields that the chosen columns need. */
static uint32_t add_columns(struct sheet *sheet)
{
    struct csv *csv = sheet->csv;
    uint32_t fields = TALLY_FIELD_TIME; /* for the order */
    sheet_fixed_columns(sheet, (const char *[]){NULL});
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        fields |= csv_column(csv, COLUMNS[i].name) ? COLUMNS[i].field : 0;
    sheet_survey(sheet);
    if (sheet->fields & TALLY_FIELD_DATA_ADDRESS && csv_column(csv, "data_address"))
        fields |= TALLY_FIELD_DATA_ADDRESS;
    if (sheet->fields & TALLY_FIELD_WEIGHT && csv_column(csv, "weight"))
        fields |= TALLY_FIELD_WEIGHT;
    for (uint32_t i = 0; i < sheet->members.keys.count; i++) {
        char *name = must_format("count.%s", (const char *)interner_key(&sheet->members, i));
        fields |= csv_column(csv, name) ? TALLY_FIELD_COUNTS : 0;
        free(name);
    }
    sheet->with_stacks = sheet->with_stacks && csv_wants(csv, "stack");
    if (sheet->with_stacks && csv_column(csv, "stack"))
        fields |= TALLY_FIELD_STACK;
    return fields;
}

static uint32_t *find_members(struct sheet *sheet, const struct tally_run *run, uint32_t leader)
{
    size_t count = sheet->members.keys.count;
    uint32_t *members = must_have(arena_alloc(&sheet->run_arena, count + 1, sizeof *members));
    for (size_t column = 0; column < count; column++)
        members[column] = NO_EVENT;
    size_t last = leader + tally_run_counted_members(run, leader);
    for (uint32_t event = leader + 1; event <= last; event++) {
        const char *name = run->events[event]->name;
        uint32_t column;
        if (interner_find(&sheet->members, name, strlen(name), &column) &&
            members[column] == NO_EVENT)
            members[column] = event;
    }
    return members;
}

static void begin_run(struct sample_table *table, const struct tally_run *run)
{
    struct sheet *sheet = table->sheet;
    for (uint32_t event = 0; event < run->event_count; event++) {
        csv_begin_cells(sheet->csv);
        sheet_begin_row(sheet);
        csv_text(sheet->csv, run->events[event]->name);
        table->events[event] = (struct event_state){csv_end_cells(sheet->csv, &sheet->run_arena)};
        table->events[event].scale = run->events[event]->scale == 1 ? 0 : run->events[event]->scale;
        if (run->events[event]->fields & TALLY_FIELD_COUNTS)
            table->events[event].members = find_members(sheet, run, event);
    }
}

static void write_address(struct csv *csv, bool known, const uint64_t *column, size_t row)
{
    if (known)
        csv_address(csv, column[row]);
    else
        csv_empty(csv);
}

static void write_optional_cells(struct sample_table *table, const struct input_item *item,
                                 size_t row)
{
    struct sheet *sheet = table->sheet;
    const struct tally_samples *batch = item->batch;
    uint32_t known = batch->known[row];
    if (sheet->fields & TALLY_FIELD_DATA_ADDRESS)
        write_address(sheet->csv, known & TALLY_FIELD_DATA_ADDRESS, batch->data_address, row);
    if (sheet->fields & TALLY_FIELD_WEIGHT)
        sheet_amount(
            sheet, known & TALLY_FIELD_WEIGHT ? amount_of(batch->weight[row]) : (struct amount){0},
            1);
    const uint32_t *members =
        known & TALLY_FIELD_COUNTS ? table->events[batch->event[row]].members : NULL;
    for (size_t column = 0; column < sheet->members.keys.count; column++) {
        uint32_t member = members ? members[column] : NO_EVENT;
        if (member != NO_EVENT && batch->counts[member])
            sheet_amount(sheet, amount_of(batch->counts[member][row]),
                         item->run->events[member]->scale);
        else
            csv_empty(sheet->csv);
    }
    if (sheet->with_stacks)
        sample_cells_stack(&table->cells, item->reader, batch->stack[row]);
}

/* `period` and `cumulative`. */
static void write_period(struct sheet *sheet, const struct event_state *event,
                         const uint64_t *period)
{
    if (!period) {
        csv_empty(sheet->csv);
        csv_empty(sheet->csv);
    } else if (event->scale) {
        sheet_amount(sheet, amount_of(*period), event->scale);
        sheet_amount(sheet, amount_of(event->cumulative), event->scale);
    } else {
        csv_unsigned(sheet->csv, *period);
        csv_unsigned(sheet->csv, event->cumulative);
    }
}

static void write_row(struct sample_table *table, const struct input_item *item, size_t row)
{
    struct sheet *sheet = table->sheet;
    struct csv *csv = sheet->csv;
    const struct tally_samples *batch = item->batch;
    const struct event_state *event = &table->events[batch->event[row]];
    uint32_t known = batch->known[row];

    csv_repeat(csv, event->first_cells);
    if (known & TALLY_FIELD_TIME)
        csv_signed(csv, batch->time_ns[row]);
    else
        csv_empty(csv);
    sample_cells_thread(&table->cells, item->reader,
                        known & TALLY_FIELD_THREAD ? batch->thread[row] : 0);
    if (known & TALLY_FIELD_CPU)
        csv_unsigned(csv, batch->cpu[row]);
    else
        csv_empty(csv);
    write_period(sheet, event, known & TALLY_FIELD_PERIOD ? &batch->period[row] : NULL);
    write_address(csv, known & TALLY_FIELD_ADDRESS, batch->address, row);
    sample_cells_leaf(&table->cells, item->reader,
                      known & TALLY_FIELD_STACK ? batch->stack[row] : 0);
    write_optional_cells(table, item, row);
    sheet_end_row(sheet);
}

static int earlier_first(const void *left, const void *right)
{
    const struct timed_row *one = left, *other = right;
    if (one->time_ns != other->time_ns)
        return one->time_ns < other->time_ns ? -1 : 1;
    return one->row < other->row ? -1 : 1;
}

/* A sample that reached the recorder late is stored late, with its true time. */
static void order_by_time(struct sample_table *table, const struct tally_samples *batch)
{
    size_t ordered = 1;
    while (ordered < batch->count && batch->time_ns[ordered - 1] <= batch->time_ns[ordered])
        ordered++;
    table->order.count = 0;
    if (ordered >= batch->count)
        return;
    int64_t time_ns = INT64_MIN; /* a sample without a time follows the one before it */
    for (uint32_t row = 0; row < batch->count; row++) {
        time_ns = batch->known[row] & TALLY_FIELD_TIME ? batch->time_ns[row] : time_ns;
        must(array_push(&table->order, (struct timed_row){time_ns, row}));
    }
    qsort(table->order.items, table->order.count, sizeof *table->order.items, earlier_first);
}

/* Goes through every row, selected or not, since `cumulative` counts them all. */
static void write_batch(struct sample_table *table, const struct input_item *item)
{
    const struct tally_samples *batch = item->batch;
    sample_cells_prepare(&table->cells, item->reader);
    for (size_t event = 0; event < item->run->event_count; event++)
        table->events[event].cumulative = batch->before[event]->sampled;
    table->is_selected.count = 0;
    if (item->rows)
        must(array_resize(&table->is_selected, batch->count));
    for (size_t i = 0; item->rows && i < item->samples->count; i++)
        table->is_selected.items[item->rows[i]] = true;

    order_by_time(table, batch);
    for (size_t i = 0; i < batch->count; i++) {
        size_t row = table->order.count ? table->order.items[i].row : i;
        if (batch->known[row] & TALLY_FIELD_PERIOD)
            table->events[batch->event[row]].cumulative += batch->period[row];
        if (!item->rows || table->is_selected.items[row])
            write_row(table, item, row);
    }
}

void write_samples_table(struct sheet *sheet)
{
    uint32_t fields = add_columns(sheet);
    if (!sheet_begin(sheet))
        return;
    input_want(sheet->input, fields);
    struct sample_table table = {.sheet = sheet, .cells.sheet = sheet};
    table.events = must_alloc(TALLY_MAX_EVENTS, sizeof *table.events);
    for (const struct input_item *item; (item = sheet_next(sheet));) {
        if (item->kind == TALLY_ITEM_RUN_BEGIN)
            begin_run(&table, item->run);
        else if (item->kind == TALLY_ITEM_SAMPLES)
            write_batch(&table, item);
        else if (item->kind == TALLY_ITEM_SEGMENT_END)
            sample_cells_forget(&table.cells);
    }
    sample_cells_forget(&table.cells);
    array_free(&table.order);
    array_free(&table.is_selected);
    free(table.events);
}
