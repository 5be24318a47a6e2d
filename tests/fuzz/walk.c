#include "fuzz/walk.h"

#include "analysis/ledger_words.h"
#include "analysis/profile_gaps.h"
#include "analysis/profile_table.h"
#include "base/cursor.h"
#include "fuzz/fuzz.h"
#include "support/memory.h"

struct walk {
    struct tally_reader *reader;
    struct profile profile; /* of each run's first event */
    bool is_in_segment;
    bool is_in_run;
    uint64_t run_samples;
    struct tally_reading earlier; /* of the first event */
    struct walk_result result;
};

static int read_from_cursor(void *context, void *bytes, size_t size, size_t *got)
{
    struct cursor *cursor = context;
    *got = size < cursor->left ? size : cursor->left;
    if (*got)
        memcpy(bytes, cursor_bytes(cursor, *got), *got);
    return 0;
}

static bool is_string(const char *text)
{
    return text && strlen(text) <= TALLY_MAX_STRING;
}

static void check_dictionaries(const struct tally_reader *reader)
{
#define EACH_ID(dictionary) \
    for (uint32_t id = tally_reader_count(reader, TALLY_DICTIONARY_##dictionary); id; id--)
    EACH_ID(MODULES)
    {
        const struct tally_module *module = tally_reader_module(reader, id);
        REQUIRE(is_string(module->path) && is_string(module->build_id));
    }
    EACH_ID(LOCATIONS)
    {
        const struct tally_location *location = tally_reader_location(reader, id);
        REQUIRE(is_string(location->function) && is_string(location->file));
        REQUIRE(!location->module || tally_reader_module(reader, location->module));
        REQUIRE(location->function_id <= tally_reader_count(reader, TALLY_DICTIONARY_FUNCTIONS));
    }
    EACH_ID(STACKS)
    {
        const struct tally_stack *stack = tally_reader_stack(reader, id);
        const struct tally_stack *parent = tally_reader_stack(reader, stack->parent);
        REQUIRE(stack->parent < id && tally_reader_location(reader, stack->location));
        REQUIRE(stack->depth == (parent ? parent->depth : 0) + 1);
        REQUIRE(stack->depth <= TALLY_MAX_DEPTH);
    }
    EACH_ID(THREADS)
    REQUIRE(is_string(tally_reader_thread(reader, id)->comm));
#undef EACH_ID
}

static void check_samples(const struct tally_reader *reader, const struct tally_item *item)
{
    const struct tally_samples *samples = item->samples;
    for (size_t row = 0; row < samples->count; row++) {
        REQUIRE(samples->event[row] < item->run->event_count);
        uint32_t known = samples->known[row];
        REQUIRE(!(known & ~item->run->events[samples->event[row]]->fields));
#define CHECK(column, field) \
    REQUIRE(known &(field) ? samples->column != NULL : !samples->column || !samples->column[row])
        CHECK(time_ns, TALLY_FIELD_TIME);
        CHECK(thread, TALLY_FIELD_THREAD);
        CHECK(cpu, TALLY_FIELD_CPU);
        CHECK(period, TALLY_FIELD_PERIOD);
        CHECK(stack, TALLY_FIELD_STACK);
        CHECK(address, TALLY_FIELD_ADDRESS);
        CHECK(data_address, TALLY_FIELD_DATA_ADDRESS);
        CHECK(weight, TALLY_FIELD_WEIGHT);
#undef CHECK
        if (samples->thread && samples->thread[row])
            REQUIRE(tally_reader_thread(reader, samples->thread[row]));
        if (samples->stack && samples->stack[row])
            REQUIRE(tally_reader_stack(reader, samples->stack[row]));
    }
}

static void end_run(struct walk *walk, const struct tally_item *item)
{
    const struct tally_summary *summary = item->summary;
    uint64_t readable = 0;
    for (size_t event = 0; event < item->run->event_count; event++) {
        REQUIRE(summary->readable[event]->samples <= summary->recorded[event]->samples);
        readable += summary->readable[event]->samples;
        struct ledger ledger = ledger_of(item->run, event, summary);
        struct ledger_words words;
        ledger_explain(&ledger, &words);
        REQUIRE(*words.total && *words.verdict);
    }
    REQUIRE(readable == walk->run_samples);
    if (item->run->event_count) {
        struct gap_doubts doubts = {0};
        profile_add_damaged(&walk->profile, summary, 0);
        profile_add_gaps(&walk->profile, item->run, summary, 0, &doubts);
    }
    walk->result.runs++;
    walk->result.unsound_runs += summary->outcome->status >= TALLY_RUN_INCOMPLETE;
    walk->result.samples += readable;
}

static void take_item(struct walk *walk, const struct tally_item *item)
{
    if (item->kind == TALLY_ITEM_PROBLEM) {
        walk->result.problems++;
        snprintf(walk->result.message, sizeof walk->result.message, "%s", item->problem->message);
        return;
    }
    bool is_segment_part = item->kind >= TALLY_ITEM_SAMPLES && item->kind <= TALLY_ITEM_SEGMENT_END;
    REQUIRE(item->run && walk->is_in_run == (item->kind != TALLY_ITEM_RUN_BEGIN));
    REQUIRE(walk->is_in_segment == is_segment_part);
    walk->is_in_run = item->kind != TALLY_ITEM_RUN_END;
    walk->is_in_segment =
        item->kind >= TALLY_ITEM_SEGMENT_BEGIN && item->kind <= TALLY_ITEM_CHECKPOINT;

    if (item->kind == TALLY_ITEM_RUN_BEGIN) {
        walk->run_samples = 0;
        walk->earlier = (struct tally_reading){0};
    } else if (item->kind == TALLY_ITEM_SAMPLES) {
        check_samples(walk->reader, item);
        walk->run_samples += item->samples->count;
        profile_add_samples(&walk->profile, item->samples, 0);
    } else if (item->kind == TALLY_ITEM_CHECKPOINT && item->run->event_count) {
        ledger_between(item->run, 0, &walk->earlier, item->checkpoint->readings[0]);
        walk->earlier = *item->checkpoint->readings[0];
    } else if (item->kind == TALLY_ITEM_SEGMENT_END) {
        check_dictionaries(walk->reader);
        profile_end_segment(&walk->profile, walk->reader);
    } else if (item->kind == TALLY_ITEM_RUN_END) {
        end_run(walk, item);
    }
}

static void tabulate(const struct profile *profile)
{
    struct profile_table table = {.by = PROFILE_BY_FUNCTION};
    profile_table_add(&table, profile);
    profile_table_sort(&table, true);
    profile_table_free(&table);
    free(profile_inclusive(profile));
}

struct walk_result walk_recording(const uint8_t *bytes, size_t size, uint32_t fields,
                                  unsigned detail)
{
    struct cursor input = cursor_over(bytes, size);
    struct names names = {0};
    struct walk walk = {0};
    profile_init(&walk.profile, &names, detail);
    must(tally_reader_open(&walk.reader, read_from_cursor, &input) == TALLY_OK);
    tally_reader_want(walk.reader, fields | profile_fields(detail));

    const struct tally_item *item;
    while ((walk.result.status = tally_reader_next(walk.reader, &item)) == TALLY_OK)
        take_item(&walk, item);
    if (walk.result.status == TALLY_END) {
        REQUIRE(!walk.is_in_run);
        tabulate(&walk.profile);
    } else {
        snprintf(walk.result.message, sizeof walk.result.message, "%s",
                 tally_reader_error(walk.reader)->message);
        REQUIRE(*walk.result.message);
    }
    tally_reader_close(walk.reader);
    profile_free(&walk.profile);
    names_free(&names);
    return walk.result;
}
