/* Opening, writing and closing an output. output_text.c fills it. */
#include "cli/output.h"

#include "cli/files.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/replacement.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

const struct option_spec OUTPUT_OPTIONS[] = {{'o', "output", "FILE",
                                              "write to FILE instead of standard output",
                                              option_text, offsetof(struct output_options, path)},
                                             {0}};

static _Noreturn void fail_to_write(const char *name, int error)
{
    if (error == EPIPE) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    fail("cannot write %s: %s", name, strerror(error));
}

static struct output *output_on(int descriptor, const char *name)
{
    const char *no_colour = getenv("NO_COLOR");
    struct output *output = must_alloc(1, sizeof *output);
    output->descriptor = descriptor;
    output->name = name;
    output->is_terminal = isatty(descriptor);
    output->has_colour = output->is_terminal && !(no_colour && *no_colour) && !terminal_is_dumb();
    return output;
}

static void refuse_inputs(const struct stat *file, const char *name, struct operands inputs)
{
    for (size_t i = 0; i < inputs.count && S_ISREG(file->st_mode); i++) {
        struct stat input;
        if (strcmp(inputs.items[i], "-") == 0
                ? file_is_open_as(file, STDIN_FILENO)
                : stat(inputs.items[i], &input) == 0 && file_is_same(file, &input))
            fail("%s is also an input, and would be overwritten; choose another output", name);
    }
}

static void refuse_recording(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (file_start(descriptor) == FILE_STARTS_AS_RECORDING)
        fail("%s is a recording, and would be overwritten; -o names the output, not the input",
             path);
    close(descriptor);
}

static struct output *open_stdout(struct operands inputs)
{
    struct stat file;
    if (fstat(STDOUT_FILENO, &file) != 0)
        fail_to_write("standard output", errno);
    refuse_inputs(&file, "standard output", inputs);
    return output_on(STDOUT_FILENO, "standard output");
}

static struct output *open_in_place(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        fail_to_write(path, errno);
    return output_on(descriptor, path);
}

static mode_t mode_for_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

struct output *output_open(const char *path, struct operands inputs)
{
    file_survive_signal(SIGXFSZ);
    if (!path || strcmp(path, "-") == 0)
        return open_stdout(inputs);
    if (!*path)
        usage_error("the output's name is empty");

    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (!exists && errno != ENOENT)
        fail_to_write(path, errno);
    if (exists) {
        refuse_inputs(&file, path, inputs);
        if (file_is_open_as(&file, STDOUT_FILENO))
            return open_stdout(inputs);
        if (!S_ISREG(file.st_mode))
            return open_in_place(path);
        refuse_recording(path);
        if (access(path, W_OK) != 0)
            fail_to_write(path, errno);
    }

    struct replacement *replacement = replacement_begin(path);
    if (!replacement && exists && errno == EACCES)
        return open_in_place(path); /* the file may be written, though its folder may not */
    if (!replacement)
        fail_to_write(path, errno);
    (void)fchmod(replacement->descriptor, exists ? file.st_mode & 0777 : mode_for_new_file());
    struct output *output = output_on(replacement->descriptor, path);
    output->replacement = replacement;
    return output;
}

struct output *output_open_stderr(void)
{
    return output_on(STDERR_FILENO, NULL);
}

void output_flush(struct output *output)
{
    must(!output->pending.failed);
    if (output->is_terminal)
        progress_clear();
    int error = file_write_all(output->descriptor, output->pending.bytes, output->pending.size);
    if (error && output->name)
        fail_to_write(output->name, error);
    output->pending.size = 0;
}

void output_close(struct output *output)
{
    output_flush(output);
    /* Some file systems report errors only on close. Closing a copy leaves standard output open. */
    int copy = dup(output->descriptor);
    int error = copy >= 0 && close(copy) != 0 ? errno : 0;
    if (!error && output->replacement)
        error = replacement_install(output->replacement, true);
    if (error && output->name)
        fail_to_write(output->name, error);
    output_discard(output);
}

void output_discard(struct output *output)
{
    if (output->descriptor > STDERR_FILENO)
        close(output->descriptor);
    replacement_free(output->replacement);
    buffer_free(&output->pending);
    free(output);
}

size_t output_columns(const struct output *output)
{
    return file_terminal_columns(output->descriptor);
}
