/* Turns frames into items: which run and segment each belongs to, and what is missing between. */
#include "reader/reader.h"

static struct tally_item *emit(struct tally_reader *reader, enum tally_item_kind kind,
                               uint64_t offset)
{
    bool in_run = reader->position.phase != BETWEEN_RUNS;
    reader->item = (struct tally_item){kind, offset, in_run ? &reader->state.run : NULL};
    reader->has_item = true;
    return &reader->item;
}

static void stop(struct tally_reader *reader, uint64_t offset)
{
    reader->decoder.failure.error.offset = offset;
    reader->stopped = reader->decoder.failure.error.status;
}

/* After a decoder's failure: stops the reader unless the fault is one that it can pass over. */
static bool can_pass_over(struct tally_reader *reader)
{
    if (reader->decoder.failure.error.status != TALLY_DAMAGED)
        stop(reader, reader->frame.offset);
    return !reader->stopped;
}

static void report(struct tally_reader *reader, enum tally_status status, struct gap gap,
                   const char *message)
{
    fail_with(&reader->problem, status, "%s", message);
    reader->problem.error.offset = gap.offset;
    reader->problem.error.length = gap.length;
    emit(reader, TALLY_ITEM_PROBLEM, gap.offset)->problem = &reader->problem.error;
    struct run_position *position = &reader->position;
    if (position->phase == BETWEEN_RUNS)
        return;
    reader->state.summary.problems++;
    position->damaged |= status == TALLY_DAMAGED;
    position->after_problem = true;
    position->end = gap.offset + gap.length;
    if (position->in_segment && position->phase == RUN_OPEN &&
        !dictionaries_note_gap(&reader->held, &reader->decoder))
        stop(reader, gap.offset);
}

static void report_gap(struct tally_reader *reader, enum tally_status status, const char *message)
{
    struct frame *frame = &reader->frame;
    if (status == TALLY_DAMAGED && reader->scanner.is_mangled)
        message = "a text-mode transfer turned LF into CRLF; copy the file again as binary";
    report(reader, status, frame->gap, message);
    frame->gap = (struct gap){.offset = frame->offset};
}

static void consume_frame(struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    reader->has_frame = false;
    reader->position.next_sequence = (uint64_t)frame->header.sequence + 1;
    if (frame->payload)
        reader->position.end = frame->offset + CHUNK_HEADER_SIZE + frame->header.length;
}

static bool is_known_kind(uint8_t kind)
{
    return kind == CHUNK_SEGMENT || kind == CHUNK_DATA || kind == CHUNK_END;
}

static bool read_description(struct tally_reader *reader, struct cursor *description)
{
    const struct frame *frame = &reader->frame;
    struct column_decoder *decoder = &reader->decoder;
    return columns_open(decoder, frame->payload, frame->header.length) &&
           columns_bytes(decoder, COLUMN_DESCRIPTION, MAX_RECORD, description);
}

static void step_between_runs(struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    bool in_a_run = !frame->at_end && is_known_kind(frame->header.kind);
    if (frame->gap.length && (!in_a_run || frame->header.sequence == 0)) {
        if (frame->gap.torn)
            report_gap(reader, TALLY_INCOMPLETE, "a run stops within its first bytes");
        else
            report_gap(reader, TALLY_DAMAGED, "these bytes belong to no run");
    } else if (frame->at_end) {
        reader->stopped = TALLY_END;
    } else if (!in_a_run) {
        reader->has_frame = false;
    } else {
        reader->position = (struct run_position){
            .phase = RUN_UNDESCRIBED, .tag = frame->header.run_tag, .offset = frame->gap.offset};
    }
}

static bool frame_continues_run(const struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    return !frame->at_end && frame->header.run_tag == reader->position.tag &&
           frame->header.sequence >= reader->position.next_sequence &&
           !reader->position.saw_end_chunk;
}

/* All that came before the description is of no use, so it becomes one gap. */
static void announce_run(struct tally_reader *reader)
{
    struct run_position *position = &reader->position;
    struct gap *gap = &reader->frame.gap;
    gap->torn &= gap->offset == position->offset && position->next_sequence == 1;
    gap->offset = position->offset;
    gap->length = reader->frame.offset - position->offset;
    position->phase = RUN_OPEN;
    emit(reader, TALLY_ITEM_RUN_BEGIN, position->offset);
}

/* A run without a description is still announced, so that later runs keep their numbers. */
static void step_undescribed(struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    if (!frame_continues_run(reader)) {
        if (run_state_begin(&reader->state, NULL, &reader->decoder))
            announce_run(reader);
        else
            stop(reader, frame->offset);
        return;
    }
    if (frame->payload && frame->header.kind == CHUNK_SEGMENT) {
        struct cursor description;
        if (read_description(reader, &description) &&
            run_state_begin(&reader->state, &description, &reader->decoder)) {
            announce_run(reader);
            return;
        }
        run_state_free(&reader->state);
        if (!can_pass_over(reader))
            return;
        failure_clear(&reader->decoder.failure);
    }
    reader->position.saw_end_chunk = frame->payload && frame->header.kind == CHUNK_END;
    consume_frame(reader);
}

static void cut_run_short(struct tally_reader *reader)
{
    const struct gap *gap = &reader->frame.gap;
    reader->position.phase = RUN_CLOSING;
    if (!gap->length || gap->torn)
        report_gap(reader, TALLY_INCOMPLETE, "the run stops before its end");
    else if (!reader->state.description.left)
        report_gap(reader, TALLY_DAMAGED,
                   "the run's description is damaged, so none of it can be read");
    else
        report_gap(reader, TALLY_DAMAGED, "the end of the run is damaged");
}

static void end_segment(struct tally_reader *reader)
{
    reader->position.in_segment = false;
    emit(reader, TALLY_ITEM_SEGMENT_END, reader->position.end);
}

static void begin_segment(struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    struct run_position *position = &reader->position;
    position->in_segment = true;
    position->segment_sequence = frame->header.sequence - frame->header.position;
    position->segment_fields = reader->wanted;
    reader->state.summary.segments++;
    dictionaries_free(&reader->held);
    if (frame->header.position && !dictionaries_note_gap(&reader->held, &reader->decoder))
        stop(reader, frame->offset);
    emit(reader, TALLY_ITEM_SEGMENT_BEGIN, frame->offset);
}

static bool read_restatement(struct tally_reader *reader)
{
    struct cursor again;
    struct cursor first = reader->state.description;
    return read_description(reader, &again) &&
           ((again.left == first.left && memcmp(again.at, first.at, first.left) == 0) ||
            malformed(&reader->decoder, "a segment describes its run differently"));
}

static bool frame_is_in_segment(const struct tally_reader *reader)
{
    const struct chunk_header *header = &reader->frame.header;
    return header->sequence - header->position == reader->position.segment_sequence;
}

static bool read_chunk(struct tally_reader *reader)
{
    const struct chunk_header *header = &reader->frame.header;
    struct column_decoder *decoder = &reader->decoder;
    struct run_position *position = &reader->position;
    struct run_state *state = &reader->state;
    if (!header->position != (header->kind == CHUNK_SEGMENT) || !frame_is_in_segment(reader))
        return malformed(decoder, "it is out of place in its segment");
    if (!is_known_kind(header->kind))
        return true;
    if (header->kind == CHUNK_SEGMENT)
        return read_restatement(reader);

    uint32_t wanted = position->segment_fields;
    if (!columns_open(decoder, reader->frame.payload, header->length) ||
        (wanted & (TALLY_FIELD_THREAD | TALLY_FIELD_STACK | TALLY_FIELD_ADDRESS) &&
         !dictionaries_read(&reader->held, decoder)) ||
        !run_state_stage(state, header->kind == CHUNK_END, decoder))
        return false;
    struct batch_source source = {decoder,        &state->run,        &reader->held,
                                  state->here.of, state->staged.rows, wanted};
    if (wanted && source.rows && !batch_read(&reader->batch, &source))
        return false;

    run_state_commit(state);
    position->samples_waiting = wanted && source.rows;
    position->checkpoint_waiting = state->staged.has_checkpoint;
    position->chunk_offset = reader->frame.offset;
    if (header->kind == CHUNK_END)
        position->phase = RUN_CLOSING;
    return true;
}

static void take_chunk(struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    consume_frame(reader);
    if (read_chunk(reader)) {
        reader->state.summary.chunks++;
        reader->position.after_problem = false;
    } else if (can_pass_over(reader)) {
        if (frame->header.kind == CHUNK_END)
            reader->position.phase = RUN_CLOSING;
        struct gap gap = {frame->offset, CHUNK_HEADER_SIZE + (uint64_t)frame->header.length};
        report(reader, TALLY_DAMAGED, gap, reader->decoder.failure.text);
        if (!reader->stopped)
            failure_clear(&reader->decoder.failure);
    }
}

static void step_open(struct tally_reader *reader)
{
    const struct frame *frame = &reader->frame;
    const struct chunk_header *header = &frame->header;
    struct run_position *position = &reader->position;
    if (!frame_continues_run(reader)) {
        cut_run_short(reader);
    } else if (frame->gap.length || header->sequence != position->next_sequence) {
        position->next_sequence = header->sequence;
        report_gap(reader, TALLY_DAMAGED,
                   frame->gap.length ? "these bytes are damaged" : "whole chunks are missing");
    } else if (!frame->payload) {
        consume_frame(reader); /* the next frame's gap holds its bytes */
    } else if (!position->in_segment) {
        begin_segment(reader);
    } else if (!frame_is_in_segment(reader) && (!header->position || position->after_problem)) {
        end_segment(reader);
    } else {
        take_chunk(reader);
    }
}

static void end_run(struct tally_reader *reader)
{
    struct run_position *position = &reader->position;
    struct run_state *state = &reader->state;
    for (size_t event = 0; event < state->run.event_count; event++)
        position->damaged |= state->readable.of[event].samples != state->recorded.of[event].samples;
    if (position->damaged)
        state->outcome.status = TALLY_RUN_DAMAGED;
    state->summary.offset = position->offset;
    state->summary.length = position->end - position->offset;
    dictionaries_free(&reader->held);
    position->phase = RUN_CLOSED;
    emit(reader, TALLY_ITEM_RUN_END, position->end)->summary = &state->summary;
}

void reader_step(struct tally_reader *reader)
{
    struct run_position *position = &reader->position;
    if (position->samples_waiting) {
        position->samples_waiting = false;
        reader->batch.samples.before = reader->state.before.pointers;
        emit(reader, TALLY_ITEM_SAMPLES, position->chunk_offset)->samples = &reader->batch.samples;
    } else if (position->checkpoint_waiting) {
        position->checkpoint_waiting = false;
        emit(reader, TALLY_ITEM_CHECKPOINT, position->chunk_offset)->checkpoint =
            reader->state.summary.checkpoint;
    } else if (position->phase == RUN_CLOSING) {
        if (position->in_segment)
            end_segment(reader);
        else
            end_run(reader);
    } else if (position->phase == RUN_CLOSED) {
        run_state_free(&reader->state);
        *position = (struct run_position){BETWEEN_RUNS};
    } else if (!reader->has_frame) {
        reader->has_frame =
            scanner_next(&reader->scanner, &reader->frame, &reader->decoder.failure);
        if (!reader->has_frame)
            stop(reader, reader->scanner.found_header ? reader->scanner.offset : 0);
    } else if (position->phase == BETWEEN_RUNS) {
        step_between_runs(reader);
    } else if (position->phase == RUN_UNDESCRIBED) {
        step_undescribed(reader);
    } else {
        step_open(reader);
    }
}
