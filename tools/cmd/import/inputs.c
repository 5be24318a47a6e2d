#include "cmd/import/inputs.h"

#include "cli/message.h"
#include "cli/progress.h"
#include "import/import.h"
#include "support/memory.h"
#include "support/number.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPOOL_BLOCK_BYTES = 256 * 1024 };

static struct sigaction usual_interrupt;

/* In `perf record -o - | tally import -`, Ctrl-C is meant for perf, which then ends its output. */
static void pass_over_interrupt(int signal)
{
    sigaction(signal, &usual_interrupt, NULL);
}

/* Fewer bytes than `size` only at the end. */
static size_t read_block(int descriptor, uint8_t *block, size_t size, const char *name)
{
    size_t done = 0;
    for (ssize_t got = 1; got && done < size;) {
        got = read(descriptor, block + done, size - done);
        if (got < 0 && errno != EINTR)
            fail("cannot read %s: %s", name, strerror(errno));
        done += got > 0 ? (size_t)got : 0;
    }
    return done;
}

static struct source spool(int descriptor, const char *name)
{
    struct sigaction once = {.sa_handler = pass_over_interrupt};
    sigaction(SIGINT, &once, &usual_interrupt);
    uint8_t *block = must_alloc(SPOOL_BLOCK_BYTES, 1);
    struct source copy;
    int error = scratch_open(&copy);
    for (size_t size = SPOOL_BLOCK_BYTES; !error && size == SPOOL_BLOCK_BYTES;) {
        size = read_block(descriptor, block, SPOOL_BLOCK_BYTES, name);
        bool is_refused = !copy.size && import_refusal(block, size);
        error = scratch_append(&copy, block, size);
        if (is_refused)
            break; /* the importer will say why */
        progress_show("%s: %s read", name, number_bytes(copy.size).text);
    }
    free(block);
    sigaction(SIGINT, &usual_interrupt, NULL);
    if (error)
        fail("cannot keep a copy of %s in %s: %s; set TMPDIR to another folder", name,
             scratch_folder(), strerror(error));
    return copy;
}

static void refuse_to_replace(const struct stat *input, const char *name, const char *output_path)
{
    struct stat output;
    int unknown =
        strcmp(output_path, "-") ? stat(output_path, &output) : fstat(STDOUT_FILENO, &output);
    if (!unknown && output.st_dev == input->st_dev && output.st_ino == input->st_ino)
        usage_error("%s is both the input and the output; name another file with -o", name);
}

/* Takes over the descriptor. */
static void add_source(struct import_input *input, int descriptor, const char *name,
                       const char *output_path)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status))
        fail("cannot open %s: %s", name, strerror(errno));
    if (isatty(descriptor))
        usage_error("%s is a terminal; name a file, or pipe one in", name);
    off_t start = S_ISREG(status.st_mode) ? lseek(descriptor, 0, SEEK_CUR) : -1;
    if (start < 0 || start > status.st_size) {
        must(array_push(&input->sources, spool(descriptor, name)));
        close(descriptor);
        return;
    }
    refuse_to_replace(&status, name, output_path);
    struct source source = {.descriptor = descriptor,
                            .start = (uint64_t)start,
                            .size = (uint64_t)(status.st_size - start)};
    must(array_push(&input->sources, source));
}

/* False if there is no such file. Frees the path. */
static bool add_part(struct import_input *input, char *path, const char *output_path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool exists = descriptor >= 0 || errno != ENOENT;
    if (exists)
        add_source(input, descriptor, path, output_path);
    free(path);
    return exists;
}

static int is_part(const struct dirent *entry)
{
    const char *number = strncmp(entry->d_name, "data.", 5) ? "" : entry->d_name + 5;
    return *number && !number[strspn(number, "0123456789")];
}

static void add_parts(struct import_input *input, const char *folder, const char *output_path)
{
    struct dirent **parts;
    int count = scandir(folder, &parts, is_part, alphasort);
    if (count < 0)
        fail("cannot list %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (!add_part(input, must_format("%s/%s", folder, parts[i]->d_name), output_path))
            fail("cannot open %s/%s: %s", folder, parts[i]->d_name, strerror(ENOENT));
        free(parts[i]);
    }
    free((void *)parts);
}

static void add_folder(struct import_input *input, const char *folder, const char *output_path)
{
    if (!add_part(input, must_format("%s/data", folder), output_path))
        fail("%s is a folder, and not one that perf record made: it has no file named data",
             folder);
    add_parts(input, folder, output_path);
    input->kallsyms = must_format("%s/kcore_dir/kallsyms", folder);
    if (access(input->kallsyms, R_OK)) {
        free(input->kallsyms);
        input->kallsyms = NULL;
    }
}

struct import_input import_input_open(const char *path, const char *output_path)
{
    struct import_input input = {.name = strcmp(path, "-") ? path : "standard input"};
    struct stat status;
    if (!strcmp(path, "-"))
        add_source(&input, dup(STDIN_FILENO), input.name, output_path);
    else if (!stat(path, &status) && S_ISDIR(status.st_mode))
        add_folder(&input, path, output_path);
    else
        add_source(&input, open(path, O_RDONLY | O_CLOEXEC), path, output_path);
    return input;
}

void import_input_close(struct import_input *input)
{
    for (size_t i = 0; i < input->sources.count; i++)
        close(input->sources.items[i].descriptor);
    array_free(&input->sources);
    free(input->kallsyms);
}
