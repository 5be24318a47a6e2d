#include "lib/transcript.h"

#include "codec/records.h"
#include "codec/schema.h"
#include "support/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

/* Bytes that would break a line or a field into two are written in hex. */
static void add_string(struct buffer *text, const char *string)
{
    static const char digits[] = "0123456789abcdef";
    buffer_add_byte(text, '"');
    for (const char *at = or_empty(string); *at; at++) {
        if (*at > ' ' && !strchr("\"%;", *at))
            buffer_add_byte(text, (uint8_t)*at);
        else
            buffer_add(text, (char[]){'%', digits[(uint8_t)*at >> 4], digits[*at & 15]}, 3);
    }
    buffer_add_byte(text, '"');
}

static void add_pairs(struct buffer *text, const char *kind, const struct tally_pair *pairs,
                      size_t count)
{
    for (size_t at = 0; at < count; at++) {
        buffer_printf(text, " %s", kind);
        add_string(text, pairs[at].key);
        add_string(text, pairs[at].value);
    }
}

static void add_attr(struct buffer *text, const struct tally_attr *attr)
{
    buffer_add_text(text, " attr");
    if (!attr)
        return;
    const uint64_t *numbers = &attr->type;
    for (size_t at = 0; at < (sizeof *attr - offsetof(struct tally_attr, type)) / 8; at++)
        buffer_printf(text, ":%" PRIx64, numbers[at]);
}

void transcribe_run(struct buffer *text, const struct tally_run *run)
{
    char id[TALLY_RUN_ID_TEXT_SIZE];
    tally_run_id_format(run->id, id);
    buffer_printf(text, "run %s %" PRId64 " %" PRIu64 " %" PRIu64 " %" PRIu32 " ", id,
                  run->started_ns, run->clock_origin_ns, run->time_resolution_ns, run->origin);
    for (size_t at = 0; at < run->command_count; at++)
        add_string(text, run->command[at]);
    add_pairs(text, "label", run->labels, run->label_count);
    add_pairs(text, "fact", run->facts, run->fact_count);
    for (size_t at = 0; at < run->event_count; at++) {
        const struct tally_event *event = run->events[at];
        buffer_printf(text, " event %" PRIx32 " %" PRIx32 " %a ", event->flags, event->fields,
                      event->scale == 0 ? 1 : event->scale);
        add_string(text, event->name);
        add_string(text, event->unit);
        add_string(text, event->pmu);
        add_attr(text, event->requested);
        add_attr(text, event->granted);
        add_pairs(text, "fact", event->facts, event->fact_count);
    }
    buffer_add_byte(text, '\n');
}

void transcribe_frame(struct buffer *text, const struct tally_location *location,
                      const struct tally_module *module)
{
    if (location->flags & TALLY_LOCATION_DAMAGED) {
        buffer_add_text(text, "?;");
        return;
    }
    buffer_printf(text, "%" PRIx64 ",%" PRIu32 ",%" PRIx32, location->offset, location->line,
                  location->flags);
    add_string(text, location->function);
    add_string(text, location->file);
    if (module) {
        buffer_printf(text, "%" PRIu32 ",%" PRIu32, module->kind, module->offset_kind);
        add_string(text, module->path);
        add_string(text, module->build_id);
    }
    buffer_add_byte(text, ';');
}

void transcribe_thread(struct buffer *text, const struct tally_thread *thread)
{
    if (thread->flags & TALLY_THREAD_DAMAGED) {
        buffer_add_byte(text, '?');
        return;
    }
    buffer_printf(text, "%" PRId32 "/%" PRId32, thread->pid, thread->tid);
    add_string(text, thread->comm);
}

static void add_field(struct buffer *text, bool known, uint64_t value)
{
    if (known)
        buffer_printf(text, " %" PRIx64, value);
    else
        buffer_add_text(text, " -");
}

void transcribe_sample(struct buffer *text, const struct tally_run *run, uint64_t number,
                       const struct tally_sample *sample, const char *thread, const char *stack)
{
    uint32_t known = run->events[sample->event]->fields & ~sample->missing;
    char id[TALLY_RUN_ID_TEXT_SIZE];
    tally_run_id_format(run->id, id);
    buffer_printf(text, "sample %.8s:%" PRIu32 ":%" PRIu64, id, sample->event, number);
    buffer_printf(text, " t%s s;%s", known & TALLY_FIELD_THREAD ? thread : "",
                  known & TALLY_FIELD_STACK ? stack : "");
    add_field(text, known & TALLY_FIELD_ADDRESS, sample->address);
    add_field(text, known & TALLY_FIELD_TIME, (uint64_t)sample->time_ns);
    add_field(text, known & TALLY_FIELD_CPU, sample->cpu);
    add_field(text, known & TALLY_FIELD_PERIOD, sample->period);
    add_field(text, known & TALLY_FIELD_DATA_ADDRESS, sample->data_address);
    add_field(text, known & TALLY_FIELD_WEIGHT, sample->weight);
    for (size_t member = 0; member < tally_run_counted_members(run, sample->event); member++)
        add_field(text, known & TALLY_FIELD_COUNTS, sample->counts[member]);
    buffer_add_byte(text, '\n');
}

void transcribe_checkpoint(struct buffer *text, const struct tally_run *run,
                           const struct tally_checkpoint *checkpoint)
{
    buffer_printf(text, "checkpoint %" PRId64 " %" PRIx32 " %" PRIu64, checkpoint->time_ns,
                  checkpoint->flags, checkpoint->lost_records);
    for (size_t event = 0; event < run->event_count; event++) {
        const struct tally_reading *reading = checkpoint->readings[event];
        buffer_printf(text, " | %" PRIx32 " %" PRIx32 " %" PRIu64 " %" PRIu64, reading->known,
                      reading->flags, reading->samples, reading->sampled);
        const uint64_t *numbers = &reading->value;
        for (const uint64_t *at = numbers; at <= &reading->dropped_sampled; at++)
            add_field(text, true, *at);
    }
    buffer_add_byte(text, '\n');
}

void transcribe_end(struct buffer *text, const struct tally_outcome *outcome,
                    const struct tally_pair *notes, size_t note_count)
{
    buffer_printf(text, "end %" PRIu32 " %" PRIx32 " %" PRIu32 " %" PRIu32, outcome->status,
                  outcome->known, outcome->exit_code, outcome->signal);
    for (const uint64_t *at = &outcome->wall_ns; at <= &outcome->involuntary_switches; at++)
        add_field(text, true, *at);
    add_pairs(text, "fact", outcome->facts, outcome->fact_count);
    add_pairs(text, "note", notes, note_count);
    buffer_add_byte(text, '\n');
}

int write_to_buffer(void *buffer, const void *bytes, size_t size)
{
    buffer_add(buffer, bytes, size);
    return ((struct buffer *)buffer)->failed ? ENOMEM : 0;
}
