#include "import/stat_cells.h"

#include "support/memory.h"

static const char DIGITS[] = "0123456789";
static const char NO_UNIT[] = ""; /* not even a cell for one */

struct reading {
    struct stat_row_parser *parser;
    bool commas_split; /* the separator is a comma */
    size_t at;
    struct stat_row row;
};

/* A cell from the current one on; "" past the end. */
static const char *cell(const struct reading *reading, size_t ahead)
{
    size_t at = reading->at + ahead;
    return at < reading->parser->cells.count ? reading->parser->cells.items[at] : "";
}

static const char *joined(struct reading *reading, const char *first, char between,
                          const char *second)
{
    char *text = must_format("%s%c%s", first, between, second);
    const char *kept = must_have(arena_copy(&reading->parser->arena, text, strlen(text)));
    free(text);
    return kept;
}

static bool is_digits(const char *text)
{
    return *text && !text[strspn(text, DIGITS)];
}

static bool is_number(const char *text)
{
    struct stat_number number;
    return stat_number_parse(text, 0, &number);
}

static bool is_value(const char *text)
{
    return is_number(text) || !strcmp(text, "<not counted>") || !strcmp(text, "<not supported>");
}

static bool is_percentage(const char *text)
{
    return *text && text[strlen(text) - 1] == '%' && text[strspn(text, "0123456789.,% -nan")] == 0;
}

static bool is_word(const char *text)
{
    return *text && !is_value(text) && !is_percentage(text);
}

static bool parse(struct reading *reading, const char *text, struct stat_number *number)
{
    if (!stat_number_parse(text, reading->parser->decimal_mark, number))
        return false;
    if (number->decimal_mark)
        reading->row.decimal_mark = number->decimal_mark;
    return true;
}

/* S0, S0-D1-C2, S0-D0-L3-ID0 and N1 are followed by how many CPUs they cover. */
static bool is_group_of_cpus(const char *text)
{
    return (*text == 'S' || *text == 'N') && strspn(text + 1, DIGITS) &&
           !text[strspn(text, "0123456789-SNDCLI")];
}

/* CPU3, or a thread as its name, a dash and its ID. */
static bool is_place(const char *text)
{
    const char *dash = strrchr(text, '-');
    return (!strncmp(text, "CPU", 3) && is_digits(text + 3)) || is_group_of_cpus(text) ||
           (dash && dash != text && is_digits(dash + 1) && !is_number(text));
}

/* How many cells the place takes that starts `ahead`: a thread's name can hold the separator. */
static size_t place_width(const struct reading *reading, size_t ahead)
{
    for (size_t width = 1; width <= 4 && is_word(cell(reading, ahead + width - 1)); width++)
        if (is_place(cell(reading, ahead + width - 1)))
            return is_value(cell(reading, ahead + width)) ? width : 0;
    return 0;
}

/* perf writes the time with a point in every locale, which misleads some spreadsheets. */
static void take_time(struct reading *reading)
{
    const char *text = cell(reading, 0);
    if (!strcmp(text, "summary")) {
        reading->row.is_summary = true;
        reading->at++;
        return;
    }
    bool is_split_value = reading->commas_split && is_digits(text) && is_digits(cell(reading, 1)) &&
                          strlen(text) <= 9 && !is_number(cell(reading, 2));
    /* No value has as many decimals as a time, so a time shows even before a spoilt value. */
    const char *point = strpbrk(text, ".,");
    bool is_time = (point && is_digits(point + 1) && strlen(point + 1) > 6) ||
                   is_value(cell(reading, 1)) || place_width(reading, 1);
    struct stat_number time;
    if (is_split_value || !is_time ||
        !stat_number_parse(text, strchr(text, ',') ? ',' : '.', &time))
        return;
    bool lost_its_point = time.whole >= STAT_BILLION && !time.billionths;
    reading->row.has_time =
        stat_number_times(time, lost_its_point ? 1 : STAT_BILLION, &reading->row.time_ns);
    reading->at += reading->row.has_time;
}

static void take_place(struct reading *reading)
{
    size_t width = place_width(reading, 0);
    if (!width)
        return;
    reading->at += width - 1;
    reading->row.place = cell(reading, 0);
    bool has_cpu_count = is_group_of_cpus(cell(reading, 0)) && is_value(cell(reading, 2));
    reading->at += has_cpu_count ? 2 : 1;
}

static void mark_broken(struct reading *reading, const char *value, const char *cause)
{
    char *text = must_format("the value \"%s\" %s", value, cause);
    reading->row.kind = ROW_BROKEN;
    reading->row.text = must_have(arena_copy(&reading->parser->arena, text, strlen(text)));
    free(text);
}

static void take_value(struct reading *reading)
{
    struct stat_row *row = &reading->row;
    const char *text = cell(reading, 0);
    reading->at++;
    if (reading->commas_split && is_digits(text) && is_digits(cell(reading, 0))) {
        /* perf prints two decimals, or six before 4.20, and never groups digits under -x. */
        size_t decimals = strlen(cell(reading, 0));
        bool is_sure = decimals == 2 || decimals == 6 || !strcmp(cell(reading, 0), "0");
        for (; is_digits(cell(reading, 0)); reading->at++)
            text = joined(reading, text, ',', cell(reading, 0));
        /* Only what has a unit has a fraction, apart from an old perf's clocks. */
        if (!*cell(reading, 0) && decimals != 6)
            mark_broken(reading, text,
                        "may be a fraction, or a time or a row's number and then a count; remove "
                        "that column, or save the file with semicolons");
        if (!is_sure || strchr(text, ',') != strrchr(text, ','))
            mark_broken(reading, text,
                        "is split by commas that are neither perf's separator nor its decimal "
                        "comma; a spreadsheet may have dropped a zero, or grouped the digits");
    }
    row->value_text = text;
    if (!strcmp(text, "<not counted>"))
        row->value_kind = VALUE_NOT_COUNTED;
    else if (!strcmp(text, "<not supported>"))
        row->value_kind = VALUE_NOT_SUPPORTED;
    else if (!parse(reading, text, &row->value) && row->kind != ROW_BROKEN)
        mark_broken(reading, text, "is not a count");
}

static bool has_open_terms(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash && !strchr(slash + 1, '/');
}

/* How many cells the name takes: the commas in cpu/event=0x3c,umask=0x1/ are not quoted. */
static size_t event_width(const struct reading *reading)
{
    if (!has_open_terms(cell(reading, 0)))
        return 1;
    for (size_t ahead = 1; is_word(cell(reading, ahead)); ahead++)
        if (strchr(cell(reading, ahead), '/'))
            return ahead + 1;
    return 1;
}

/* perf prints no unit before 3.14. */
static bool take_unit_and_event(struct reading *reading)
{
    const char *first = cell(reading, 0);
    if (!*first || (is_word(first) && is_word(cell(reading, 1)) && !strchr(first, '='))) {
        reading->row.unit = first;
        reading->at++;
    }
    if (!is_word(cell(reading, 0)))
        return false;
    struct buffer name = {0};
    for (size_t left = event_width(reading); left; left--, reading->at++)
        buffer_printf(&name, "%s%s", name.size ? "," : "", cell(reading, 0));
    must(!name.failed);
    reading->row.event = must_have(arena_copy(&reading->parser->arena, name.bytes, name.size));
    buffer_free(&name);
    return true;
}

/* With -G every row has the cell, which is empty for an event that is in no cgroup. */
static void take_cgroup(struct reading *reading)
{
    bool has_more = is_number(cell(reading, 1)) || is_percentage(cell(reading, 1));
    if (has_more && (is_word(cell(reading, 0)) || !*cell(reading, 0))) {
        reading->row.cgroup = cell(reading, 0);
        reading->at++;
    }
}

/* A spreadsheet may save 1.42% as 0.0142, and 0.00% as 0. */
static bool is_bare_variance(const struct reading *reading)
{
    struct stat_number numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!stat_number_parse(cell(reading, i), reading->parser->decimal_mark, &numbers[i]))
            return false;
    bool is_all_zero = !numbers[0].whole && !numbers[1].whole && !numbers[1].billionths;
    return numbers[0].billionths || numbers[1].whole > 100 ||
           (is_all_zero && numbers[2].whole == 100);
}

static void take_variance(struct reading *reading)
{
    const char *next = cell(reading, 1);
    bool is_split = reading->commas_split && is_digits(cell(reading, 0)) && is_percentage(next) &&
                    strspn(next, DIGITS) + 1 == strlen(next) && strlen(next) <= 3;
    if (is_split || is_percentage(cell(reading, 0)) || is_bare_variance(reading)) {
        reading->row.has_variance = true;
        reading->at += is_split ? 2 : 1;
    }
}

static void take_times(struct reading *reading)
{
    struct stat_row *row = &reading->row;
    const char *percent = cell(reading, 1);
    size_t width = 2;
    /* Two digits that a word follows are a metric and its unit, not the percentage's decimals. */
    if (reading->commas_split && is_digits(percent) && is_digits(cell(reading, 2)) &&
        strlen(cell(reading, 2)) == 2 && !is_word(cell(reading, 3)))
        percent = joined(reading, percent, ',', cell(reading, width++));
    else if (is_percentage(percent))
        percent = must_have(arena_copy(&reading->parser->arena, percent, strcspn(percent, " %")));

    struct stat_number running;
    if (!stat_number_parse(cell(reading, 0), 0, &running) || running.billionths ||
        !parse(reading, percent, &row->percent) || row->percent.whole > 100)
        return;
    row->has_times = true;
    row->running_ns = running.whole;
    reading->at += width;
    row->ends_at_percent = reading->at >= reading->parser->cells.count;
    if (is_percentage(cell(reading, 0)) && !is_word(cell(reading, 1)))
        row->has_variance = true; /* where perf's manual puts it */
}

/* Further metrics of the event above have a row each, with the cells of a count left empty. */
static bool is_metric_alone(const struct reading *reading)
{
    size_t ahead = 0;
    while (ahead < 3 && (is_number(cell(reading, ahead)) || is_place(cell(reading, ahead)) ||
                         !strcmp(cell(reading, ahead), "summary")))
        ahead++;
    return !*cell(reading, ahead) && !*cell(reading, ahead + 1) && !*cell(reading, ahead + 2) &&
           reading->at + ahead < reading->parser->cells.count;
}

static struct stat_row read_from(struct stat_row_parser *parser, char separator, size_t first)
{
    struct reading reading = {
        parser, separator == ',', first, {ROW_COUNT, .place = "", .unit = NO_UNIT, .cgroup = ""}};
    struct stat_row *row = &reading.row;
    if (is_metric_alone(&reading))
        return (struct stat_row){ROW_NOTHING};
    take_time(&reading);
    take_place(&reading);
    take_value(&reading);
    if (!take_unit_and_event(&reading))
        return (struct stat_row){ROW_FOREIGN};
    take_cgroup(&reading);
    take_variance(&reading);
    take_times(&reading);
    bool has_unit_cell = row->unit != NO_UNIT;
    if (!row->has_times && row->kind == ROW_COUNT && has_unit_cell &&
        is_digits(cell(&reading, 0)) && reading.at + 1 < parser->cells.count) {
        mark_broken(&reading, cell(&reading, 1), "is not the percentage of time that it ran");
        return *row;
    }
    if (!row->has_times && (row->kind == ROW_BROKEN || reading.at < parser->cells.count))
        return (struct stat_row){ROW_FOREIGN};
    return *row;
}

struct stat_row stat_cells_read(struct stat_row_parser *parser, char separator)
{
    /* A sheet may have an empty column or two before the table. */
    size_t first = 0;
    while (first < parser->cells.count && !*parser->cells.items[first])
        first++;
    if (first) {
        struct stat_row row = read_from(parser, separator, first);
        if (row.kind == ROW_COUNT && row.has_times)
            return row;
    }
    return read_from(parser, separator, 0);
}
