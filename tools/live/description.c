#include "live/description.h"

#include "ingest/ingest.h"
#include "live/attrs.h"
#include "live/clock.h"
#include "live/host.h"
#include "support/kernel_file.h"
#include "support/memory.h"

struct described_event {
    struct tally_event event;
    struct tally_attr requested;
    struct tally_attr granted;
};

typedef ARRAY(const char *) word_list;

static void describe_event(const struct plan *plan, size_t index, struct described_event *to)
{
    const struct event_spec *spec = &plan->specs.items[index];
    const struct planned_event *planned = &plan->events.items[index];
    to->requested = attr_described(&planned->requested);
    to->granted = attr_described(&planned->granted);
    to->event = (struct tally_event){
        .size = sizeof to->event,
        .name = spec->name,
        .unit = spec->unit,
        .pmu = spec->pmu,
        .scale = spec->scale,
        .flags = (planned->sampled ? TALLY_EVENT_SAMPLED : 0) |
                 (planned->source == SOURCE_NONE ? TALLY_EVENT_NOT_SUPPORTED : 0) |
                 (planned->source == SOURCE_RUSAGE ? TALLY_EVENT_FROM_RUSAGE : 0) |
                 (spec->is_member ? TALLY_EVENT_GROUP_MEMBER : 0),
        .requested = &to->requested,
        .granted = planned->source == SOURCE_COUNTER ? &to->granted : NULL};
    size_t members = spec->sample_read ? event_list_group_size(&plan->specs, index) - 1 : 0;
    if (planned->sampled)
        to->event.fields = ingest_fields(&to->granted, members);
}

static void add_fact(void *facts, const char *key, const char *value)
{
    pairs_add(facts, key, "%s", value);
}

static void add_target_facts(const struct plan *plan, struct pairs *facts)
{
    const struct target *target = &plan->request->target;
    struct buffer text = {0};
    for (size_t i = 0; i < target->ids.count; i++)
        buffer_printf(&text, "%s%d", i ? "," : "", target->ids.items[i]);
    if (target->kind == TARGET_MACHINE)
        add_fact(facts, "target", "machine");
    else if (target->kind != TARGET_COMMAND)
        pairs_add(facts, "target", "%s %s", target->kind == TARGET_THREADS ? "tid" : "pid",
                  (char *)must_have(buffer_text(&text)));
    if (!target_has_all_cpus(target)) {
        text.size = 0;
        cpu_list_format(&target->cpus, &text);
        add_fact(facts, "target_cpus", must_have(buffer_text(&text)));
    }
    if (plan->request->delay_ns)
        pairs_add(facts, "delay_ns", "%llu", (unsigned long long)plan->request->delay_ns);
    buffer_free(&text);
}

/* An attached run is about its target. A command beside it only says when to stop. */
static void describe_attached(pid_t id, struct pairs *facts, struct buffer *text, word_list *words)
{
    char *program = must_format("/proc/%d/exe", id);
    host_program_facts(program, facts);
    free(program);
    const char *line = kernel_file_read(text, "/proc/%d/cmdline", id);
    for (size_t at = 0; line && at < text->size; at += strlen(line + at) + 1)
        must(array_push(words, line + at));
}

struct tally_run *describe_new_run(const struct plan *plan, const struct run_subject *subject)
{
    const struct target *target = &plan->request->target;
    struct tally_run run = {.size = sizeof run,
                            .time_resolution_ns = 1,
                            .origin = TALLY_ORIGIN_RECORDED,
                            .command = subject->command,
                            .command_count = subject->command_count,
                            .labels = subject->labels,
                            .label_count = subject->label_count,
                            .event_count = plan->events.count};
    memcpy(run.id, subject->id, sizeof run.id);

    struct pairs facts = {0};
    struct buffer command_text = {0};
    word_list command = {0};
    host_facts(&target->online, &facts);
    if (target_is_attached(target)) {
        describe_attached(target->ids.items[0], &facts, &command_text, &command);
        run.command = command.items;
        run.command_count = command.count;
    } else if (subject->program) {
        host_program_facts(subject->program, &facts);
    }
    add_target_facts(plan, &facts);
    if (plan->counts)
        pmu_list_facts(&plan->pmus, add_fact, &facts);
    run.facts = facts.items;
    run.fact_count = facts.count;

    struct described_event *described = must_alloc(run.event_count, sizeof *described);
    const struct tally_event **events = must_alloc(run.event_count, sizeof *events);
    for (size_t i = 0; i < run.event_count; i++) {
        describe_event(plan, i, &described[i]);
        events[i] = &described[i].event;
    }
    run.events = events;
    run.started_ns = clock_now_ns(CLOCK_REALTIME);
    run.clock_origin_ns = plan_sample_time(plan);

    struct tally_run *copy = tally_run_copy(&run);
    free((void *)events);
    free(described);
    array_free(&command);
    buffer_free(&command_text);
    pairs_free(&facts);
    return copy;
}
