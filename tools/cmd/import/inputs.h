/* What an operand of `tally import` names: a file, a pipe, or a folder that perf record made. */
#ifndef CMD_IMPORT_INPUTS_H
#define CMD_IMPORT_INPUTS_H

#include "base/array.h"
#include "import/source.h"

struct import_input {
    const char *name; /* for messages */
    ARRAY(struct source) sources;
    char *kallsyms; /* the copy that `perf record --kcore` made, or NULL */
};

/*
 * Ends the command if the input cannot be read, or if it is the file at `output_path`. A pipe is
 * read to its end, into a scratch file.
 */
struct import_input import_input_open(const char *path, const char *output_path);

void import_input_close(struct import_input *input);

#endif
