/* tally import: perf.data files and `perf stat -x` output become runs. */
#include "import/import.h"
#include "cli/destination.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/text.h"
#include "cmd/import/inputs.h"
#include "support/memory.h"
#include "support/number.h"

#include <errno.h>
#include <unistd.h>

struct settings {
    struct destination_options destination;
    label_list labels;
    bool quiet;
    text_list debug_dirs;
    const char *kallsyms;
    bool trust_paths;
    bool lines;
};

static const struct option_spec RUN_OPTIONS[] = {{0, "label", "KEY=VALUE",
                                                  "label every run; may be repeated", option_label,
                                                  offsetof(struct settings, labels)},
                                                 {'q', "quiet", NULL, "do not say what was written",
                                                  option_flag, offsetof(struct settings, quiet)},
                                                 {0}};

static const struct option_spec NAME_OPTIONS[] = {
    {0, "debug-dir", "DIR", "also look here for binaries and debug files; may be repeated",
     option_texts, offsetof(struct settings, debug_dirs)},
    {0, "kallsyms", "FILE", "name the kernel's functions from this copy of /proc/kallsyms",
     option_text, offsetof(struct settings, kallsyms)},
    {0, "trust-paths", NULL,
     "where no build ID was recorded, take names from the file that is at the same path now",
     option_flag, offsetof(struct settings, trust_paths)},
    {0, "lines", NULL, "also store source lines and inline frames", option_flag,
     offsetof(struct settings, lines)},
    {0}};

static const struct command COMMAND = {
    .name = "import",
    .synopsis = "[OPTION...] [FILE...]",
    .summary = "make a recording from perf.data or perf stat -x output",
    .description =
        "Reads what perf record, perf stat record or perf stat -x wrote, and tells them apart by "
        "content. perf is not needed. FILE is perf.data by default, - is standard input, and a "
        "folder from perf record --threads will do. It is never changed.\n"
        "Function names are stored in the recording. They come only from binaries whose build ID "
        "is the recorded one: at the recorded path, under --debug-dir, or in ~/.debug. What a "
        "recording has no place for, such as branch stacks, is counted and named.\n"
        "Input from a pipe, and a large file that is out of time order, pass through a scratch "
        "file in TMPDIR, or else /var/tmp.",
    .groups = {{"Output", DESTINATION_OPTIONS, offsetof(struct settings, destination)},
               {NULL, RUN_OPTIONS},
               {"Names", NAME_OPTIONS}},
    .examples = {{"tally import perf.data -o run.tally", "Convert one file."},
                 {"tally import old.data --label version=1.2 -o history.tally --append",
                  "Add a file to an archive."},
                 {"tally import perf.data --debug-dir symbols/ --kallsyms kallsyms.txt -o a.tally",
                  "Name the functions in a file from another machine."},
                 {"perf stat -x, -o counts.csv make && tally import counts.csv -o make.tally",
                  "Keep perf stat's counts."}},
};

static void show_remark(void *context, const char *text)
{
    const struct import_input *input = context;
    message("%s: %s", input->name, text);
}

static void show_progress(void *context, const char *step, uint64_t done, uint64_t total)
{
    const struct import_input *input = context;
    progress_show("%s: %s, %.0f%%", input->name, step, 100.0 * (double)done / (double)total);
}

static void require_readable(const char *option, const char *path)
{
    if (path && access(path, R_OK))
        fail("cannot read %s %s: %s", option, path, strerror(errno));
}

static struct import_result import_path(const char *path, const struct settings *settings,
                                        struct tally_writer *writer)
{
    const char *output = settings->destination.path;
    struct import_input input = import_input_open(path, output ? output : DEFAULT_RECORDING);
    struct import_options options = {
        .writer = writer,
        .labels = settings->labels.items,
        .label_count = settings->labels.count,
        .binaries = {.trust_paths = settings->trust_paths,
                     .debug_dirs = settings->debug_dirs.items,
                     .debug_dir_count = settings->debug_dirs.count,
                     .kallsyms = settings->kallsyms ? settings->kallsyms : input.kallsyms},
        .lines = settings->lines,
        .new_run_id = new_run_id,
        .remark = show_remark,
        .progress = show_progress,
        .context = &input};
    struct import_result result =
        import_sources(input.sources.items, input.sources.count, &options);
    /* The destination reports its own failures. */
    if (result.failure && tally_writer_error(writer)->status != TALLY_IO_ERROR)
        message("cannot import %s: %s", input.name, result.failure);
    free(result.failure);
    import_input_close(&input);
    return result;
}

static enum exit_code import_all(struct operands files, const struct settings *settings)
{
    struct destination *to = destination_open(&settings->destination, DESTINATION_REWRITE);
    struct tally_writer *writer;
    must(tally_writer_open(&writer, destination_write, to, NULL) == TALLY_OK);
    struct import_result all = {IMPORT_DONE};
    for (size_t i = 0; i < (files.count ? files.count : 1) && all.status != IMPORT_FAILED; i++) {
        struct import_result one =
            import_path(files.count ? files.items[i] : "perf.data", settings, writer);
        all.status = one.status > all.status ? one.status : all.status;
        all.runs += one.runs;
        all.samples += one.samples;
    }
    uint64_t bytes = tally_writer_offset(writer);
    tally_writer_close(writer);
    progress_clear();

    const char *name = destination_name(to);
    if (all.status == IMPORT_FAILED)
        destination_abandon(to);
    if (all.status == IMPORT_FAILED || !destination_close(to))
        return EXIT_FAILED;
    if (!settings->quiet)
        message("wrote %s run%s with %s sample%s to %s (%s)", number_grouped(all.runs).text,
                plural(all.runs), all.samples ? number_grouped(all.samples).text : "no",
                plural(all.samples), name, number_bytes(bytes).text);
    return all.status == IMPORT_SALVAGED ? EXIT_DAMAGED : EXIT_DONE;
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    require_readable("--kallsyms", settings.kallsyms);
    for (size_t i = 0; i < settings.debug_dirs.count; i++)
        require_readable("--debug-dir", settings.debug_dirs.items[i]);

    enum exit_code code = import_all(files, &settings);
    label_list_free(&settings.labels);
    array_free(&settings.debug_dirs);
    return (int)code;
}
