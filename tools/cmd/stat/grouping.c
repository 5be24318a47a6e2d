#include "cmd/stat/grouping.h"

#include "support/memory.h"

static void add_string(struct buffer *key, const char *text)
{
    buffer_add(key, text, strlen(text) + 1);
}

static int by_key_then_value(const void *left, const void *right)
{
    const struct tally_pair *a = left;
    const struct tally_pair *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->value, b->value);
}

static void add_identity(struct buffer *key, const struct tally_run *run)
{
    buffer_add_varint(key, run->command_count);
    for (size_t i = 0; i < run->command_count; i++)
        add_string(key, run->command[i]);
    struct tally_pair *labels = must_alloc(run->label_count, sizeof *labels);
    for (size_t i = 0; i < run->label_count; i++)
        labels[i] = run->labels[i];
    qsort(labels, run->label_count, sizeof *labels, by_key_then_value);
    for (size_t i = 0; i < run->label_count; i++) {
        add_string(key, labels[i].key);
        add_string(key, labels[i].value);
    }
    free(labels);
}

static struct group *group_for(struct grouping *grouping, const struct tally_run *run,
                               const struct run_view *view)
{
    uint32_t status = view->outcome.status;
    bool is_whole = status == TALLY_RUN_COMPLETE || status == TALLY_RUN_FAILED;
    bool is_nameless = !run->command_count && !run->label_count;
    bool is_alone = grouping->keeps_runs_apart || !is_whole || is_nameless;
    grouping->nameless_runs += is_nameless && is_whole && !grouping->keeps_runs_apart;

    struct buffer key = {0};
    buffer_add_varint(&key, is_alone ? view->number : 0);
    buffer_add_varint(&key, view->outcome.exit_code);
    add_identity(&key, run);
    uint32_t number;
    must(!key.failed);
    must(interner_add(&grouping->keys, key.bytes, key.size, &number));
    buffer_free(&key);

    if (number == grouping->groups.count) {
        struct tally_run names = {.size = sizeof names,
                                  .id = {1},
                                  .command = run->command,
                                  .command_count = run->command_count,
                                  .labels = run->labels,
                                  .label_count = run->label_count};
        must(array_push(&grouping->groups,
                        (struct group){.names = must_have(tally_run_copy(&names))}));
    }
    return &grouping->groups.items[number];
}

static void series_add(struct series *series, double value, uint64_t run)
{
    must(array_push(&series->values, value));
    must(array_push(&series->runs, run));
}

/* An event that a run lists twice makes two series. `seen` numbers the keys of this run. */
static struct event_series *series_for(struct group *group, const struct event_view *event,
                                       struct interner *seen)
{
    struct buffer key = {0};
    add_string(&key, event->name);
    add_string(&key, event->unit);
    buffer_add_byte(&key, event->ledger.evidence.excludes_kernel);
    buffer_add_byte(&key, event->ledger.evidence.excludes_user);
    uint32_t number;
    while (!key.failed && interner_find(seen, key.bytes, key.size, &number))
        buffer_add_byte(&key, 0);
    must(!key.failed);
    must(interner_add(seen, key.bytes, key.size, &number) &&
         interner_add(&group->event_keys, key.bytes, key.size, &number));
    buffer_free(&key);
    if (number == group->events.count)
        must(array_push(&group->events, (struct event_series){.name = must_copy(event->name),
                                                              .unit = must_copy(event->unit)}));
    return &group->events.items[number];
}

static void add_terms(struct event_series *series, const struct ledger *ledger, uint64_t run)
{
    if (!series->terms)
        series->terms = must_alloc(TERM_COUNT, sizeof *series->terms);
    series->sampled_total += amount_scaled(ledger->total, ledger->scale);
    for (enum ledger_term term = TERM_SAMPLED; term < TERM_COUNT; term++) {
        struct term_sum *sum = &series->terms[term];
        struct amount amount = ledger->terms[term];
        if (!amount.value && term != TERM_SAMPLED)
            continue;
        if (!sum->runs++ || amount.value > sum->worst.terms[term].value) {
            sum->worst = *ledger;
            sum->worst_run = run;
        }
        sum->sum += amount_scaled(amount, ledger->scale);
    }
}

static void add_event(struct event_series *series, const struct event_view *event, uint64_t run,
                      bool is_filtered)
{
    const struct ledger *ledger = &event->ledger;
    series->is_selected |= event->is_selected && (ledger->is_sampled || !is_filtered);
    series->was_denied_kernel |= ledger->evidence.was_denied_kernel;
    series->sampled_runs += ledger->is_sampled;
    series->samples += (double)(is_filtered ? event->matched.samples : ledger->samples.value);
    if (is_filtered) {
        if (ledger->is_sampled)
            series_add(&series->totals,
                       amount_scaled(amount_of(event->matched.sampled), ledger->scale), run);
        return;
    }
    /* enum total_is lists the kinds of known total from the strongest to the weakest. */
    if (!series->totals.values.count ||
        (ledger->total.known && ledger->total_is > series->total_is))
        series->total_is = ledger->total_is;
    if (ledger->total.known)
        series_add(&series->totals, amount_scaled(ledger->total, ledger->scale), run);
    series->running_known += ledger->running_known;
    series->running_ns += (double)ledger->evidence.running_ns;
    series->percent_running += ledger->percent_running;
    if (ledger->is_sampled && ledger->terms[TERM_UNSAMPLED].known)
        add_terms(series, ledger, run);
}

static void add_to_series(const struct grouping *grouping, struct group *group,
                          const struct run_view *view)
{
    struct interner seen = {0};
    for (size_t i = 0; i < view->event_count; i++)
        add_event(series_for(group, &view->events[i], &seen), &view->events[i], view->number,
                  *grouping->filter);
    interner_free(&seen);

    group->delay_ns += (double)view->delay_ns;
    const struct tally_outcome *outcome = &view->outcome;
    if (outcome->known & TALLY_OUTCOME_WALL)
        series_add(&group->usage[USAGE_WALL], (double)outcome->wall_ns, view->number);
    if (outcome->known & TALLY_OUTCOME_CPU) {
        series_add(&group->usage[USAGE_USER], (double)outcome->user_ns, view->number);
        series_add(&group->usage[USAGE_SYSTEM], (double)outcome->system_ns, view->number);
    }
    if (outcome->known & TALLY_OUTCOME_MAX_RSS)
        series_add(&group->usage[USAGE_MAX_RSS], (double)outcome->max_rss_bytes, view->number);
}

void grouping_add(struct grouping *grouping, const struct tally_run *run, struct run_view *view)
{
    struct group *group = group_for(grouping, run, view);
    must(array_push(&group->runs, view->number));
    if (group->runs.count == 1) {
        group->first = view;
        return;
    }
    if (group->runs.count == 2)
        add_to_series(grouping, group, group->first);
    add_to_series(grouping, group, view);
    group->mixes_machines |= strcmp(view->machine, group->first->machine) != 0;
    run_view_free(view);
}

void group_gather(const struct grouping *grouping, struct group *group)
{
    if (group->runs.count == 1)
        add_to_series(grouping, group, group->first);

    /* Means over different runs would make a ratio of nothing. */
    size_t count = group->events.count;
    struct measured *means = must_alloc(count, sizeof *means);
    for (size_t i = 0; i < count; i++) {
        const struct event_series *event = &group->events.items[i];
        means[i] = (struct measured){event->name, event->unit, series_describe(&event->totals).mean,
                                     total_is_usable(event->total_is) &&
                                         event->totals.values.count == group->runs.count,
                                     event->was_denied_kernel};
    }
    struct description wall = series_describe(&group->usage[USAGE_WALL]);
    double counted_ns = wall.mean - group->delay_ns / (double)group->runs.count;
    /* No one run has more events, and each is compared with every other. */
    for (size_t i = 0; i < count && count <= TALLY_MAX_EVENTS; i++)
        group->events.items[i].derived =
            derive(means, count, i, wall.count == group->runs.count ? counted_ns : 0);
    free(means);
}

static void series_free(struct series *series)
{
    array_free(&series->values);
    array_free(&series->runs);
}

void group_release(struct group *group)
{
    for (size_t i = 0; i < group->events.count; i++) {
        struct event_series *event = &group->events.items[i];
        free(event->name);
        free(event->unit);
        free(event->terms);
        series_free(&event->totals);
    }
    array_free(&group->events);
    interner_free(&group->event_keys);
    for (int usage = 0; usage < USAGE_COUNT; usage++)
        series_free(&group->usage[usage]);
}

void grouping_free(struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->groups.count; i++) {
        struct group *group = &grouping->groups.items[i];
        group_release(group);
        tally_run_free(group->names);
        run_view_free(group->first);
        array_free(&group->runs);
    }
    array_free(&grouping->groups);
    interner_free(&grouping->keys);
}
