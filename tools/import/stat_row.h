/*
 * One line of `perf stat -x` output. Its cells have no header and are never quoted:
 *
 *     [time] [CPU, core or thread [how many CPUs]] value [unit] event [cgroup] [variance%]
 *         [running time, percent running] [metric, its unit]
 *
 * Under -x, a decimal comma splits a number in two, and so do the commas in an event's name.
 */
#ifndef IMPORT_STAT_ROW_H
#define IMPORT_STAT_ROW_H

#include "base/arena.h"
#include "base/array.h"
#include "import/stat_number.h"

enum stat_row_kind {
    ROW_NOTHING, /* blank, a comment, or a metric alone */
    ROW_BANNER,  /* "# started on ...", with the date in `text` */
    ROW_FOREIGN, /* not perf stat's: a title, say, or the workload's own output */
    ROW_BROKEN,  /* a count that cannot be read, with the cause in `text` */
    ROW_COUNT
};

enum stat_value_kind { VALUE_COUNTED, VALUE_NOT_COUNTED, VALUE_NOT_SUPPORTED };

struct stat_row {
    enum stat_row_kind kind;
    const char *text;
    bool has_time;   /* from -I: the row covers the interval that ends at time_ns */
    bool is_summary; /* from --summary */
    uint64_t time_ns;
    const char *place; /* the CPU, core or thread; "" if the row covers them all */
    enum stat_value_kind value_kind;
    struct stat_number value;
    const char *value_text;
    const char *unit;
    const char *event;
    const char *cgroup;
    bool has_variance; /* from -r: the row stands for several runs */
    bool has_times;    /* perf prints these two since 4.1 */
    uint64_t running_ns;
    struct stat_number percent;
    bool ends_at_percent;
    char decimal_mark; /* the one that the row shows its file to use, or 0 */
};

/* A zeroed parser is ready. */
struct stat_row_parser {
    char decimal_mark; /* set it once the file's is known */
    char separator;    /* the last that made sense, which is tried first */
    ARRAY(const char *) cells;
    struct arena arena;
};

/* The row's strings live until the next call. */
struct stat_row stat_row_parse(struct stat_row_parser *parser, const char *line);

void stat_row_parser_free(struct stat_row_parser *parser);

#endif
