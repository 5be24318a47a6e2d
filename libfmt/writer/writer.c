/* The writer's public functions: each checks its arguments, then acts. */
#include "writer/writer.h"

#include "codec/records.h"

enum { DEFAULT_LEVEL = 6, DEFAULT_CHUNK_ROWS = 16384, DEFAULT_SEGMENT_BYTES = 4 << 20 };

/* Every public function returns through this. */
static enum tally_status conclude(struct tally_writer *writer, bool done)
{
    if (done)
        return TALLY_OK;
    struct tally_error *error = &writer->failure.error;
    error->offset = writer->offset;
    writer->broken |= error->status != TALLY_MISUSE && error->status != TALLY_OVER_LIMIT;
    return error->status;
}

static bool in_run(struct tally_writer *writer)
{
    if (writer->broken)
        return false;
    return writer->current.run || fail_with(&writer->failure, TALLY_MISUSE, "no run has begun");
}

static void leave_run(struct run_writer *current)
{
    tally_run_free(current->run);
    buffer_free(&current->description);
    array_free(&current->before);
    array_free(&current->here);
    buffer_free(&current->notes);
    entries_free(&current->entries);
    definitions_free(&current->defined);
    batch_free(&current->batch);
    *current = (struct run_writer){0};
}

enum tally_status tally_writer_open(struct tally_writer **writer, tally_write_fn *write,
                                    void *context, const struct tally_writer_options *options)
{
    *writer = NULL;
    struct failure ignored;
    if (!write || (options && !check_struct(&ignored, options, sizeof *options, "")))
        return TALLY_MISUSE;
    struct tally_writer_options chosen = options ? *options : (struct tally_writer_options){0};
    if (chosen.level > Z_BEST_COMPRESSION || chosen.chunk_rows > MAX_ROWS)
        return TALLY_MISUSE;
    chosen.level = chosen.level ? chosen.level : DEFAULT_LEVEL;
    chosen.chunk_rows = chosen.chunk_rows ? chosen.chunk_rows : DEFAULT_CHUNK_ROWS;
    chosen.segment_bytes = chosen.segment_bytes ? chosen.segment_bytes : DEFAULT_SEGMENT_BYTES;

    struct tally_writer *opened = malloc(sizeof *opened);
    if (!opened)
        return TALLY_NO_MEMORY;
    *opened = (struct tally_writer){.write = write, .context = context, .options = chosen};
    failure_clear(&opened->failure);
    encoder_init(&opened->encoder, (int)chosen.level);
    *writer = opened;
    return TALLY_OK;
}

void tally_writer_close(struct tally_writer *writer)
{
    if (!writer)
        return;
    leave_run(&writer->current);
    encoder_free(&writer->encoder);
    array_free(&writer->per_event);
    free(writer);
}

const struct tally_error *tally_writer_error(const struct tally_writer *writer)
{
    return &writer->failure.error;
}

uint64_t tally_writer_offset(const struct tally_writer *writer)
{
    return writer->offset;
}

static bool begin_run(struct tally_writer *writer, const struct tally_run *run)
{
    struct run_writer *current = &writer->current;
    if (current->run)
        return fail_with(&writer->failure, TALLY_MISUSE, "the run before has not ended");
    if (!description_encode(run, &current->description, &writer->failure)) {
        leave_run(current);
        return false;
    }
    current->run = tally_run_copy(run);
    if (!current->run || !array_resize(&current->before, run->event_count) ||
        !array_resize(&current->here, run->event_count) ||
        !array_reserve(&writer->per_event, run->event_count))
        return fail_memory(&writer->failure);
    size_t members = all_counted_members(current->run);
    current->chunk_rows = writer->options.chunk_rows;
    if (current->chunk_rows * members > MAX_COUNT_CELLS)
        current->chunk_rows = MAX_COUNT_CELLS / members;
    return write_segment_start(writer);
}

enum tally_status tally_writer_begin_run(struct tally_writer *writer, const struct tally_run *run)
{
    return conclude(writer, !writer->broken && begin_run(writer, run));
}

enum tally_status tally_writer_module(struct tally_writer *writer,
                                      const struct tally_module *module, uint32_t *id)
{
    struct entries *entries = &writer->current.entries;
    return conclude(writer,
                    in_run(writer) && entries_add_module(entries, module, id, &writer->failure));
}

enum tally_status tally_writer_location(struct tally_writer *writer,
                                        const struct tally_location *location, uint32_t *id)
{
    struct entries *entries = &writer->current.entries;
    return conclude(writer, in_run(writer) &&
                                entries_add_location(entries, location, id, &writer->failure));
}

enum tally_status tally_writer_stack(struct tally_writer *writer, uint32_t parent,
                                     uint32_t location, uint32_t *id)
{
    struct entries *entries = &writer->current.entries;
    return conclude(writer, in_run(writer) &&
                                entries_add_stack(entries, parent, location, id, &writer->failure));
}

enum tally_status tally_writer_thread(struct tally_writer *writer,
                                      const struct tally_thread *thread, uint32_t *id)
{
    struct entries *entries = &writer->current.entries;
    return conclude(writer,
                    in_run(writer) && entries_add_thread(entries, thread, id, &writer->failure));
}

int tally_writer_is_crowded(const struct tally_writer *writer)
{
    return entries_are_crowded(&writer->current.entries);
}

enum tally_status tally_writer_forget(struct tally_writer *writer)
{
    if (!in_run(writer) || !write_pending(writer, NULL))
        return conclude(writer, false);
    entries_free(&writer->current.entries);
    writer->current.segment_is_over = true;
    return TALLY_OK;
}

enum tally_status tally_writer_sample(struct tally_writer *writer,
                                      const struct tally_sample *sample)
{
    return conclude(writer, in_run(writer) && write_sample(writer, sample));
}

enum tally_status tally_writer_skip_samples(struct tally_writer *writer, uint32_t event,
                                            uint64_t samples, uint64_t sampled)
{
    if (!in_run(writer) || !check_more_samples(writer, event, samples))
        return conclude(writer, false);
    if (sampled && !samples)
        return conclude(writer, fail_with(&writer->failure, TALLY_MISUSE,
                                          "periods were skipped without any samples"));
    if (!write_pending(writer, NULL))
        return conclude(writer, false);
    struct tally_sum *before = &writer->current.before.items[event];
    before->samples += samples;
    before->sampled += sampled;
    writer->current.has_skipped |= samples > 0;
    return TALLY_OK;
}

static bool add_note(struct tally_writer *writer, const char *key, const char *text)
{
    struct run_writer *current = &writer->current;
    if (!check_string(&writer->failure, key) || !check_string(&writer->failure, text))
        return false;
    size_t bytes = strlen(key) + strlen(text) + 2;
    if (current->note_count == TALLY_MAX_NOTES || bytes > MAX_RECORD - current->note_bytes)
        return fail_with(&writer->failure, TALLY_OVER_LIMIT,
                         "a run has more than %d notes, or %d bytes of them", TALLY_MAX_NOTES,
                         MAX_RECORD);
    buffer_add(&current->notes, key, strlen(key) + 1);
    buffer_add(&current->notes, text, strlen(text) + 1);
    current->note_count++;
    current->note_bytes += bytes;
    return !current->notes.failed || fail_memory(&writer->failure);
}

enum tally_status tally_writer_note(struct tally_writer *writer, const char *key, const char *text)
{
    return conclude(writer, in_run(writer) && add_note(writer, or_empty(key), or_empty(text)));
}

/* Leaving such a field out could pass off a count of half the run as an exact total. */
static bool check_reading(struct failure *failure, const struct tally_reading *reading)
{
    if (!check_struct(failure, reading, sizeof *reading, "tally_reading"))
        return false;
    struct tally_reading whole = *reading;
    whole.known = READING_KNOWN_BITS;
    for (int field = 0; field < READING_FIELD_COUNT; field++)
        if (reading_get(&whole, field) != reading_get(reading, field))
            return fail_with(failure, TALLY_MISUSE,
                             "a reading sets a field without its bit in `known`");
    return true;
}

static bool add_checkpoint(struct tally_writer *writer, const struct tally_checkpoint *checkpoint)
{
    if (!check_struct(&writer->failure, checkpoint, sizeof *checkpoint, "tally_checkpoint"))
        return false;
    for (size_t event = 0; checkpoint->readings && event < writer->current.here.count; event++) {
        const struct tally_reading *reading = checkpoint->readings[event];
        if (reading && !check_reading(&writer->failure, reading))
            return false;
    }
    return (!writer->current.segment_is_over || write_segment_start(writer)) &&
           write_pending(writer, checkpoint);
}

enum tally_status tally_writer_checkpoint(struct tally_writer *writer,
                                          const struct tally_checkpoint *checkpoint)
{
    return conclude(writer, in_run(writer) && add_checkpoint(writer, checkpoint));
}

enum tally_status tally_writer_flush(struct tally_writer *writer)
{
    return conclude(writer,
                    !writer->broken && (!writer->current.run || write_pending(writer, NULL)));
}

static bool end_run(struct tally_writer *writer, const struct tally_outcome *given)
{
    if (!check_struct(&writer->failure, given, sizeof *given, "tally_outcome"))
        return false;
    struct tally_outcome outcome = *given;
    if (writer->current.has_skipped)
        outcome.status = TALLY_RUN_DAMAGED;
    struct buffer bytes = {0};
    bool ended = outcome_encode(&outcome, &bytes, &writer->failure) && write_end(writer, &bytes);
    buffer_free(&bytes);
    if (ended)
        leave_run(&writer->current);
    return ended;
}

enum tally_status tally_writer_end_run(struct tally_writer *writer,
                                       const struct tally_outcome *outcome)
{
    return conclude(writer, in_run(writer) && end_run(writer, outcome));
}
