/*
 * Where a command's results go: standard output or a file, buffered. Every write is checked: a
 * failure ends the command through fail(), and a closed pipe ends it quietly, as SIGPIPE does.
 * A regular file appears under its name only at output_close; if the command exits or is
 * interrupted before that, what was there stays. Recordings go through cli/destination.h instead.
 */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/buffer.h"
#include "cli/options.h"

struct output_options {
    const char *path; /* NULL or "-" for standard output */
};

/* -o, --output FILE */
extern const struct option_spec OUTPUT_OPTIONS[];

struct output {
    /* Not yet written. Add to it with any function that fills a buffer, then output_drain. */
    struct buffer pending;
    bool is_terminal;
    bool has_colour; /* a terminal, and neither NO_COLOR nor TERM=dumb forbids it */
    /* The rest is private. */
    int descriptor;
    const char *name;
    struct replacement *replacement;
};

/*
 * `path` is NULL or "-" for standard output, and must last. Fails rather than overwrite one of
 * `inputs` (paths, which may be none) or any recording. Open it before the long work, so that a bad
 * path is reported at once.
 */
struct output *output_open(const char *path, struct operands inputs);

/* Standard error, for a summary that must stay out of a workload's output. Failures are ignored. */
struct output *output_open_stderr(void);

/* Writes what is pending, puts a file in place, and frees the output. */
void output_close(struct output *output);

/* Frees the output and leaves any file as it was. What a pipe has been sent stays sent. */
void output_discard(struct output *output);

/* Writes what is pending now, as before a message that should follow it on a terminal. */
void output_flush(struct output *output);

#define OUTPUT_BATCH 65536

static inline void output_drain(struct output *output)
{
    if (output->pending.size >= OUTPUT_BATCH || output->pending.failed)
        output_flush(output);
}

/* These three and output_printf write their bytes as they are: not for untrusted names. */
static inline void output_bytes(struct output *output, const void *bytes, size_t size)
{
    buffer_add(&output->pending, bytes, size);
    output_drain(output);
}

static inline void output_text(struct output *output, const char *text)
{
    output_bytes(output, text, strlen(text));
}

static inline void output_char(struct output *output, char character)
{
    output_bytes(output, &character, 1);
}

void output_printf(struct output *output, const char *format, ...) PRINTF_LIKE(2, 3);

/* For untrusted names: see cli/text.h. */
void output_visible(struct output *output, const char *text);

/* The same, as the text of an HTML or XML element or of an attribute in double quotes. */
void output_markup(struct output *output, const char *text);

void output_unsigned(struct output *output, uint64_t value);
void output_signed(struct output *output, int64_t value);
void output_spaces(struct output *output, size_t count);

/*
 * Writes one paragraph visibly, broken at spaces to fit 80 columns, and a newline. The line so far
 * is `column` wide; each line is padded to start at `indent`.
 */
void output_wrapped(struct output *output, const char *text, size_t column, size_t indent);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW };

/* Lasts until the next call. Writes nothing without has_colour. */
void output_style(struct output *output, enum style style);

/* The terminal's columns; 0 if the output is not a terminal. */
size_t output_columns(const struct output *output);

#endif
