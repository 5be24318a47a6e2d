/* The lines of a text file, whatever ends them, in UTF-8 or (after a byte-order mark) UTF-16. */
#ifndef IMPORT_STAT_LINES_H
#define IMPORT_STAT_LINES_H

#include "import/source.h"

#define STAT_LINE_BYTES_MAX 16384

struct line_place {
    uint64_t offset;
    uint64_t number; /* of the line before it */
};

struct line_reader {
    struct window window; /* its `error` says whether the end was a failure */
    unsigned unit_size;
    bool big_endian;
    uint64_t number;    /* of the current line, from 1 */
    struct buffer text; /* without its ending, and cut at STAT_LINE_BYTES_MAX */
    bool is_ended;      /* false for a last line that nothing ends */
};

struct line_reader line_reader_open(const struct source *source);
void line_reader_free(struct line_reader *reader);

/* The next line, good until the next call; NULL at the end. */
const char *line_reader_next(struct line_reader *reader);

/* Where the next line starts, and going back there. */
struct line_place line_reader_place(const struct line_reader *reader);
void line_reader_return(struct line_reader *reader, struct line_place place);

#endif
