#include "cmd/pprof/export.h"

#include "cli/message.h"
#include "cmd/pprof/schema.h"
#include "cmd/pprof/tables.h"
#include "support/memory.h"
#include "support/number.h"

/* A node's location, which takes in the nodes that it is inlined into. */
struct place {
    uint32_t location; /* 0 until it has been needed */
    uint32_t caller;   /* the node above all of those */
};

struct exporter {
    struct tables tables;
    const struct profile *profile;
    bool has_periods;
    struct place *places; /* by node */
    ARRAY(uint32_t) frames;
    struct buffer entry, inner;
};

static const struct frame *frame_at(const struct profile *profile, uint32_t node)
{
    return &profile->frames.items[profile->nodes.items[node].frame];
}

static struct place place_of(struct exporter *exporter, uint32_t node)
{
    const struct profile *profile = exporter->profile;
    struct place *place = &exporter->places[node];
    if (place->location)
        return *place;
    exporter->frames.count = 0;
    bool is_inlined;
    do {
        must(array_push(&exporter->frames, profile->nodes.items[node].frame));
        is_inlined = frame_at(profile, node)->marks & FRAME_INLINED;
        node = profile->nodes.items[node].parent;
    } while (is_inlined && frame_at(profile, node)->kind == FRAME_CODE);
    *place = (struct place){
        tables_location(&exporter->tables, exporter->frames.items, exporter->frames.count), node};
    return *place;
}

/* IDs are text too: pprof drops a numeric label of 0, and would scale the others as quantities. */
static void add_label(struct exporter *exporter, const char *key, uint64_t value)
{
    proto_number(&exporter->inner, LABEL_KEY, tables_string(&exporter->tables, key));
    proto_number(&exporter->inner, LABEL_STR, value);
    proto_nest(&exporter->entry, SAMPLE_LABEL, &exporter->inner);
}

static void write_sample(struct exporter *exporter, uint32_t node)
{
    const struct profile *profile = exporter->profile;
    struct weight weight = profile->nodes.items[node].self;
    while (node && frame_at(profile, node)->kind != FRAME_THREAD) {
        struct place place = place_of(exporter, node);
        buffer_add_varint(&exporter->inner, place.location);
        node = place.caller;
    }
    proto_nest(&exporter->entry, SAMPLE_LOCATION_ID, &exporter->inner);

    buffer_add_varint(&exporter->inner, weight.samples);
    if (exporter->has_periods)
        buffer_add_varint(&exporter->inner, weight.sampled);
    proto_nest(&exporter->entry, SAMPLE_VALUE, &exporter->inner);

    struct tables *tables = &exporter->tables;
    const struct frame *thread = frame_at(profile, node);
    if (*thread->comm)
        add_label(exporter, "comm", tables_name(tables, thread->comm).index);
    if (thread->pid >= 0)
        add_label(exporter, "pid", tables_string(tables, number_plain((uint64_t)thread->pid).text));
    if (thread->tid >= 0)
        add_label(exporter, "tid", tables_string(tables, number_plain((uint64_t)thread->tid).text));
    proto_nest(&tables->stream.message, PPROF_SAMPLE, &exporter->entry);
    proto_stream_drain(&tables->stream);
}

static void write_value_type(struct exporter *exporter, unsigned field, const char *type,
                             const char *unit)
{
    proto_number(&exporter->entry, VALUE_TYPE_TYPE, tables_string(&exporter->tables, type));
    proto_number(&exporter->entry, VALUE_TYPE_UNIT, tables_string(&exporter->tables, unit));
    proto_nest(&exporter->tables.stream.message, field, &exporter->entry);
}

static void write_header(struct exporter *exporter, const struct subject *subject)
{
    struct buffer *message = &exporter->tables.stream.message;
    const struct ledger *ledger = &subject->pool.coverage.ledger;
    const struct weight *total = &subject->profile.total;
    bool is_time = strcmp(subject->unit, "ns") == 0 && ledger->scale == 1;
    const char *unit = is_time ? "nanoseconds" : "count";
    write_value_type(exporter, PPROF_SAMPLE_TYPE, "samples", "count");
    if (exporter->has_periods) {
        write_value_type(exporter, PPROF_SAMPLE_TYPE, subject->event, unit);
        write_value_type(exporter, PPROF_PERIOD_TYPE, subject->event, unit);
        proto_number(message, PPROF_PERIOD, total->samples ? total->sampled / total->samples : 0);
        proto_number(message, PPROF_DEFAULT_SAMPLE_TYPE,
                     tables_string(&exporter->tables, subject->event));
    }
    proto_number(message, PPROF_TIME_NANOS, (uint64_t)subject->started_ns);
    proto_number(message, PPROF_DURATION_NANOS,
                 subject->wall_ns <= INT64_MAX ? subject->wall_ns : 0);
}

static void write_comment(struct tables *tables, char *text)
{
    proto_number(&tables->stream.message, PPROF_COMMENT, tables_string(tables, text));
    free(text);
}

static void write_comments(struct tables *tables, const struct subject *subject)
{
    double scale = subject->pool.coverage.ledger.scale;
    if (*subject->command)
        write_comment(tables, must_format("Command: %s", subject->command));
    write_comment(tables, subject_caption(subject));
    if (scale != 1)
        write_comment(tables, must_format("Values are raw counts, each of %s %s.",
                                          number_shortest(scale).text, subject->unit));
    if (*subject->filter)
        return;
    struct ledger_words words;
    ledger_pool_explain(&subject->pool, &words);
    for (size_t i = 0; i < words.line_count; i++) {
        const struct ledger_line *line = &words.lines[i];
        write_comment(tables, must_format("  %-11s %15s %7s  %s", ledger_term_name(line->term),
                                          line->size, line->share, line->cause));
    }
    if (*words.warning)
        write_comment(tables, must_copy(words.warning));
}

bool export_profile(struct output *output, const struct subject *subject)
{
    const struct profile *profile = &subject->profile;
    if (capped_sum(profile->total.sampled, profile->gaps) > INT64_MAX ||
        profile->total.samples > INT64_MAX) {
        message("the total is beyond pprof's signed 64-bit values; select less, as with --run");
        return false;
    }
    struct exporter exporter = {.profile = profile};
    exporter.has_periods = profile->total.sampled || !profile->total.samples;
    exporter.places = must_alloc(profile->nodes.count, sizeof *exporter.places);
    tables_begin(&exporter.tables, output, profile, subject->program);
    write_header(&exporter, subject);
    write_comments(&exporter.tables, subject);
    for (uint32_t node = 1; node < profile->nodes.count; node++)
        if (!weight_is_empty(&profile->nodes.items[node].self))
            write_sample(&exporter, node);
    tables_end(&exporter.tables);

    free(exporter.places);
    array_free(&exporter.frames);
    buffer_free(&exporter.entry);
    buffer_free(&exporter.inner);
    return true;
}
