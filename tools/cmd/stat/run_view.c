#include "cmd/stat/run_view.h"

#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

static const char *fact_of(const struct tally_run *run, const char *key)
{
    return tally_pair_find(run->facts, run->fact_count, key);
}

static char *machine_of(const struct tally_run *run)
{
    const char *host = fact_of(run, TALLY_FACT_HOST);
    const char *model = fact_of(run, TALLY_FACT_CPU_MODEL);
    if (host && model)
        return must_format("%s (%s)", host, model);
    return must_copy(host ? host : model ? model : "");
}

static const char *pmu_fact(const struct tally_run *run, const char *pmu, const char *what)
{
    char *key = must_format("pmu.%s.%s", pmu, what);
    const char *value = fact_of(run, key);
    free(key);
    return value;
}

/* Why events had to take turns. */
static void remark_on_capacity(struct run_view *view, const struct tally_run *run)
{
    const char *listed = fact_of(run, "pmus");
    char *pmus = must_copy(listed ? listed : "");
    for (char *pmu = pmus, *comma; pmu && view->remarks.count < TALLY_MAX_NOTES; pmu = comma) {
        comma = strchr(pmu, ',');
        if (comma)
            *comma++ = '\0';
        const char *general = pmu_fact(run, pmu, "general");
        const char *fixed = pmu_fact(run, pmu, "fixed");
        const char *watchdog = pmu_fact(run, pmu, "watchdog");
        if (!general)
            continue;
        char *remark = must_format(
            "The PMU %s had %s general%s%s%s counters%s.", pmu, general, fixed ? " and " : "",
            fixed ? fixed : "", fixed ? " fixed" : "",
            watchdog && strcmp(watchdog, "1") == 0 ? ", and the NMI watchdog held one" : "");
        must(array_push(&view->remarks, remark));
    }
    free(pmus);
}

static bool took_turns(const struct run_view *view)
{
    for (size_t i = 0; i < view->event_count; i++) {
        const struct ledger *ledger = &view->events[i].ledger;
        if (view->events[i].is_selected && ledger->evidence.is_hardware &&
            ((ledger->running_known && ledger->percent_running < 100) ||
             ledger->terms[TERM_MULTIPLEXED].value))
            return true;
    }
    return false;
}

static void add_remarks(struct run_view *view, const struct input_item *end)
{
    const struct tally_summary *summary = end->summary;
    if (took_turns(view))
        remark_on_capacity(view, end->run);
    uint64_t lost = summary->checkpoint ? summary->checkpoint->lost_records : 0;
    if (lost)
        must(array_push(&view->remarks,
                        must_format("%s record%s of no known event, such as mappings, got lost.",
                                    number_grouped(lost).text, plural(lost))));
    for (size_t i = 0; i < summary->note_count; i++)
        must(array_push(&view->remarks, must_copy(summary->notes[i].value)));
}

struct run_view *run_view_of(const struct input_item *end)
{
    const struct tally_run *run = end->run;
    struct run_view *view = must_alloc(1, sizeof *view);
    *view = (struct run_view){.number = end->run_number,
                              .machine = machine_of(run),
                              .started_ns = run->started_ns,
                              .outcome = *end->summary->outcome,
                              .events = must_alloc(run->event_count, sizeof *view->events),
                              .event_count = run->event_count};
    view->outcome.facts = NULL;
    view->outcome.fact_count = 0;
    const char *delay = fact_of(run, "delay_ns");
    if (delay && !number_parse_unsigned(delay, &view->delay_ns))
        view->delay_ns = UINT64_MAX;
    double counted_ns = (double)capped_difference(view->outcome.wall_ns, view->delay_ns);

    struct measured *totals = must_alloc(run->event_count, sizeof *totals);
    for (size_t i = 0; i < run->event_count; i++) {
        struct event_view *event = &view->events[i];
        *event = (struct event_view){.name = must_copy(run->events[i]->name),
                                     .unit = must_copy(run->events[i]->unit),
                                     .is_selected = end->event_selected[i],
                                     .ledger = ledger_of(run, i, end->summary)};
        if (end->matched)
            event->matched = end->matched[i];
        totals[i] = (struct measured){
            event->name, event->unit, amount_scaled(event->ledger.total, event->ledger.scale),
            total_is_usable(event->ledger.total_is), event->ledger.evidence.was_denied_kernel};
    }
    for (size_t i = 0; i < run->event_count; i++)
        view->events[i].derived = derive(totals, run->event_count, i, counted_ns);
    free(totals);
    add_remarks(view, end);
    return view;
}

void run_view_free(struct run_view *view)
{
    if (!view)
        return;
    for (size_t i = 0; i < view->event_count; i++) {
        free(view->events[i].name);
        free(view->events[i].unit);
    }
    for (size_t i = 0; i < view->remarks.count; i++)
        free(view->remarks.items[i]);
    array_free(&view->remarks);
    free(view->events);
    free(view->machine);
    free(view);
}
