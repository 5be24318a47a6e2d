#include "cmd/html/survey.h"

#include "cli/text.h"
#include "support/memory.h"

static struct surveyed_run *current_run(const struct survey *survey)
{
    return &survey->runs.items[survey->runs.count - 1];
}

static bool is_profiled(const struct survey *survey, const struct tally_run *run, size_t index)
{
    return survey->with_profiles && event_makes_samples(run->events[index]);
}

static void keep_pairs(struct survey *survey, struct tally_pair *to, const struct tally_pair *pairs,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (struct tally_pair){names_keep(&survey->names, pairs[i].key),
                                    names_keep(&survey->names, pairs[i].value)};
}

static void drop_detail(struct surveyed_run *run)
{
    if (!run->detail)
        return;
    tally_run_free(run->detail->run);
    timeline_free(&run->detail->timeline);
    free(run->detail->facts);
    free(run->detail->ledgers);
    free(run->detail);
    run->detail = NULL;
}

/* A run may have two events of one name, which must not be added up: `repeat` tells them apart. */
static uint32_t event_number(struct survey *survey, const struct tally_run *run, size_t index)
{
    const struct tally_event *event = run->events[index];
    size_t repeat = 0;
    for (size_t i = 0; i < index; i++)
        repeat += strcmp(run->events[i]->name, event->name) == 0;
    char *key = must_format("%zu %a %zu %s%s", repeat, event->scale ? event->scale : 1,
                            strlen(event->unit), event->unit, event->name);
    uint32_t number;
    must(interner_add(&survey->event_keys, key, strlen(key), &number));
    free(key);
    if (number == survey->events.count) {
        must(array_resize(&survey->events, (size_t)number + 1));
        survey->events.items[number].name = names_keep(&survey->names, event->name);
        survey->events.items[number].unit = names_keep(&survey->names, event->unit);
    }
    return number;
}

static void begin_run(struct survey *survey, const struct input_item *item)
{
    const struct tally_run *source = item->run;
    struct surveyed_run run = {item->run_number, names_keep(&survey->names, item->path),
                               .label_count = source->label_count};
    run.labels = must_have(arena_alloc(&survey->arena, run.label_count + 1, sizeof *run.labels));
    keep_pairs(survey, run.labels, source->labels, run.label_count);
    run.detail = must_alloc(1, sizeof *run.detail);
    run.detail->run = must_have(tally_run_copy(source));
    run.detail->timeline.event_count = source->event_count;

    for (uint32_t index = 0; index < source->event_count; index++) {
        if (!item->event_selected[index])
            continue;
        uint32_t number = event_number(survey, source, index);
        must(array_push(&run.totals, (struct surveyed_total){number, index}));
        struct surveyed_event *event = &survey->events.items[number];
        if (is_profiled(survey, source, index) && !event->profile.names)
            profile_init(&event->profile, &survey->names, PROFILE_COMM);
    }

    char *command = text_command_line(source->command, source->command_count);
    if (!survey->runs.count)
        survey->command = names_keep(&survey->names, command);
    else if (survey->command && strcmp(survey->command, command) != 0)
        survey->command = NULL;
    free(command);

    must(array_push(&survey->runs, run));
    if (survey->runs.count > MOST_DETAILED_RUNS)
        drop_detail(current_run(survey) - MOST_DETAILED_RUNS);
}

static void end_event(struct survey *survey, const struct input_item *item,
                      struct surveyed_total *total, struct ledger *ledger)
{
    struct surveyed_event *event = &survey->events.items[total->event];
    *ledger = ledger_of(item->run, total->index, item->summary);
    if (is_profiled(survey, item->run, total->index)) {
        coverage_add(&event->sampled_runs, ledger);
        if (!item->matched) {
            profile_add_damaged(&event->profile, item->summary, total->index);
            profile_add_gaps(&event->profile, item->run, item->summary, total->index,
                             &event->doubts);
        }
    }
    /* These stay the whole run's under a filter, and the page says so. */
    total->value = amount_scaled(ledger->total, ledger->scale);
    total->total_is = ledger->total_is;
    ledger_pool_add(&event->pool, ledger, item->run_number);
}

static void end_run(struct survey *survey, const struct input_item *item)
{
    const struct tally_summary *summary = item->summary;
    struct surveyed_run *run = current_run(survey);
    struct run_detail *detail = run->detail;
    run->outcome = *summary->outcome;
    run->outcome.facts = NULL;
    run->outcome.fact_count = 0;

    detail->fact_count = summary->outcome->fact_count;
    detail->note_count = summary->note_count;
    detail->facts = must_alloc(detail->fact_count + detail->note_count, sizeof *detail->facts);
    keep_pairs(survey, detail->facts, summary->outcome->facts, detail->fact_count);
    keep_pairs(survey, detail->facts + detail->fact_count, summary->notes, detail->note_count);

    detail->ledgers = must_alloc(run->totals.count, sizeof *detail->ledgers);
    for (size_t i = 0; i < run->totals.count; i++)
        end_event(survey, item, &run->totals.items[i], &detail->ledgers[i]);
}

static void add_to_profiles(struct survey *survey, const struct input_item *item)
{
    const struct surveyed_run *run = current_run(survey);
    for (size_t i = 0; i < run->totals.count; i++) {
        struct surveyed_total total = run->totals.items[i];
        struct profile *profile = &survey->events.items[total.event].profile;
        if (!is_profiled(survey, item->run, total.index))
            continue;
        if (item->kind == TALLY_ITEM_SAMPLES)
            profile_add_samples(profile, item->samples, total.index);
        else
            profile_end_segment(profile, item->reader);
    }
}

void survey_add(struct survey *survey, const struct input_item *item)
{
    if (item->kind == TALLY_ITEM_RUN_BEGIN)
        begin_run(survey, item);
    else if (item->kind == TALLY_ITEM_SAMPLES || item->kind == TALLY_ITEM_SEGMENT_END)
        add_to_profiles(survey, item);
    else if (item->kind == TALLY_ITEM_CHECKPOINT)
        timeline_add(&current_run(survey)->detail->timeline, item->checkpoint);
    else if (item->kind == TALLY_ITEM_RUN_END)
        end_run(survey, item);
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->events.count; i++)
        profile_free(&survey->events.items[i].profile);
    for (size_t i = 0; i < survey->runs.count; i++) {
        drop_detail(&survey->runs.items[i]);
        array_free(&survey->runs.items[i].totals);
    }
    array_free(&survey->events);
    array_free(&survey->runs);
    interner_free(&survey->event_keys);
    arena_free(&survey->arena);
    names_free(&survey->names);
}
