/* Gathers each run's measurements. */
#include "analysis/comparison_work.h"

#include "analysis/ledger.h"
#include "analysis/profile_table.h"
#include "support/memory.h"

struct event_profile {
    uint32_t event;
    struct profile profile;
    struct profile_table table;
};

void comparison_init(struct comparison *comparison, struct comparison_options options)
{
    *comparison = (struct comparison){.options = options};
    comparison->work = must_alloc(1, sizeof *comparison->work);
}

static void free_profiles(struct comparison_work *work)
{
    for (size_t i = 0; i < work->profiles.count; i++) {
        profile_free(&work->profiles.items[i].profile);
        profile_table_free(&work->profiles.items[i].table);
    }
    array_free(&work->profiles);
}

static void free_metric(struct metric *metric)
{
    for (size_t i = 0; i < metric->functions.count; i++)
        array_free(&metric->functions.items[i].costs);
    array_free(&metric->functions);
    interner_free(&metric->function_keys);
    array_free(&metric->sides);
    array_free(&metric->values);
}

void comparison_free(struct comparison *comparison)
{
    struct comparison_work *work = comparison->work;
    free_profiles(work);
    for (size_t i = 0; i < work->metrics.count; i++)
        free_metric(&work->metrics.items[i]);
    array_free(&work->metrics);
    interner_free(&work->metric_keys);
    interner_free(&work->run_ids);
    array_free(&work->run_sides);
    array_free(&work->traits);
    names_free(&work->names);
    free(work);
    for (size_t i = 0; i < comparison->warnings.count; i++)
        free(comparison->warnings.items[i]);
    array_free(&comparison->warnings);
    array_free(&comparison->rows);
    array_free(&comparison->sides);
}

size_t comparison_side(struct comparison *comparison, const char *name)
{
    struct comparison_side side = {.name = names_keep(&comparison->work->names, name)};
    must(array_push(&comparison->sides, side));
    must(array_resize(&comparison->work->traits, comparison->sides.count));
    return comparison->sides.count - 1;
}

/* Only one side may have been recorded with inline frames, so they count as their holder. */
static unsigned detail(void)
{
    return profile_detail_for(PROFILE_BY_FUNCTION) | PROFILE_NO_INLINED;
}

uint32_t comparison_fields(const struct comparison *comparison)
{
    return comparison->options.by_function ? profile_fields(detail()) : 0;
}

static bool is_selected(const struct comparison_work *work, size_t event)
{
    return !work->selected || work->selected[event];
}

void comparison_begin_run(struct comparison *comparison, size_t side, const struct tally_run *run,
                          const bool *selected)
{
    struct comparison_work *work = comparison->work;
    work->side = side;
    work->run = run;
    work->selected = selected;
    free_profiles(work);
    if (!comparison->options.by_function)
        return;
    must(array_reserve(&work->profiles, run->event_count));
    for (uint32_t event = 0; event < run->event_count; event++) {
        if (!is_selected(work, event) || !(run->events[event]->flags & TALLY_EVENT_SAMPLED))
            continue;
        struct event_profile *added = &work->profiles.items[work->profiles.count++];
        *added = (struct event_profile){.event = event, .table.by = PROFILE_BY_FUNCTION};
        profile_init(&added->profile, &work->names, detail());
    }
}

void comparison_add_samples(struct comparison *comparison, const struct tally_samples *samples)
{
    for (size_t i = 0; i < comparison->work->profiles.count; i++) {
        struct event_profile *each = &comparison->work->profiles.items[i];
        profile_add_samples(&each->profile, samples, each->event);
    }
}

void comparison_end_segment(struct comparison *comparison, const struct tally_reader *reader)
{
    for (size_t i = 0; i < comparison->work->profiles.count; i++) {
        struct event_profile *each = &comparison->work->profiles.items[i];
        profile_end_segment(&each->profile, reader);
        profile_table_add(&each->table, &each->profile);
        profile_clear(&each->profile);
    }
}

/* Good until the next call. */
static struct metric *find_metric(struct comparison *comparison, enum metric_kind kind,
                                  const char *name, const char *unit)
{
    struct comparison_work *work = comparison->work;
    struct metric metric = {kind, names_keep(&work->names, name), names_keep(&work->names, unit)};
    uintptr_t key[] = {kind, (uintptr_t)metric.name, (uintptr_t)metric.unit};
    uint32_t number;
    must(interner_add(&work->metric_keys, key, sizeof key, &number));
    if (number == work->metrics.count)
        must(array_push(&work->metrics, metric));
    must(array_resize(&work->metrics.items[number].sides, comparison->sides.count));
    return &work->metrics.items[number];
}

static bool has_this_run(const struct comparison_work *work, const measurement_list *list)
{
    return list->count && list->items[list->count - 1].run == work->run_sides.count;
}

static void measure(const struct comparison_work *work, measurement_list *list, double value)
{
    if (!has_this_run(work, list))
        must(array_push(list, (struct measurement){.run = (uint32_t)work->run_sides.count}));
    list->items[list->count - 1].value += value;
}

static void add_outcome(struct comparison *comparison, const struct tally_outcome *outcome)
{
    const struct {
        enum metric_kind kind;
        const char *name;
        const char *unit;
        uint32_t field;
        double value;
    } parts[] = {
        {METRIC_WALL_TIME, "wall_time", "ns", TALLY_OUTCOME_WALL, (double)outcome->wall_ns},
        {METRIC_CPU_TIME, "cpu_time", "ns", TALLY_OUTCOME_CPU,
         (double)outcome->user_ns + (double)outcome->system_ns},
        {METRIC_PEAK_MEMORY, "max_rss", "bytes", TALLY_OUTCOME_MAX_RSS,
         (double)outcome->max_rss_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct metric *metric =
            find_metric(comparison, parts[i].kind, parts[i].name, parts[i].unit);
        if (outcome->known & parts[i].field)
            measure(comparison->work, &metric->values, parts[i].value);
    }
}

static bool has_true_total(const struct ledger *ledger)
{
    return ledger->total_is == TOTAL_EXACT || ledger->total_is == TOTAL_ESTIMATED;
}

/* A scale that no kernel gives could make values that cannot be ranked. */
static bool has_sane_scale(const struct ledger *ledger)
{
    return ledger->scale > 1e-100 && ledger->scale < 1e100;
}

static void add_total(struct comparison *comparison, size_t index,
                      const struct tally_summary *summary)
{
    struct comparison_work *work = comparison->work;
    const struct tally_event *event = work->run->events[index];
    struct metric *metric = find_metric(comparison, METRIC_TOTAL, event->name, event->unit);
    /* An event that was asked for twice is still one measurement. */
    if (has_this_run(work, &metric->values))
        return;
    struct ledger ledger = ledger_of(work->run, index, summary);
    struct metric_side *side = &metric->sides.items[work->side];
    side->runs++;
    if (!has_true_total(&ledger) || !has_sane_scale(&ledger)) {
        side->unusable++;
        return;
    }
    comparison_note_setup(comparison, side, event);
    side->estimates += ledger.total_is == TOTAL_ESTIMATED;
    measure(work, &metric->values, amount_scaled(ledger.total, ledger.scale));
}

static bool is_the_program(const struct tally_run *run, const char *module)
{
    const char *program = tally_pair_find(run->facts, run->fact_count, TALLY_FACT_PROGRAM);
    if (!program && run->command_count)
        program = run->command[0];
    return program && *module && strcmp(names_short_module(program), module) == 0;
}

static void note_module(struct function_costs *function, const char *module)
{
    if (!*module || function->module_count > MAX_SHOWN_MODULES)
        return;
    for (size_t i = 0; i < function->module_count; i++)
        if (function->modules[i] == module)
            return;
    if (function->module_count < MAX_SHOWN_MODULES)
        function->modules[function->module_count] = module;
    function->module_count++;
}

/*
 * Two builds often have different paths, or even file names. So a function goes by its name alone,
 * and the programs' unnamed code is one row whatever they are called.
 */
static void add_function(struct comparison_work *work, struct metric *metric,
                         const struct frame *frame, double cost)
{
    const char *module = names_keep(&work->names, names_short_module(frame->module));
    const char *name = names_keep(&work->names, frame->name);
    const char *key = !*frame->function && is_the_program(work->run, module) ? NULL : name;
    uint32_t number;
    must(interner_add(&metric->function_keys, (const void *)&key, sizeof key, &number));
    if (number == metric->functions.count)
        must(array_push(&metric->functions, (struct function_costs){.name = name}));
    struct function_costs *function = &metric->functions.items[number];
    note_module(function, module);
    measure(work, &function->costs, cost);
    function->sum += cost;
}

static void add_profile(struct comparison *comparison, const struct event_profile *profile,
                        const struct tally_summary *summary)
{
    struct comparison_work *work = comparison->work;
    const struct profile_table *table = &profile->table;
    const struct tally_event *event = work->run->events[profile->event];
    struct metric *metric = find_metric(comparison, METRIC_FUNCTION, event->name, event->unit);
    if (has_this_run(work, &metric->values))
        return;
    struct ledger ledger = ledger_of(work->run, profile->event, summary);
    struct metric_side *side = &metric->sides.items[work->side];
    side->runs++;
    /* An event that never ran has no samples, which is not a cost of 0. */
    if (table->without_period || !has_sane_scale(&ledger) || ledger.total_is == TOTAL_NOT_COUNTED ||
        ledger.total_is == TOTAL_NOT_SUPPORTED) {
        side->unusable++;
        return;
    }
    comparison_note_setup(comparison, side, event);
    side->samples += table->total.samples;
    side->unnamed += table->unnamed;
    if (has_true_total(&ledger)) {
        side->total += (double)ledger.total.value;
        side->sampled += (double)ledger.terms[TERM_SAMPLED].value;
    }
    side->costs += (double)ledger.terms[TERM_SAMPLED].value;
    side->missed += (double)ledger.terms[TERM_LOST].value +
                    (double)ledger.terms[TERM_THROTTLED].value +
                    (double)ledger.terms[TERM_MULTIPLEXED].value;
    measure(work, &metric->values, (double)table->total.sampled * ledger.scale);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct profile_row *row = &table->rows.items[i];
        if (row->self.sampled)
            add_function(work, metric, &row->frame, (double)row->self.sampled * ledger.scale);
    }
}

static void add_run(struct comparison *comparison, const struct tally_summary *summary)
{
    struct comparison_work *work = comparison->work;
    if (comparison->options.by_function) {
        for (size_t i = 0; i < work->profiles.count; i++)
            add_profile(comparison, &work->profiles.items[i], summary);
    } else {
        if (!comparison->options.events_only)
            add_outcome(comparison, summary->outcome);
        for (size_t event = 0; event < work->run->event_count; event++)
            if (is_selected(work, event))
                add_total(comparison, event, summary);
    }
    comparison_note_traits(comparison);
    must(array_push(&work->run_sides, work->side));
}

void comparison_end_run(struct comparison *comparison, const struct tally_summary *summary)
{
    struct comparison_side *side = &comparison->sides.items[comparison->work->side];
    uint32_t status = summary->outcome->status;
    if (status == TALLY_RUN_COMPLETE) {
        side->runs++;
        add_run(comparison, summary);
    } else {
        side->left_out[status < COUNT_OF(side->left_out) ? status : TALLY_RUN_DAMAGED]++;
    }
    free_profiles(comparison->work);
}
