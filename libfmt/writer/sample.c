/* Turns one of the caller's samples into a row of the batch. */
#include "writer/writer.h"

bool check_more_samples(struct tally_writer *writer, uint32_t event, uint64_t more)
{
    const struct run_writer *current = &writer->current;
    const struct tally_run *run = current->run;
    if (event >= run->event_count || !(run->events[event]->flags & TALLY_EVENT_SAMPLED))
        return fail_with(&writer->failure, TALLY_MISUSE,
                         "event %lu is not one of the run's sampled events", (unsigned long)event);
    uint64_t so_far = current->before.items[event].samples + current->here.items[event].samples;
    return more <= INT64_MAX - so_far ||
           fail_with(&writer->failure, TALLY_OVER_LIMIT, "an event has 2^63 samples or more");
}

/* Rounds towards minus infinity, so that a sample never moves later. */
static uint64_t in_units(int64_t time_ns, uint64_t resolution)
{
    if (resolution <= 1)
        return (uint64_t)time_ns;
    return time_ns >= 0 ? (uint64_t)time_ns / resolution : ~(~(uint64_t)time_ns / resolution);
}

bool write_sample(struct tally_writer *writer, const struct tally_sample *sample)
{
    struct run_writer *current = &writer->current;
    struct failure *failure = &writer->failure;
    if (!check_struct(failure, sample, sizeof *sample, "tally_sample") ||
        !check_more_samples(writer, sample->event, 1))
        return false;
    uint32_t fields = current->run->events[sample->event]->fields;
    uint32_t known = fields & ~sample->missing;
    uint32_t thread = known & TALLY_FIELD_THREAD ? sample->thread : 0;
    uint32_t stack = known & TALLY_FIELD_STACK ? sample->stack : 0;
    size_t members =
        known & TALLY_FIELD_COUNTS ? tally_run_counted_members(current->run, sample->event) : 0;
    const struct entries *entries = &current->entries;
    if (!check_id(failure, thread, entries->threads.keys.count, "thread") ||
        !check_id(failure, stack, entries->stacks.count, "stack"))
        return false;
    if (members && !sample->counts)
        return fail_with(failure, TALLY_MISUSE,
                         "a sample lacks the counts that its event promises");
    if (current->segment_is_over && !write_segment_start(writer))
        return false;

    struct definitions *defined = &current->defined;
    const struct lane lane = {
        .event = sample->event,
        .missing = fields & ~known,
        .thread = define_thread(defined, entries, thread),
        .cpu = known & TALLY_FIELD_CPU ? sample->cpu : 0,
        .known = known,
    };
    struct batch_row row = {
        .site = define_site(defined, entries, stack),
        .time = in_units(sample->time_ns, current->run->time_resolution_ns),
        .period = known & TALLY_FIELD_PERIOD ? sample->period : 0,
        .data_address = sample->data_address,
        .weight = sample->weight,
    };
    if (known & TALLY_FIELD_ADDRESS)
        row.address_error =
            sample->address - define_mapping(defined, entries, lane.thread, stack, sample->address);
    if (defined->failed || !batch_add(&current->batch, &lane, &row, sample->counts, members))
        return fail_memory(failure);
    current->here.items[sample->event].samples++;
    current->here.items[sample->event].sampled += row.period;

    bool full = current->batch.rows.count >= current->chunk_rows || definitions_fill_chunk(defined);
    return !full || write_pending(writer, NULL);
}
