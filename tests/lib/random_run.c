#include "lib/random_run.h"

#include "base/arena.h"
#include "base/array.h"
#include "codec/schema.h"
#include "lib/seeded.h"
#include "lib/transcript.h"
#include "support/memory.h"

enum { EVENTS = 6, MODULES = 5, MOST_LOCATIONS = 3000, THREADS = 6, MOST_NOTES = 8 };

struct maker {
    uint64_t seed;
    struct arena arena;
    struct tally_writer *writer;
    enum tally_status status;
    struct buffer *expected;
    bool tame; /* steady values, as real recordings have, take other encodings than wild ones */

    struct tally_run run;
    struct tally_module modules[MODULES];
    struct tally_location *locations;
    size_t location_count;
    struct tally_thread threads[THREADS];
    struct tally_sum sums[EVENTS];
    struct tally_pair notes[MOST_NOTES];
    size_t note_count;
    uint64_t now;
};

bool inside_writer;

#define CALL(maker, call) \
    (inside_writer = true, (maker)->status = (maker)->status ? (maker)->status : (call), \
     inside_writer = false)

static uint64_t below(struct maker *maker, uint64_t bound)
{
    return seeded_below(&maker->seed, bound);
}

static void *allocate(struct maker *maker, size_t count, size_t size)
{
    return must_have(arena_alloc(&maker->arena, count, size));
}

static uint64_t any_number(struct maker *maker)
{
    static const uint64_t edges[] = {0,          1,         15,         16,
                                     UINT32_MAX, INT64_MAX, UINT64_MAX, UINT64_C(1) << 63};
    if (below(maker, 4) == 0)
        return edges[below(maker, COUNT_OF(edges))];
    unsigned shift = (unsigned)below(maker, 64);
    return seeded_next(&maker->seed) >> shift;
}

static uint64_t usually(struct maker *maker, uint64_t steady)
{
    return maker->tame && below(maker, 500) ? steady : any_number(maker);
}

static const char *any_string(struct maker *maker)
{
    size_t size = below(maker, below(maker, 40) ? 8 : 200);
    char *string = allocate(maker, size + 1, 1);
    for (size_t at = 0; at < size; at++)
        string[at] = (char)(1 + below(maker, 255));
    return string;
}

static const struct tally_pair *any_pairs(struct maker *maker, size_t *count)
{
    *count = below(maker, 3);
    struct tally_pair *pairs = allocate(maker, *count, sizeof *pairs);
    for (size_t at = 0; at < *count; at++) {
        pairs[at].key = any_string(maker);
        pairs[at].value = any_string(maker);
    }
    return pairs;
}

static const struct tally_attr *any_attr(struct maker *maker)
{
    if (below(maker, 2))
        return NULL;
    struct tally_attr *attr = allocate(maker, 1, sizeof *attr);
    attr->size = sizeof *attr;
    for (uint64_t *field = &attr->type; field <= &attr->sample_max_stack; field++)
        *field = any_number(maker);
    return attr;
}

static const struct tally_event *any_event(struct maker *maker, bool first)
{
    struct tally_event *event = allocate(maker, 1, sizeof *event);
    event->size = sizeof *event;
    event->name = any_string(maker);
    event->unit = any_string(maker);
    event->pmu = any_string(maker);
    event->scale = below(maker, 2) ? 0 : seeded_fraction(&maker->seed) * 1e-9;
    event->flags = first ? TALLY_EVENT_SAMPLED : (uint32_t)below(maker, 16);
    event->fields = below(maker, 3) ? TALLY_FIELD_ALL : (uint32_t)below(maker, TALLY_FIELD_ALL + 1);
    event->requested = any_attr(maker);
    event->granted = any_attr(maker);
    event->facts = any_pairs(maker, &event->fact_count);
    return event;
}

static void describe_run(struct maker *maker)
{
    struct tally_run *run = &maker->run;
    run->size = sizeof *run;
    for (size_t at = 0; at < sizeof run->id; at++)
        run->id[at] = (uint8_t)below(maker, 256);
    run->started_ns = (int64_t)any_number(maker);
    run->clock_origin_ns = any_number(maker);
    run->origin = (uint32_t)below(maker, 4);
    run->command_count = below(maker, 4);
    const char **command = allocate(maker, run->command_count, sizeof *command);
    for (size_t at = 0; at < run->command_count; at++)
        command[at] = any_string(maker);
    run->command = command;
    run->labels = any_pairs(maker, &run->label_count);
    run->facts = any_pairs(maker, &run->fact_count);
    run->event_count = 1 + below(maker, EVENTS);
    const struct tally_event **events = allocate(maker, run->event_count, sizeof *events);
    for (size_t at = 0; at < run->event_count; at++)
        events[at] = any_event(maker, at == 0);
    run->events = events;
}

static void invent_entries(struct maker *maker, unsigned samples)
{
    for (struct tally_module *module = maker->modules; module < maker->modules + MODULES;
         module++) {
        *module = (struct tally_module){sizeof *module, any_string(maker)};
        module->build_id = any_string(maker);
        module->kind = (uint32_t)any_number(maker);
        module->offset_kind = (uint32_t)below(maker, 3);
    }
    for (struct tally_thread *thread = maker->threads; thread < maker->threads + THREADS;
         thread++) {
        *thread = (struct tally_thread){sizeof *thread, any_string(maker)};
        thread->pid = (int32_t)any_number(maker);
        thread->tid = (int32_t)any_number(maker);
    }
    maker->location_count = 2 + (samples < MOST_LOCATIONS ? samples : MOST_LOCATIONS) / 2;
    maker->locations = allocate(maker, maker->location_count, sizeof *maker->locations);
    for (size_t at = 0; at < maker->location_count; at++) {
        struct tally_location *location = &maker->locations[at];
        if (at && below(maker, 4)) {
            *location = maker->locations[below(maker, at)];
        } else {
            *location = (struct tally_location){sizeof *location, any_number(maker)};
            location->function = any_string(maker);
            location->file = any_string(maker);
            location->module = (uint32_t)below(maker, MODULES + 1);
        }
        location->offset += usually(maker, below(maker, 300));
        location->line = (uint32_t)usually(maker, below(maker, 50));
        location->flags = (uint32_t)below(maker, TALLY_LOCATION_DAMAGED);
    }
}

/* Gives the stack's ID, its text with the leaf first, and an address that suits its leaf. */
static uint32_t any_stack(struct maker *maker, struct buffer *text, uint64_t *address)
{
    const struct tally_location *frames[8];
    size_t depth = below(maker, maker->tame ? 3 : COUNT_OF(frames));
    uint32_t stack = 0;
    for (size_t at = 0; at < depth; at++) {
        frames[at] = &maker->locations[below(maker, 1 + below(maker, maker->location_count))];
        struct tally_location location = *frames[at];
        uint32_t id = 0;
        if (location.module)
            CALL(maker, tally_writer_module(maker->writer, &maker->modules[location.module - 1],
                                            &location.module));
        CALL(maker, tally_writer_location(maker->writer, &location, &id));
        CALL(maker, tally_writer_stack(maker->writer, stack, id, &stack));
        *address = location.offset + frames[at]->module * UINT64_C(0x7f0000001000);
    }
    while (depth--) {
        uint32_t module = frames[depth]->module;
        transcribe_frame(text, frames[depth], module ? &maker->modules[module - 1] : NULL);
    }
    return stack;
}

static void add_sample(struct maker *maker)
{
    const struct tally_run *run = &maker->run;
    uint64_t counts[EVENTS];
    struct tally_sample sample = {sizeof sample, (uint32_t)below(maker, run->event_count),
                                  .counts = counts};
    if (!(run->events[sample.event]->flags & TALLY_EVENT_SAMPLED))
        sample.event = 0;
    sample.missing = (uint32_t)usually(maker, 0) & (below(maker, 4) ? 0 : TALLY_FIELD_ALL);
    maker->now += 25000;
    sample.time_ns = (int64_t)usually(maker, maker->now + below(maker, 900));
    sample.cpu = (uint32_t)usually(maker, 1);
    sample.period = usually(maker, 250000);
    sample.data_address = usually(maker, maker->now * 4096);
    sample.weight = usually(maker, below(maker, 40));
    for (size_t at = 0; at < EVENTS; at++)
        counts[at] = usually(maker, 1000 + at);

    struct buffer thread = {0};
    struct buffer stack = {0};
    size_t thread_number = maker->tame ? 1 + maker->now / 25000 % 2 : below(maker, THREADS + 1);
    if (thread_number) {
        CALL(maker, tally_writer_thread(maker->writer, &maker->threads[thread_number - 1],
                                        &sample.thread));
        transcribe_thread(&thread, &maker->threads[thread_number - 1]);
    }
    sample.stack = any_stack(maker, &stack, &sample.address);
    sample.address = usually(maker, sample.address);
    CALL(maker, tally_writer_sample(maker->writer, &sample));

    struct tally_sum *sum = &maker->sums[sample.event];
    transcribe_sample(maker->expected, run, sum->samples++, &sample,
                      must_have(buffer_text(&thread)), must_have(buffer_text(&stack)));
    if (run->events[sample.event]->fields & ~sample.missing & TALLY_FIELD_PERIOD)
        sum->sampled += sample.period;
    buffer_free(&thread);
    buffer_free(&stack);
}

static void add_checkpoint(struct maker *maker)
{
    struct tally_reading readings[EVENTS];
    const struct tally_reading *pointers[EVENTS];
    for (size_t event = 0; event < EVENTS; event++) {
        struct tally_reading *reading = &readings[event];
        *reading = (struct tally_reading){sizeof *reading, (uint32_t)below(maker, 512)};
        reading->flags = (uint32_t)below(maker, 8);
        for (int field = 0; field < READING_FIELD_COUNT; field++)
            if (reading->known & reading_fields[field].needs)
                (&reading->value)[field] = usually(maker, maker->now);
        reading->samples = maker->sums[event].samples;
        reading->sampled = maker->sums[event].sampled;
        pointers[event] = reading;
    }
    struct tally_checkpoint checkpoint = {sizeof checkpoint, .readings = pointers};
    checkpoint.time_ns = (int64_t)usually(maker, maker->now);
    checkpoint.lost_records = usually(maker, 0);
    checkpoint.flags = (uint32_t)below(maker, 2);
    CALL(maker, tally_writer_checkpoint(maker->writer, &checkpoint));
    transcribe_checkpoint(maker->expected, &maker->run, &checkpoint);
}

static void add_interruption(struct maker *maker)
{
    uint64_t choice = below(maker, 8);
    if (choice == 0) {
        CALL(maker, tally_writer_forget(maker->writer));
    } else if (choice == 1) {
        CALL(maker, tally_writer_flush(maker->writer));
    } else if (choice < 4 && maker->note_count < MOST_NOTES) {
        struct tally_pair *note = &maker->notes[maker->note_count++];
        note->key = any_string(maker);
        note->value = any_string(maker);
        CALL(maker, tally_writer_note(maker->writer, note->key, note->value));
    } else {
        add_checkpoint(maker);
    }
}

static void end_run(struct maker *maker)
{
    struct tally_outcome outcome = {.size = sizeof outcome};
    if (below(maker, 4)) {
        outcome.known = (TALLY_OUTCOME_SWITCHES << 1) - 1;
        outcome.exit_code = (uint32_t)any_number(maker);
        outcome.signal = (uint32_t)below(maker, 64);
        outcome.status = outcome.exit_code ? TALLY_RUN_FAILED : TALLY_RUN_COMPLETE;
        for (uint64_t *field = &outcome.wall_ns; field <= &outcome.involuntary_switches; field++)
            *field = any_number(maker);
    }
    outcome.facts = any_pairs(maker, &outcome.fact_count);
    CALL(maker, tally_writer_end_run(maker->writer, &outcome));
    transcribe_end(maker->expected, &outcome, maker->notes, maker->note_count);
}

enum tally_status write_random_run(struct tally_writer *writer, uint64_t seed, unsigned samples,
                                   struct buffer *expected)
{
    struct maker maker = {.seed = seed, .writer = writer, .expected = expected, .tame = seed % 2};
    describe_run(&maker);
    invent_entries(&maker, samples);
    CALL(&maker, tally_writer_begin_run(writer, &maker.run));
    transcribe_run(expected, &maker.run);
    for (unsigned at = 0; at < samples && !maker.status; at++) {
        add_sample(&maker);
        if (below(&maker, samples) < 5)
            add_interruption(&maker);
    }
    add_checkpoint(&maker);
    end_run(&maker);
    arena_free(&maker.arena);
    must_have(buffer_text(expected));
    return maker.status;
}
