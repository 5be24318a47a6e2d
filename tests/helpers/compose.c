/*
 * Writes a recording to standard output from a script on standard input; tests/lib/Recording.pm
 * writes the scripts. A line is a verb and KEY=VALUE words, where %XX in a value stands for a byte.
 * The keys are the members of libtally's structs, and one that is left out is 0 or "".
 *
 *     open                                    a new writer, with options
 *     argument, label, fact, event, begin     describe a run and begin it
 *     frame ..., sample                       a stack from its root, and a sample with it
 *     reading ..., checkpoint                 a reading for each event in turn
 *     skip, note, flush, fact ..., end
 */
#include "base/arena.h"
#include "base/array.h"
#include "support/memory.h"
#include "tally.h"

#include <stdio.h>

typedef ARRAY(struct tally_pair) pair_list;

struct script {
    struct tally_writer *writer;
    struct arena arena; /* what the current run refers to */
    pair_list words;    /* of the current line */
    ARRAY(const char *) command;
    pair_list labels;
    pair_list facts;
    ARRAY(const struct tally_event *) events;
    ARRAY(const struct tally_reading *) readings;
    uint32_t stack;
};

static const char *text(const struct script *script, const char *key)
{
    return tally_pair_find(script->words.items, script->words.count, key);
}

/* A negative number wraps, which suits the signed members too. */
static uint64_t number(const struct script *script, const char *key)
{
    const char *value = text(script, key);
    return value ? strtoull(value, NULL, 0) : 0;
}

#define TEXT(member) .member = text(script, #member)
#define WIDE(member) .member = number(script, #member)
#define NARROW(member) .member = (uint32_t)number(script, #member)

static void *keep(struct script *script, const void *bytes, size_t size)
{
    return must_have(arena_copy(&script->arena, bytes, size));
}

static char hex_byte(const char *digits)
{
    return (char)strtoul((char[]){digits[0], digits[1], '\0'}, NULL, 16);
}

static const char *unescape(char *value)
{
    char *to = value;
    for (const char *from = value; *from; to++) {
        bool is_escape = from[0] == '%' && from[1] && from[2];
        *to = (char)(is_escape ? hex_byte(from + 1) : *from);
        from += is_escape ? 3 : 1;
    }
    *to = '\0';
    return value;
}

static const char *split_line(struct script *script, char *line)
{
    const char *verb = strtok(line, " \n");
    script->words.count = 0;
    for (char *word; (word = strtok(NULL, " \n"));) {
        char *value = word + strcspn(word, "=");
        if (*value)
            *value++ = '\0';
        must(array_push(&script->words, (struct tally_pair){word, unescape(value)}));
    }
    return verb ? verb : "";
}

static enum tally_status add_pair(struct script *script, pair_list *pairs)
{
    must(array_push(pairs, (struct tally_pair){text(script, "key"), text(script, "value")}));
    return TALLY_OK;
}

static enum tally_status add_label(struct script *script)
{
    return add_pair(script, &script->labels);
}

static enum tally_status add_fact(struct script *script)
{
    return add_pair(script, &script->facts);
}

static enum tally_status add_argument(struct script *script)
{
    must(array_push(&script->command, text(script, "value")));
    return TALLY_OK;
}

static enum tally_status add_event(struct script *script)
{
    struct tally_attr attr = {sizeof attr, WIDE(type), WIDE(config), WIDE(sample_period),
                              .flags = number(script, "attr_flags")};
    struct tally_event event = {sizeof event, TEXT(name),    TEXT(unit),
                                TEXT(pmu),    NARROW(flags), NARROW(fields)};
    if (text(script, "scale"))
        event.scale = strtod(text(script, "scale"), NULL);
    if (text(script, "type"))
        event.requested = event.granted = keep(script, &attr, sizeof attr);
    must(array_push(&script->events, keep(script, &event, sizeof event)));
    return TALLY_OK;
}

static enum tally_status begin_run(struct script *script)
{
    struct tally_run run = {.size = sizeof run,
                            .started_ns = (int64_t)number(script, "started_ns"),
                            WIDE(clock_origin_ns),
                            WIDE(time_resolution_ns),
                            NARROW(origin),
                            .command = script->command.items,
                            .command_count = script->command.count,
                            .labels = script->labels.items,
                            .label_count = script->labels.count,
                            .facts = script->facts.items,
                            .fact_count = script->facts.count,
                            .events = script->events.items,
                            .event_count = script->events.count};
    const char *id = text(script, "id");
    for (size_t i = 0; id && i < TALLY_RUN_ID_SIZE && 2 * i + 1 < strlen(id); i++)
        run.id[i] = (uint8_t)hex_byte(id + 2 * i);
    script->command.count = script->labels.count = script->facts.count = script->events.count = 0;
    return tally_writer_begin_run(script->writer, &run);
}

static enum tally_status add_frame(struct script *script)
{
    struct tally_module module = {sizeof module, TEXT(path), TEXT(build_id), NARROW(kind),
                                  NARROW(offset_kind)};
    struct tally_location location = {sizeof location, WIDE(offset), TEXT(function),
                                      TEXT(file),      NARROW(line), NARROW(flags)};
    uint32_t id = 0;
    enum tally_status status =
        module.path ? tally_writer_module(script->writer, &module, &location.module) : TALLY_OK;
    if (status == TALLY_OK)
        status = tally_writer_location(script->writer, &location, &id);
    return status ? status : tally_writer_stack(script->writer, script->stack, id, &script->stack);
}

static enum tally_status add_samples(struct script *script)
{
    struct tally_thread thread = {sizeof thread, TEXT(comm), .pid = (int32_t)number(script, "pid"),
                                  .tid = (int32_t)number(script, "tid")};
    uint64_t counts[TALLY_MAX_EVENTS] = {0};
    size_t members = 0;
    for (size_t i = 0; i < script->words.count && members < TALLY_MAX_EVENTS; i++)
        if (strcmp(script->words.items[i].key, "count") == 0)
            counts[members++] = strtoull(script->words.items[i].value, NULL, 0);
    struct tally_sample sample = {.size = sizeof sample,
                                  NARROW(event),
                                  NARROW(missing),
                                  .time_ns = (int64_t)number(script, "time_ns"),
                                  .stack = script->stack,
                                  NARROW(cpu),
                                  WIDE(period),
                                  WIDE(address),
                                  WIDE(data_address),
                                  WIDE(weight),
                                  .counts = counts};
    script->stack = 0;
    uint64_t step_ns = number(script, "step_ns");
    enum tally_status status = tally_writer_thread(script->writer, &thread, &sample.thread);
    for (uint64_t left = number(script, "repeat"); left && status == TALLY_OK; left--) {
        status = tally_writer_sample(script->writer, &sample);
        sample.time_ns = (int64_t)((uint64_t)sample.time_ns + step_ns);
    }
    return status;
}

static enum tally_status add_reading(struct script *script)
{
    struct tally_reading reading = {
        sizeof reading,        NARROW(known),        NARROW(flags),      WIDE(value),
        WIDE(reference_ns),    WIDE(running_ns),     WIDE(twin_value),   WIDE(twin_running_ns),
        WIDE(tasks),           WIDE(cpus),           WIDE(lost_samples), WIDE(throttles),
        WIDE(dropped_samples), WIDE(dropped_sampled)};
    must(array_push(&script->readings, keep(script, &reading, sizeof reading)));
    return TALLY_OK;
}

static enum tally_status add_checkpoint(struct script *script)
{
    struct tally_checkpoint checkpoint = {
        sizeof checkpoint, .time_ns = (int64_t)number(script, "time_ns"), WIDE(lost_records),
        .readings = script->readings.items, NARROW(flags)};
    script->readings.count = 0;
    return tally_writer_checkpoint(script->writer, &checkpoint);
}

static enum tally_status skip_samples(struct script *script)
{
    return tally_writer_skip_samples(script->writer, (uint32_t)number(script, "event"),
                                     number(script, "samples"), number(script, "sampled"));
}

static enum tally_status add_note(struct script *script)
{
    return tally_writer_note(script->writer, text(script, "key"), text(script, "value"));
}

static enum tally_status flush(struct script *script)
{
    return tally_writer_flush(script->writer);
}

static enum tally_status end_run(struct script *script)
{
    struct tally_outcome outcome = {sizeof outcome,
                                    NARROW(status),
                                    NARROW(known),
                                    NARROW(exit_code),
                                    NARROW(signal),
                                    WIDE(wall_ns),
                                    WIDE(user_ns),
                                    WIDE(system_ns),
                                    WIDE(max_rss_bytes),
                                    .facts = script->facts.items,
                                    .fact_count = script->facts.count};
    script->facts.count = 0;
    enum tally_status status = tally_writer_end_run(script->writer, &outcome);
    arena_free(&script->arena);
    return status;
}

/* Also begins again after a run that was left without its end. */
static enum tally_status open_writer(struct script *script)
{
    struct tally_writer_options options = {sizeof options, NARROW(level), NARROW(chunk_rows),
                                           WIDE(segment_bytes)};
    tally_writer_close(script->writer);
    return tally_writer_open(&script->writer, tally_write_stdio, stdout, &options);
}

static const struct {
    const char *verb;
    enum tally_status (*act)(struct script *);
} VERBS[] = {{"open", open_writer},    {"argument", add_argument},
             {"label", add_label},     {"fact", add_fact},
             {"event", add_event},     {"begin", begin_run},
             {"frame", add_frame},     {"sample", add_samples},
             {"reading", add_reading}, {"checkpoint", add_checkpoint},
             {"skip", skip_samples},   {"note", add_note},
             {"flush", flush},         {"end", end_run}};

int main(void)
{
    static struct script script;
    must(open_writer(&script) == TALLY_OK);
    char *line = NULL;
    size_t capacity = 0;
    const char *failure = NULL;
    unsigned line_number = 0;
    while (!failure && getline(&line, &capacity, stdin) > 0) {
        const char *verb = split_line(&script, keep(&script, line, strlen(line)));
        line_number++;
        size_t i = 0;
        while (i < COUNT_OF(VERBS) && strcmp(VERBS[i].verb, verb) != 0)
            i++;
        if (i == COUNT_OF(VERBS))
            failure = "unknown verb";
        else if (VERBS[i].act(&script) != TALLY_OK)
            failure = script.writer ? tally_writer_error(script.writer)->message : "bad options";
    }
    if (failure)
        fprintf(stderr, "compose: line %u: %s\n", line_number, failure);
    free(line);
    return failure != NULL;
}
