#include "cli/destination.h"
#include "cli/message.h"
#include "cli/rewrite.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

struct settings {
    struct destination_options destination;
    struct selection selection;
    label_list labels;
    text_list removed_labels;
    int64_t level;
    uint64_t resolution_ns;
};

static const char *set_resolution(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    int64_t ns = 0;
    bool has_unit = value[strspn(value, "0123456789.")] != '\0';
    if (has_unit && number_parse_duration(value, 1, &ns))
        for (int64_t power = 1; power <= 1000000000; power *= 10)
            if (ns == power) {
                *(uint64_t *)field = (uint64_t)ns;
                return NULL;
            }
    return "1us, 1ms or another power of ten from 1ns to 1s";
}

static const char *const RESOLUTIONS[] = {"1us", "1ms", NULL};

static const struct option_spec OPTIONS[] = {
    {0, "label", "KEY=VALUE", "set this label on every run, in place of any value that it had",
     option_label, offsetof(struct settings, labels)},
    {0, "remove-label", "KEY", "take this label off every run", option_texts,
     offsetof(struct settings, removed_labels)},
    {0, "level", "N", "compress from 1 (fastest) to 9 (smallest, the default)", option_integer,
     offsetof(struct settings, level), .min = 1, .max = 9},
    {0, "time-resolution", "TIME",
     "round the samples' times down to 1us or 1ms, for a smaller file; this cannot be undone",
     set_resolution, offsetof(struct settings, resolution_ns), .choices = RESOLUTIONS},
    {0}};

static const struct command COMMAND = {
    .name = "repack",
    .synopsis = "[OPTION...] [FILE...] -o OUT",
    .summary = "select, relabel, merge, recompress or salvage runs into a new recording",
    .description =
        "Runs are copied whole, with their IDs, checkpoints and notes, so that their true totals "
        "stay true. OUT appears only once it is complete; with --force it may be one of the "
        "inputs.\n"
        "From a damaged or cut file, repack saves all that can be read, and exits with 3. The new "
        "file is sound, and its runs stay marked as damaged or incomplete.",
    .groups = {{"Output", DESTINATION_OPTIONS, offsetof(struct settings, destination)},
               {"Changes", OPTIONS},
               {"Select runs", RUN_OPTIONS, offsetof(struct settings, selection)}},
    .examples = {{"tally repack monday.tally tuesday.tally -o week.tally", "Merge two archives."},
                 {"tally repack runs.tally --run 3-5 --label build=lto -o lto.tally",
                  "Take out three runs and label them."},
                 {"tally repack broken.tally -o saved.tally", "Save what survives."},
                 {"tally repack big.tally --time-resolution 1ms -o small.tally",
                  "Give up exact sample times for a smaller archive."}},
};

struct edit {
    const struct settings *settings;
    ARRAY(struct tally_pair) labels;
    uint64_t runs;
    bool *was_removed; /* per --remove-label */
};

static void set_label(struct edit *edit, struct tally_pair label)
{
    bool is_set = false;
    for (size_t i = 0; i < edit->labels.count; i++)
        if (strcmp(edit->labels.items[i].key, label.key) == 0) {
            edit->labels.items[i] = label;
            is_set = true;
        }
    if (!is_set)
        must(array_push(&edit->labels, label));
}

static void edit_run(void *context, const struct input_item *item, struct tally_run *run)
{
    (void)item;
    struct edit *edit = context;
    const struct settings *settings = edit->settings;
    edit->runs++;
    edit->labels.count = 0;
    for (size_t i = 0; i < run->label_count; i++) {
        bool is_removed = false;
        for (size_t j = 0; j < settings->removed_labels.count; j++)
            if (strcmp(settings->removed_labels.items[j], run->labels[i].key) == 0)
                is_removed = edit->was_removed[j] = true;
        if (!is_removed)
            must(array_push(&edit->labels, run->labels[i]));
    }
    for (size_t i = 0; i < settings->labels.count; i++)
        set_label(edit, settings->labels.items[i]);
    run->labels = edit->labels.items;
    run->label_count = edit->labels.count;

    /* Times that are already coarser must not claim to be finer. */
    uint64_t before = run->time_resolution_ns ? run->time_resolution_ns : 1;
    if (settings->resolution_ns && settings->resolution_ns % before == 0)
        run->time_resolution_ns = settings->resolution_ns;
}

/* False after a message. */
static bool write_runs(struct input *input, struct destination *destination, struct edit *edit,
                       uint64_t *size)
{
    struct tally_writer_options options = {sizeof options,
                                           .level = (uint32_t)edit->settings->level};
    struct tally_writer *writer;
    must(tally_writer_open(&writer, destination_write, destination, &options) == TALLY_OK);
    struct rewrite_hooks hooks = {.context = edit, .edit_run = edit_run};
    enum tally_status status = rewrite_runs(input, writer, &hooks);
    if (status != TALLY_OK && status != TALLY_IO_ERROR)
        message("%s: %s", destination_name(destination), tally_writer_error(writer)->message);
    *size = tally_writer_offset(writer);
    tally_writer_close(writer);
    return status == TALLY_OK && !input_failed(input);
}

static bool repack(struct input *input, const struct settings *settings)
{
    struct destination *destination = destination_open(&settings->destination, DESTINATION_REWRITE);
    const char *name = destination_name(destination);
    struct edit edit = {settings, .was_removed = must_alloc(settings->removed_labels.count, 1)};
    uint64_t size;
    bool is_done = write_runs(input, destination, &edit, &size);
    if (is_done)
        is_done = destination_close(destination);
    else
        destination_abandon(destination);

    for (size_t i = 0; is_done && i < settings->removed_labels.count; i++)
        if (!edit.was_removed[i])
            message("no run had the label %s", settings->removed_labels.items[i]);
    if (is_done)
        message("wrote %s run%s (%s) to %s", number_grouped(edit.runs).text, plural(edit.runs),
                number_bytes(size).text, name);
    array_free(&edit.labels);
    free(edit.was_removed);
    return is_done;
}

int main(int argc, char **argv)
{
    struct settings settings = {.level = 9};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    if (!settings.destination.path)
        usage_error("name the new recording with -o OUT, or standard output with -o -");

    struct input *input = input_open(files, &settings.selection, TALLY_FIELD_ALL, INPUT_NEEDS_RUN);
    bool is_done = !input_failed(input) && repack(input, &settings);
    int code = input_close(input);

    selection_free(&settings.selection);
    label_list_free(&settings.labels);
    array_free(&settings.removed_labels);
    return is_done ? code : EXIT_FAILED;
}
