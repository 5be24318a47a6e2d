/* Finds a line's separator: it is the one under which the line makes most sense. */
#include "import/stat_row.h"

#include "import/stat_cells.h"
#include "support/memory.h"

#include <csv.h>

static const char SEPARATORS[] = ",;\t| ";
static const char BANNER[] = "# started on";

static void add_cell(void *bytes, size_t size, void *context)
{
    struct stat_row_parser *parser = context;
    const char *text = bytes ? bytes : "";
    for (; size && *text == ' '; size--)
        text++;
    while (size && text[size - 1] == ' ')
        size--;
    const char *cell = must_have(arena_copy(&parser->arena, text, size));

    /* Under -x' ', perf's two remarks fall apart at their own space. */
    if (parser->cells.count && !strcmp(parser->cells.items[parser->cells.count - 1], "<not")) {
        parser->cells.count--;
        cell = strcmp(cell, "counted>") ? "<not supported>" : "<not counted>";
    }
    must(array_push(&parser->cells, cell));
}

static int is_never_space(unsigned char character)
{
    (void)character;
    return 0;
}

static void split(struct stat_row_parser *parser, const char *line, char separator)
{
    struct csv_parser csv;
    must(csv_init(&csv, 0) == 0);
    csv_set_delim(&csv, (unsigned char)separator);
    if (separator == ' ' || separator == '\t')
        csv_set_space_func(&csv, is_never_space);
    parser->cells.count = 0;
    line += strspn(line, " ");
    must(csv_parse(&csv, line, strlen(line), add_cell, NULL, parser) == strlen(line));
    csv_fini(&csv, add_cell, NULL, parser);
    csv_free(&csv);
    while (parser->cells.count && !*parser->cells.items[parser->cells.count - 1])
        parser->cells.count--;
}

static int sense_of(const struct stat_row *row, char separator)
{
    if (row->kind == ROW_COUNT && row->has_times)
        return 4;
    if (separator == ' ' || row->kind == ROW_FOREIGN)
        return 0; /* any sentence falls into cells at its spaces */
    return row->kind == ROW_BROKEN ? 3 : row->kind == ROW_COUNT ? 2 : 1;
}

static struct stat_row read_cells(struct stat_row_parser *parser, const char *line)
{
    struct stat_row best = {ROW_FOREIGN};
    int best_sense = 0;
    char first = parser->separator;
    for (size_t i = 0; i <= strlen(SEPARATORS) && best_sense < 4; i++) {
        char separator = (char)(i ? SEPARATORS[i - 1] : first);
        if (!separator || (i && separator == first) || !strchr(line, separator))
            continue;
        split(parser, line, separator);
        struct stat_row row = stat_cells_read(parser, separator);
        if (sense_of(&row, separator) > best_sense) {
            best = row;
            best_sense = sense_of(&row, separator);
            parser->separator = separator;
        }
    }
    return best;
}

/* A spreadsheet that took the whole line for one cell saves it so, perhaps quoted and padded. */
static const char *unwrap(struct stat_row_parser *parser, const char *line)
{
    size_t size = strlen(line);
    while (size && strchr(SEPARATORS, line[size - 1]))
        size--;
    const char *trimmed = must_have(arena_copy(&parser->arena, line, size));
    if (*trimmed != '"')
        return trimmed;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        split(parser, trimmed, *separator);
        if (parser->cells.count > 1)
            return trimmed;
    }
    return parser->cells.count ? parser->cells.items[0] : "";
}

struct stat_row stat_row_parse(struct stat_row_parser *parser, const char *line)
{
    arena_free(&parser->arena);
    line = unwrap(parser, line);
    const char *start = line + strspn(line, ",;\t| \"");
    if (!strncmp(start, BANNER, strlen(BANNER))) {
        const char *date = start + strlen(BANNER);
        date += strspn(date, " ");
        return (struct stat_row){ROW_BANNER,
                                 must_have(arena_copy(&parser->arena, date, strcspn(date, "\"")))};
    }
    bool is_comment = *start == '#' && start[1] == ' '; /* ### and #N/A stand where a number was */
    if (!*start || is_comment || !strncmp(start, "sep=", 4))
        return (struct stat_row){ROW_NOTHING};
    return read_cells(parser, line);
}

void stat_row_parser_free(struct stat_row_parser *parser)
{
    array_free(&parser->cells);
    arena_free(&parser->arena);
}
