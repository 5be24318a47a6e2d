#include "live/run_notes.h"

#include "live/clock.h"

#include <inttypes.h>

#define DETACHED_ADVICE \
    "the kernel stops counting a process that runs a setuid, setgid or unreadable program, or " \
    "gains capabilities, so totals are lower bounds; record as the program's own user, or as root"

/*
 * Without a side band, the only sign is CPU time that no counter saw. The margin is wide because
 * counters never see all of a process's exit, and all of one that meets no tick is called user
 * time. How many processes there were is unknown, but each ended with a voluntary switch.
 */
static bool cpu_time_is_missing(const struct run_evidence *evidence)
{
    const struct plan *plan = evidence->setup->plan;
    const struct tally_outcome *outcome = &evidence->ending->outcome;
    if (!plan->side_band.inherit || plan->request->delay_ns ||
        !target_has_all_cpus(&plan->request->target))
        return false;
    uint64_t seen_ns = 0;
    bool counted = false;
    for (size_t i = 0; i < plan->events.count; i++) {
        const struct tally_reading *reading = &evidence->last->of_event[i];
        counted |= reading->known && !plan->specs.items[i].cpus.count;
        if (reading->reference_ns > seen_ns)
            seen_ns = reading->reference_ns;
    }
    uint64_t exits_ns = earlier_of(outcome->voluntary_switches * MILLISECOND, seen_ns);
    return counted && outcome->user_ns > seen_ns + seen_ns / 10 + exits_ns + 50 * MILLISECOND;
}

static bool note_detachment(const struct run_evidence *evidence, struct pairs *notes)
{
    const struct plan *plan = evidence->setup->plan;
    const struct detachment *detachment = &evidence->encoder->detachment;
    enum target_kind kind = plan->request->target.kind;
    if (detachment->count && kind != TARGET_MACHINE) {
        pairs_add(notes, "detached", "%s was not measured: " DETACHED_ADVICE,
                  detachment->first_comm);
        return true;
    }
    if (plan->samples || !plan->counts || kind != TARGET_COMMAND)
        return false;
    if (detachment_is_certain(evidence->setup->subject.program))
        pairs_add(notes, "detached", "%s was not measured: " DETACHED_ADVICE,
                  evidence->setup->subject.program);
    else if (cpu_time_is_missing(evidence))
        pairs_add(notes, "detached", "the counters missed some CPU time: " DETACHED_ADVICE);
    else
        return false;
    return true;
}

static void note_stacks(const struct run_evidence *evidence, struct pairs *notes)
{
    const struct call_graph *call_graph = &evidence->setup->plan->request->call_graph;
    const struct ingest *ingest = evidence->encoder->ingest;
    if (call_graph->kind == CALL_GRAPH_FP && ingest_frame_pointers_look_broken(ingest))
        pairs_add(notes, "broken_stacks",
                  "many stacks look broken, as they do in code without frame pointers; for whole "
                  "stacks use --call-graph dwarf");

    const struct ingest_totals *totals = ingest_totals(ingest);
    if (call_graph->kind == CALL_GRAPH_DWARF && totals->unwound_stacks >= 100 &&
        totals->truncated_stacks > totals->unwound_stacks / 10)
        pairs_add(notes, "truncated_stacks",
                  "%" PRIu64 "%% of the stacks could not be unwound to their end%s",
                  100 * totals->truncated_stacks / totals->unwound_stacks,
                  call_graph->stack_bytes < MAX_STACK_BYTES
                      ? "; if they are deep, --call-graph dwarf,65528 copies more of each"
                      : "");
}

bool run_notes_add(const struct run_evidence *evidence, struct pairs *notes)
{
    const struct run_ending *ending = evidence->ending;
    for (size_t i = 0; i < ending->notes.count; i++)
        pairs_add(notes, ending->notes.items[i].key, "%s", ending->notes.items[i].value);
    if (evidence->unsure_threads)
        pairs_add(notes, "threads_missed",
                  "the target starts threads or children faster than they can be attached to: up "
                  "to %zu may be missing, so totals are lower bounds",
                  evidence->unsure_threads);
    if (ending->outcome.wall_ns < evidence->setup->plan->request->delay_ns)
        pairs_add(notes, "ended_during_delay", "nothing was measured: the run was shorter than -D");
    note_stacks(evidence, notes);
    return note_detachment(evidence, notes);
}
