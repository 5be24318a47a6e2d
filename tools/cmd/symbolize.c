/* tally symbolize: add names, lines and inline frames to a recording. */
#include "cli/destination.h"
#include "cli/message.h"
#include "cmd/symbolize/renaming.h"
#include "support/memory.h"

#include <dirent.h>
#include <errno.h>

struct settings {
    text_list debug_dirs;
    struct selection selection;
    struct destination_options destination;
};

static const struct option_spec OPTIONS[] = {
    {0, "debug-dir", "DIR",
     "also look for binaries and debug files anywhere below DIR, under any name; may be repeated",
     option_texts, offsetof(struct settings, debug_dirs)},
    {0}};

static const struct command COMMAND = {
    .name = "symbolize",
    .synopsis = "[OPTION...] [FILE...] -o OUT",
    .summary = "add names, lines and inline frames from binaries matched by build ID",
    .description =
        "Copies a recording, looking every address up again. It tries the recorded paths, "
        "/usr/lib/debug, ~/.debug and each --debug-dir, and never the network. Only a file with "
        "the recorded build ID is used, so a rebuilt program is refused. Where nothing is found, "
        "the recorded names stay.\n"
        "What it found for each module goes to standard error.",
    .groups = {{"Options", OPTIONS},
               {NULL, DESTINATION_OPTIONS, offsetof(struct settings, destination)},
               {"Select runs", RUN_OPTIONS, offsetof(struct settings, selection)}},
    .examples = {{"tally symbolize -o lines.tally",
                  "Add source lines and inline frames to recording.tally."},
                 {"tally symbolize server.tally --debug-dir build/ -o named.tally",
                  "Name a stripped program's addresses from the debug files of its build."}}};

static void check_folders(const text_list *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        DIR *folder = opendir(folders->items[i]);
        if (!folder)
            fail("--debug-dir %s: %s; give the folder that holds the binaries or debug files",
                 folders->items[i], strerror(errno));
        closedir(folder);
    }
}

/* False after a message. */
static bool copy_runs(struct input *input, const struct destination_options *options,
                      struct renaming *renaming)
{
    struct destination *destination = destination_open(options, DESTINATION_REWRITE);
    struct tally_writer *writer;
    must(tally_writer_open(&writer, destination_write, destination, NULL) == TALLY_OK);
    struct rewrite_hooks hooks = {.context = renaming, .replace_frame = renaming_replace_frame};
    enum tally_status status = rewrite_runs(input, writer, &hooks);
    if (status != TALLY_OK && status != TALLY_IO_ERROR)
        message("%s: %s", destination_name(destination), tally_writer_error(writer)->message);
    tally_writer_close(writer);
    if (status == TALLY_OK && !input_failed(input))
        return destination_close(destination);
    destination_abandon(destination);
    return false;
}

int main(int argc, char **argv)
{
    static struct settings settings;
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    if (!settings.destination.path)
        usage_error("say where to write the result, with -o FILE");
    check_folders(&settings.debug_dirs);

    static struct renaming renaming;
    renaming.modules.search = (struct debug_search){.folders = settings.debug_dirs.items,
                                                    .folder_count = settings.debug_dirs.count,
                                                    .perf_cache = true,
                                                    .index = debug_index_new()};
    struct input *input = input_open(files, &settings.selection, TALLY_FIELD_ALL, INPUT_NEEDS_RUN);
    bool is_written = !input_failed(input) && copy_runs(input, &settings.destination, &renaming);
    if (is_written) {
        struct output *report = output_open_stderr();
        modules_report(&renaming.modules, report);
        output_close(report);
    }

    int code = input_close(input);
    modules_free(&renaming.modules);
    debug_index_free(renaming.modules.search.index);
    selection_free(&settings.selection);
    array_free(&settings.debug_dirs);
    return is_written ? code : EXIT_FAILED;
}
