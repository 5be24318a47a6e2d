#include "reader/run_state.h"

#include "codec/records.h"
#include "codec/schema.h"

static bool allocate_sums(struct sums *sums, size_t events, struct arena *arena)
{
    sums->of = arena_alloc(arena, events, sizeof *sums->of);
    sums->pointers = arena_alloc(arena, events, sizeof *sums->pointers);
    if (!sums->of || !sums->pointers)
        return false;
    for (size_t event = 0; event < events; event++)
        sums->pointers[event] = &sums->of[event];
    return true;
}

static bool allocate_checkpoint(struct checkpoint_store *store, size_t events, struct arena *arena)
{
    store->readings = arena_alloc(arena, events, sizeof *store->readings);
    const struct tally_reading **pointers = arena_alloc(arena, events, sizeof *pointers);
    if (!store->readings || !pointers)
        return false;
    for (size_t event = 0; event < events; event++)
        pointers[event] = &store->readings[event];
    store->checkpoint = (struct tally_checkpoint){sizeof store->checkpoint, .readings = pointers};
    return true;
}

bool run_state_begin(struct run_state *state, const struct cursor *description,
                     struct column_decoder *decoder)
{
    struct arena *arena = &state->arena;
    state->run = (struct tally_run){.size = sizeof state->run};
    if (description) {
        if (!description_decode(*description, &state->run, arena, &decoder->failure))
            return false;
        const char *copy = arena_copy(arena, description->at, description->left);
        if (!copy)
            return fail_memory(&decoder->failure);
        state->description = cursor_over(copy, description->left);
    }
    size_t events = state->run.event_count;
    if (!allocate_sums(&state->recorded, events, arena) ||
        !allocate_sums(&state->readable, events, arena) ||
        !allocate_sums(&state->before, events, arena) ||
        !allocate_sums(&state->here, events, arena) ||
        !allocate_checkpoint(&state->checkpoints[0], events, arena) ||
        !allocate_checkpoint(&state->checkpoints[1], events, arena))
        return fail_memory(&decoder->failure);
    state->outcome = (struct tally_outcome){sizeof state->outcome, TALLY_RUN_INCOMPLETE};
    state->summary = (struct tally_summary){
        .outcome = &state->outcome,
        .recorded = state->recorded.pointers,
        .readable = state->readable.pointers,
    };
    return true;
}

static bool stage_notes(struct run_state *state, struct column_decoder *decoder)
{
    struct cursor bytes;
    if (!columns_bytes(decoder, COLUMN_NOTES, MAX_RECORD, &bytes))
        return false;
    if (!bytes.left)
        return true;
    state->note_bytes += bytes.left;
    if (state->note_bytes > MAX_RECORD)
        return over_limit(decoder, "bytes of notes in a run", MAX_RECORD);
    const char *copy = arena_copy(&state->arena, bytes.at, bytes.left);
    if (!copy)
        return fail_memory(&decoder->failure);
    for (bytes = cursor_over(copy, bytes.left); bytes.left;) {
        struct tally_pair note = {.key = cursor_string(&bytes)};
        note.value = cursor_string(&bytes);
        if (bytes.failed)
            return malformed(decoder, "a note is cut short");
        if (state->notes.count == TALLY_MAX_NOTES)
            return over_limit(decoder, "notes in a run", TALLY_MAX_NOTES);
        if (strlen(note.key) > TALLY_MAX_STRING || strlen(note.value) > TALLY_MAX_STRING)
            return over_limit(decoder, "bytes in a string", TALLY_MAX_STRING);
        if (!array_push(&state->notes, note))
            return fail_memory(&decoder->failure);
        state->summary.notes = state->notes.items;
    }
    return true;
}

static bool read_sums(struct run_state *state, struct tally_sum *sums, uint32_t samples_column,
                      struct column_decoder *decoder)
{
    size_t events = state->run.event_count;
    if (!columns_numbers(decoder, samples_column, events, &state->numbers))
        return false;
    for (size_t event = 0; event < events; event++)
        sums[event].samples = state->numbers.items[event];
    if (!columns_numbers(decoder, samples_column + 1, events, &state->numbers))
        return false;
    for (size_t event = 0; event < events; event++)
        sums[event].sampled = state->numbers.items[event];
    return true;
}

/* Whether a chunk's sums can follow what the run has recorded so far. */
static bool sums_follow(const struct tally_event *event, struct tally_sum so_far,
                        struct tally_sum before, struct tally_sum here)
{
    if (before.samples < so_far.samples || before.samples > INT64_MAX ||
        (before.samples == so_far.samples && before.sampled != so_far.sampled))
        return false;
    if (!here.samples && here.sampled)
        return false;
    return event->flags & TALLY_EVENT_SAMPLED || (!before.samples && !here.samples);
}

static bool stage_sums(struct run_state *state, struct column_decoder *decoder)
{
    if (!read_sums(state, state->before.of, COLUMN_SAMPLES_BEFORE, decoder) ||
        !read_sums(state, state->here.of, COLUMN_SAMPLES_HERE, decoder))
        return false;
    size_t rows = 0;
    for (size_t event = 0; event < state->run.event_count; event++) {
        struct tally_sum here = state->here.of[event];
        if (here.samples > MAX_ROWS - rows)
            return over_limit(decoder, "samples in a chunk", MAX_ROWS);
        rows += (size_t)here.samples;
        if (!sums_follow(state->run.events[event], state->recorded.of[event],
                         state->before.of[event], here))
            return malformed(decoder, "its sums do not follow those before");
    }
    if (!rows != !columns_have(decoder, COLUMN_BATCH))
        return malformed(decoder, "its samples do not match its sums");
    size_t cells = rows * all_counted_members(&state->run);
    if (cells > MAX_COUNT_CELLS)
        return over_limit(decoder, "group counts in a chunk", MAX_COUNT_CELLS);
    state->staged.rows = rows;
    return columns_claim_rows(decoder, rows + cells);
}

static struct checkpoint_store *spare_checkpoint(struct run_state *state)
{
    return &state->checkpoints[state->summary.checkpoint == &state->checkpoints[0].checkpoint];
}

bool run_state_stage(struct run_state *state, bool is_end, struct column_decoder *decoder)
{
    struct staged_chunk *staged = &state->staged;
    *staged = (struct staged_chunk){.is_end = is_end};
    state->notes.count = state->summary.note_count;
    staged->has_checkpoint = columns_have(decoder, COLUMN_CHECKPOINT);
    staged->has_sums = is_end || staged->has_checkpoint || columns_have(decoder, COLUMN_BATCH);
    if (!stage_notes(state, decoder) || (staged->has_sums && !stage_sums(state, decoder)))
        return false;
    if (staged->has_checkpoint &&
        !checkpoint_read(spare_checkpoint(state), state->run.event_count, &state->numbers, decoder))
        return false;
    struct cursor bytes;
    return !is_end || (columns_bytes(decoder, COLUMN_OUTCOME, MAX_RECORD, &bytes) &&
                       outcome_decode(bytes, &staged->outcome, &state->arena, &decoder->failure));
}

void run_state_commit(struct run_state *state)
{
    const struct staged_chunk *staged = &state->staged;
    struct checkpoint_store *store = spare_checkpoint(state);
    state->summary.note_count = state->notes.count;
    for (size_t event = 0; staged->has_sums && event < state->run.event_count; event++) {
        struct tally_sum before = state->before.of[event];
        struct tally_sum here = state->here.of[event];
        struct tally_sum after = {before.samples + here.samples, before.sampled + here.sampled};
        state->recorded.of[event] = after;
        state->readable.of[event].samples += here.samples;
        state->readable.of[event].sampled += here.sampled;
        store->readings[event].samples = after.samples;
        store->readings[event].sampled = after.sampled;
    }
    if (staged->has_checkpoint)
        state->summary.checkpoint = &store->checkpoint;
    if (staged->is_end)
        state->outcome = staged->outcome;
}

void run_state_free(struct run_state *state)
{
    arena_free(&state->arena);
    array_free(&state->notes);
    array_free(&state->numbers);
    *state = (struct run_state){0};
}
