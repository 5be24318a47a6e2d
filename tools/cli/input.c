#include "cli/input.h"

#include "cli/destination.h"
#include "cli/input_choice.h"
#include "cli/input_filter.h"
#include "cli/input_source.h"
#include "cli/input_trouble.h"
#include "cli/message.h"
#include "cli/vocabulary.h"
#include "support/memory.h"
#include "support/number.h"

#include <unistd.h>

/* The copy of a run that later ones are said to repeat. */
struct original {
    uint64_t run_number;
    bool is_whole;
};

struct input {
    const struct selection *selection;
    uint32_t fields;
    unsigned flags;
    ARRAY(struct source) sources;
    struct choice choice;
    struct filter filter;
    struct trouble trouble;

    bool is_started; /* the last pass is under way */
    bool is_counted;
    bool is_over;
    bool has_failed;
    bool has_damage;
    bool has_matches;

    /* The pass. */
    size_t file;
    struct tally_reader *reader;
    struct interner run_ids;
    ARRAY(struct original) originals; /* by number in run_ids */

    /* The run. */
    bool is_selected;
    bool filters_rows;
    struct original *original; /* if the run is one */
    char run_id[TALLY_RUN_ID_TEXT_SIZE];
    ARRAY(struct tally_sum) matched;
    struct input_item item;
};

static bool add_source(struct input *input, const char *path)
{
    struct source source;
    bool is_usable = source_init(&source, path);
    for (size_t i = 0; !source.path && i < input->sources.count; i++)
        if (!input->sources.items[i].path)
            usage_error("standard input (-) can be read only once");
    must(array_push(&input->sources, source));
    return is_usable;
}

struct input *input_open(struct operands paths, const struct selection *selection, uint32_t fields,
                         unsigned flags)
{
    static const struct selection EVERYTHING = {0};
    struct input *input = must_alloc(1, sizeof *input);
    input->selection = selection ? selection : &EVERYTHING;
    input->choice.selection = input->filter.selection = input->selection;
    input->fields = fields;
    input->flags = flags;
    for (size_t i = 0; i < paths.count && !input->has_failed; i++)
        input->has_failed = !add_source(input, paths.items[i]);
    if (!paths.count && access(DEFAULT_RECORDING, F_OK) != 0) {
        message("there is no %s here; name a recording, or make one with tally record -- COMMAND",
                DEFAULT_RECORDING);
        input->has_failed = true;
    } else if (!paths.count) {
        input->has_failed = !add_source(input, DEFAULT_RECORDING);
    }
    return input;
}

static void tell_reader_what_is_wanted(struct input *input)
{
    uint32_t filtered = selection_fields(input->selection);
    uint32_t fields = input->fields | filtered | (filtered ? TALLY_FIELD_PERIOD : 0);
    tally_reader_want(input->reader, input->is_started && input->is_selected ? fields : 0);
}

void input_want(struct input *input, uint32_t fields)
{
    input->fields = fields;
    if (input->reader)
        tell_reader_what_is_wanted(input);
}

static void begin_pass(struct input *input)
{
    input->file = 0;
    input->originals.count = 0;
    interner_free(&input->run_ids);
    choice_begin_pass(&input->choice);
}

static void report_failure(const struct source *source, const struct tally_error *error)
{
    if (error->status == TALLY_NO_MEMORY)
        out_of_memory();
    if (error->status == TALLY_IO_ERROR)
        message("%s: %s", source->name, strerror(error->system_error));
    else if (error->status == TALLY_NOT_A_RECORDING)
        message("%s: %s", source->name, error->message);
    else
        message("%s: at byte %s: %s", source->name, number_grouped(error->offset).text,
                error->message);
}

/* The library's next item, from file to file. */
static const struct tally_item *read_item(struct input *input)
{
    for (; !input->has_failed && input->file < input->sources.count; input->file++) {
        struct source *source = &input->sources.items[input->file];
        if (!input->reader) {
            if (!source_begin(source, input->is_started))
                break;
            must(tally_reader_open(&input->reader, source_read, source) == TALLY_OK);
        }
        const struct tally_item *item;
        enum tally_status status = tally_reader_next(input->reader, &item);
        if (status == TALLY_OK)
            return item;
        if (status != TALLY_END) {
            report_failure(source, tally_reader_error(input->reader));
            break;
        }
        tally_reader_close(input->reader);
        input->reader = NULL;
        source_end(source);
    }
    input->has_failed |= input->file < input->sources.count;
    return NULL;
}

/* A copy that is cut or damaged must not cost a later one, which may be whole. */
static bool is_skipped_repeat(struct input *input)
{
    uint32_t number;
    if (!input->run_id[0])
        return false;
    must(interner_add(&input->run_ids, input->item.run->id, TALLY_RUN_ID_SIZE, &number));
    must(array_resize(&input->originals, input->run_ids.keys.count));
    struct original *original = &input->originals.items[number];
    bool is_skipped = original->is_whole && input->flags & INPUT_SKIP_REPEATS;
    if (original->run_number && input->is_started && !(input->flags & INPUT_QUIET))
        trouble_repeat(&input->trouble, &input->item, original->run_number, is_skipped);
    if (!original->is_whole) {
        original->run_number = input->item.run_number;
        input->original = original;
    }
    return is_skipped;
}

static bool is_whole(const struct tally_summary *summary)
{
    uint32_t status = summary->outcome->status;
    return status != TALLY_RUN_INCOMPLETE && status != TALLY_RUN_DAMAGED;
}

static void begin_run(struct input *input, const struct tally_run *run)
{
    static const uint8_t NO_ID[TALLY_RUN_ID_SIZE] = {0};
    input->run_id[0] = '\0';
    input->original = NULL;
    if (memcmp(run->id, NO_ID, sizeof NO_ID) != 0)
        tally_run_id_format(run->id, input->run_id);
    input->is_selected = choice_takes(&input->choice, run);
    input->item.run_number = input->choice.runs;
    input->item.event_selected = input->choice.event_selected.items;
    input->is_selected = input->is_selected && !is_skipped_repeat(input);
    tell_reader_what_is_wanted(input);

    input->filters_rows = selection_filters_samples(input->selection);
    for (size_t event = 0; input->is_selected && event < run->event_count; event++)
        if (run->events[event]->flags & TALLY_EVENT_SAMPLED && !input->item.event_selected[event])
            input->filters_rows = true;
    input->matched.count = 0;
    if (selection_filters_samples(input->selection))
        must(array_resize(&input->matched, run->event_count + 1));
}

/* Reads the next item of any run into input->item. */
static bool advance(struct input *input)
{
    const struct tally_item *read = read_item(input);
    if (!read)
        return false;
    struct input_item *item = &input->item;
    *item = (struct input_item){.kind = read->kind,
                                .offset = read->offset,
                                .path = input->sources.items[input->file].name,
                                .file = input->file,
                                .reader = input->reader,
                                .run = read->run,
                                .run_number = input->choice.runs,
                                .run_id = input->run_id,
                                .event_selected = input->choice.event_selected.items,
                                .samples = read->samples,
                                .batch = read->samples,
                                .checkpoint = read->checkpoint,
                                .problem = read->problem,
                                .summary = read->summary};
    if (read->kind == TALLY_ITEM_RUN_BEGIN)
        begin_run(input, read->run);
    if (read->kind == TALLY_ITEM_RUN_END) {
        item->matched = input->matched.items;
        if (input->original)
            input->original->is_whole = is_whole(read->summary);
    }
    return true;
}

static void count_runs_if_needed(struct input *input)
{
    if (input->is_counted || !choice_counts_back(input->selection))
        return;
    for (begin_pass(input); advance(input);)
        continue;
    input->choice.labelled_in_all = input->choice.labelled;
    input->is_counted = true;
}

void input_prescan(struct input *input, input_visit_fn *visit, void *context)
{
    count_runs_if_needed(input);
    for (begin_pass(input); advance(input);)
        if (input->item.kind == TALLY_ITEM_RUN_BEGIN && input->is_selected)
            visit(context, &input->item);
}

/* Notes what the item means for the exit code, and says whether the caller gets it. */
static bool accept_item(struct input *input)
{
    struct input_item *item = &input->item;
    bool reports = !(input->flags & INPUT_QUIET);
    /* A run whose description is lost might have been one of those asked for. */
    bool matters =
        !item->run || input->is_selected || (!input->run_id[0] && !input->selection->runs.count);
    if (item->kind == TALLY_ITEM_PROBLEM && matters) {
        input->has_damage = true;
        if (reports)
            trouble_add(&input->trouble, item);
        return input->flags & INPUT_PROBLEMS && (!item->run || input->is_selected);
    }
    if (item->kind == TALLY_ITEM_RUN_END && matters) {
        input->has_damage |= !is_whole(item->summary);
        if (reports)
            trouble_end_run(&input->trouble, item);
    }
    if (!input->is_selected)
        return false;
    if (item->kind == TALLY_ITEM_SEGMENT_BEGIN) {
        filter_begin_segment(&input->filter);
        if (reports && (input->fields | selection_fields(input->selection)) & TALLY_FIELD_TIME)
            trouble_rounded_times(&input->trouble, item);
    }
    if (item->kind != TALLY_ITEM_SAMPLES)
        return true;
    bool has_rows = input->filters_rows ? filter_batch(&input->filter, item, input->matched.items)
                                        : item->samples->count != 0;
    input->has_matches |= has_rows;
    return has_rows && input->fields;
}

static void conclude(struct input *input)
{
    input->is_over = true;
    trouble_finish(&input->trouble);
    if (input->has_failed)
        return;
    if (!input->choice.runs) {
        /* Damage that spared nothing has been reported, and is still damage. */
        input->has_failed = !input->has_damage || input->flags & INPUT_NEEDS_RUN;
        if (input->has_failed)
            message(input->has_damage ? "no run could be read" : "the input holds no run");
        return;
    }
    choice_report(&input->choice);
    input->has_failed = !input->choice.chosen;
    if (!input->has_failed && !input->has_matches && selection_filters_samples(input->selection)) {
        char *filters = selection_filter_text(input->selection);
        message("no sample matches %s", filters);
        free(filters);
    }
}

const struct input_item *input_next(struct input *input)
{
    if (!input->is_started) {
        count_runs_if_needed(input);
        begin_pass(input);
        input->is_started = true;
    }
    while (advance(input))
        if (accept_item(input))
            return &input->item;
    if (!input->is_over)
        conclude(input);
    return NULL;
}

bool input_failed(const struct input *input)
{
    return input->has_failed;
}

int input_close(struct input *input)
{
    int code = input->has_failed ? EXIT_FAILED : input->has_damage ? EXIT_DAMAGED : EXIT_DONE;
    tally_reader_close(input->reader);
    for (size_t i = 0; i < input->sources.count; i++)
        source_free(&input->sources.items[i]);
    array_free(&input->sources);
    choice_free(&input->choice);
    filter_free(&input->filter);
    interner_free(&input->run_ids);
    array_free(&input->originals);
    array_free(&input->matched);
    free(input);
    return code;
}

const char *run_status_name(uint32_t status)
{
    return name_in(RUN_STATUS_NAMES, status, "unknown");
}
