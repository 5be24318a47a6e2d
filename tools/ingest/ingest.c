#include "ingest/state.h"

#include "support/clock.h"
#include "support/memory.h"

#define FEWEST_STACKS_TO_JUDGE 100

static size_t count_members(const struct tally_run *run, size_t leader)
{
    size_t end = leader + 1;
    while (end < run->event_count && (run->events[end]->flags & TALLY_EVENT_GROUP_MEMBER))
        end++;
    return end - leader - 1;
}

static void read_events(struct ingest *ingest, const struct tally_run *run)
{
    ingest->events = must_alloc(run->event_count + 1, sizeof *ingest->events);
    ingest->counts = must_alloc(run->event_count + 1, sizeof *ingest->counts);
    for (size_t i = 0; i < run->event_count; i++) {
        const struct tally_event *event = run->events[i];
        struct event_state *state = &ingest->events[i];
        state->fields = event->fields;
        state->members = count_members(run, i);
        if (event->granted)
            state->attr = *event->granted;
        if ((event->flags & TALLY_EVENT_SAMPLED) && (state->attr.flags & ABI_ATTR_USE_CLOCKID)) {
            ingest->has_clock = true;
            ingest->clock = (clockid_t)state->attr.clockid;
        }
    }
}

static void read_machine(struct ingest *ingest, const struct tally_run *run)
{
    const char *arch = tally_pair_find(run->facts, run->fact_count, TALLY_FACT_ARCH);
    if (ingest->live) {
        ingest->arch = unwind_host_arch();
        ingest->has_wide_addresses = sizeof(void *) > sizeof(uint32_t);
    } else if (arch) {
        ingest->arch = unwind_arch_named(arch);
        ingest->has_wide_addresses = strstr(arch, "64") || strcmp(arch, "s390x") == 0;
    }
    ingest->wall_origin_ns = run->started_ns;
    if (ingest->live && ingest->has_clock) {
        int64_t elapsed_ns = clock_now_ns(ingest->clock) - (int64_t)run->clock_origin_ns;
        ingest->wall_origin_ns = clock_now_ns(CLOCK_REALTIME) - elapsed_ns;
    }
}

struct ingest *ingest_open(const struct ingest_options *options)
{
    struct ingest *ingest = must_alloc(1, sizeof *ingest);
    ingest->options = *options;
    ingest->live = binaries_options(options->binaries)->live;
    read_events(ingest, options->run);
    read_machine(ingest, options->run);
    ingest->tasks.spaces.binaries = options->binaries;
    ingest->kernel.spaces = &ingest->tasks.spaces;
    ingest->kernel.started_ns = options->run->started_ns;
    ingest->stacks.places = (struct places){options->writer, options->binaries, &ingest->kernel,
                                            &ingest->remarks, options->lines};
    return ingest;
}

void ingest_close(struct ingest *ingest)
{
    if (!ingest)
        return;
    free(ingest->events);
    free(ingest->counts);
    tasks_free(&ingest->tasks);
    kernel_free(&ingest->kernel);
    stacks_free(&ingest->stacks);
    remarks_free(&ingest->remarks);
    chain_free(&ingest->chain);
    increments_free(&ingest->increments);
    free(ingest);
}

static void take_loss(struct ingest *ingest, struct event_state *event,
                      const struct abi_record *record)
{
    bool only_samples = record->header.type == ABI_RECORD_LOST_SAMPLES;
    if (!event)
        ingest->totals.lost_records += record->lost.count;
    else if (only_samples)
        event->tally.lost_samples += record->lost.count;
    else
        event->tally.lost += record->lost.count;

    if (only_samples)
        return;
    if (!ingest->live) {
        ingest->tasks.losses++;
        ingest->remarks.mappings_in_doubt = true;
    } else if (!event) {
        ingest_distrust_mappings(ingest, record->stamp.time);
    }
}

bool ingest_record(struct ingest *ingest, uint32_t event, const struct abi_record *record)
{
    struct event_state *state =
        event < ingest->options.run->event_count ? &ingest->events[event] : NULL;
    bool written = true;
    switch (record->header.type) {
    case ABI_RECORD_SAMPLE:
        written = !state || ingest_sample(ingest, event, record);
        break;
    case ABI_RECORD_LOST:
    case ABI_RECORD_LOST_SAMPLES:
        take_loss(ingest, state, record);
        break;
    case ABI_RECORD_THROTTLE:
        if (state)
            state->tally.throttles++;
        break;
    default:
        ingest_side_band(ingest, record);
        break;
    }
    return written;
}

const struct ingest_tally *ingest_tally(const struct ingest *ingest, uint32_t event)
{
    return &ingest->events[event].tally;
}

const struct ingest_totals *ingest_totals(const struct ingest *ingest)
{
    return &ingest->totals;
}

bool ingest_frame_pointers_look_broken(const struct ingest *ingest)
{
    const struct ingest_totals *totals = &ingest->totals;
    return totals->chained_stacks >= FEWEST_STACKS_TO_JUDGE &&
           totals->broken_stacks > totals->chained_stacks / 3;
}

void ingest_fill_reading(const struct ingest *ingest, uint32_t event, struct tally_reading *reading)
{
    reading->known |= TALLY_READING_TASKS | TALLY_READING_THROTTLES;
    reading->tasks = ingest->tasks.seen;
    reading->throttles = ingest->events[event].tally.throttles;
}

const struct tally_pair *ingest_notes(struct ingest *ingest, size_t *count)
{
    ingest->remarks.kernel_problem = ingest->kernel.problem;
    remarks_compose(&ingest->remarks);
    *count = ingest->remarks.notes.count;
    return ingest->remarks.notes.items;
}

bool ingest_write_notes(struct ingest *ingest)
{
    size_t count;
    const struct tally_pair *notes = ingest_notes(ingest, &count);
    for (size_t i = 0; i < count; i++)
        if (tally_writer_note(ingest->options.writer, notes[i].key, notes[i].value) != TALLY_OK)
            return false;
    return true;
}
