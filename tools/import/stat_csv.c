#include "import/stat_csv.h"

#include "import/stat_lines.h"
#include "import/stat_run.h"
#include "support/memory.h"

#include <inttypes.h>

/* A file with no count in this many lines is refused without reading the rest. */
enum { PREAMBLE_LINES_MAX = 100000, PROGRESS_LINES = 4096 };

struct stat_file {
    struct job *job;
    struct line_reader lines;
    struct stat_row_parser parser;
    char separator;   /* of the latest row of counts */
    bool has_times;   /* in some row; if so, a row without them is not perf's */
    bool looks_right; /* it has those, a banner, or an event that perf counts by default */
    const char *hint; /* what the file seems to be instead */
};

/* False at the end, or once the job has failed. */
static bool next_row(struct stat_file *file, const char *step, struct stat_row *row)
{
    const char *line = line_reader_next(&file->lines);
    const struct window *window = &file->lines.window;
    if (!line) {
        if (window->error)
            job_fail(file->job, "cannot read it: %s", strerror(window->error));
        return false;
    }
    if (file->lines.number % PROGRESS_LINES == 0)
        job_progress(file->job, step, window->offset, window->end);
    *row = stat_row_parse(&file->parser, line);
    if (row->kind == ROW_COUNT && file->has_times && !row->has_times)
        row->kind = ROW_FOREIGN;
    if (row->kind == ROW_COUNT)
        file->separator = file->parser.separator;
    return true;
}

static const char *hint_from(const char *line)
{
    if (strstr(line, "Performance counter stats") || strstr(line, "counts unit events"))
        return "it is perf stat's table for people; run perf stat with -x, for output that "
               "programs can read";
    if (strstr(line, "\"counter-value\""))
        return "it is perf stat's JSON; run perf stat with -x, in place of -j";
    return NULL;
}

static bool is_default_event(const char *name)
{
    static const char *const NAMES[] = {"task-clock", "page-faults", "cycles", "instructions"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (strstr(name, NAMES[i]))
            return true;
    return false;
}

/* Learns how the file writes its rows and numbers, which one line alone may not show. */
static bool survey(struct stat_file *file)
{
    uint64_t counts = 0;
    char decimal_mark = 0;
    bool marks_differ = false;
    for (struct stat_row row; next_row(file, "reading", &row);) {
        if (row.kind == ROW_FOREIGN && !file->hint)
            file->hint = hint_from((const char *)file->lines.text.bytes);
        file->looks_right |= row.kind == ROW_BANNER;
        if (row.kind == ROW_COUNT || row.kind == ROW_BROKEN) {
            counts++;
            file->has_times |= row.has_times;
            file->looks_right |= row.has_times || is_default_event(row.event);
            marks_differ |= decimal_mark && row.decimal_mark && row.decimal_mark != decimal_mark;
            if (row.decimal_mark)
                decimal_mark = row.decimal_mark;
        }
        if (!counts && file->lines.number == PREAMBLE_LINES_MAX)
            break;
    }
    if (!marks_differ)
        file->parser.decimal_mark = decimal_mark;
    if (counts && file->looks_right && (file->has_times || !file->hint))
        return file->job->result.status != IMPORT_FAILED;
    if (file->hint)
        return job_fail(file->job, "%s", file->hint);
    if (file->looks_right)
        return job_fail(file->job, "it has perf stat's banner but no counts; --metric-only prints "
                                   "none, and the separator must be one of , ; | tab and space");
    return job_fail(file->job, "it is neither a perf.data file nor the output of perf stat -x: no "
                               "line reads as value,unit,event,running time,percent");
}

/* What would otherwise pass for a smaller number: a percentage that has lost its last digits. */
static bool is_cut(const struct stat_file *file, const struct stat_row *row)
{
    if (file->lines.is_ended)
        return false;
    if (row->kind == ROW_COUNT)
        return row->has_times && row->ends_at_percent && !row->percent.decimal_mark &&
               (row->percent.whole == 1 || row->percent.whole == 10);
    const char *line = (const char *)file->lines.text.bytes;
    line += strspn(line, " ");
    line += strncmp(line, "CPU", 3) ? strspn(line, "SN") == 1 : 3;
    return row->kind == ROW_FOREIGN && strchr("0123456789<", *line);
}

static bool check_row(struct stat_file *file, const struct stat_row *row)
{
    uint64_t line = file->lines.number;
    if (row->kind == ROW_BROKEN)
        return job_fail(file->job, "line %" PRIu64 " (%s): %s", line, row->event, row->text);
    if (row->kind == ROW_COUNT && row->value.is_ambiguous)
        return job_fail(file->job,
                        "line %" PRIu64 " (%s): the value \"%s\" is ambiguous, since nothing shows "
                        "whether its mark groups thousands or starts a fraction; save the file "
                        "without digit grouping",
                        line, row->event, row->value_text);
    return true;
}

struct foreign_lines {
    uint64_t count;
    uint64_t first;
};

static void take_foreign(struct stat_file *file, const struct stat_run *run,
                         struct foreign_lines *foreign)
{
    const char *line = (const char *)file->lines.text.bytes;
    if (!run->is_writing && !foreign->count++)
        foreign->first = file->lines.number;
    if (run->is_writing && stat_run_misses(run, line, file->separator))
        job_harm(file->job, TALLY_RUN_DAMAGED, "import.damaged",
                 "line %" PRIu64 " names an event but cannot be read as a row, so the totals are "
                 "lower bounds",
                 file->lines.number);
}

/* Takes the rows of one run, and leaves the reader before the first line of the next. */
static bool take_rows(struct stat_file *file, struct stat_run *run, uint64_t end,
                      struct foreign_lines *foreign)
{
    struct line_place before = line_reader_place(&file->lines);
    for (struct stat_row row; before.offset < end && next_row(file, "writing", &row);
         before = line_reader_place(&file->lines)) {
        if (is_cut(file, &row)) {
            job_harm(file->job, TALLY_RUN_INCOMPLETE, "import.cut",
                     "line %" PRIu64 " is cut short, and is left out", file->lines.number);
            break;
        }
        if (!check_row(file, &row))
            return false;
        bool is_next = row.kind == ROW_BANNER ? run->has_rows
                                              : row.kind == ROW_COUNT && !run->is_writing &&
                                                    stat_run_ends_before(run, &row);
        if (is_next) {
            line_reader_return(&file->lines, before);
            break;
        }
        if (row.kind == ROW_BANNER)
            run->banner = must_have(arena_copy(&run->arena, row.text, strlen(row.text)));
        else if (row.kind == ROW_FOREIGN)
            take_foreign(file, run, foreign);
        else if (row.kind == ROW_COUNT && !stat_run_take(run, &row, file->lines.number))
            return false;
    }
    return file->job->result.status != IMPORT_FAILED;
}

static bool write_run(struct stat_file *file, struct stat_run *run, struct line_place start,
                      struct foreign_lines foreign)
{
    if (foreign.count)
        job_note(file->job, "import.foreign_lines",
                 "lines that are not perf stat's counts are left out: %" PRIu64
                 ", of which line %" PRIu64 " is the first",
                 foreign.count, foreign.first);
    if (file->job->result.runs && !run->banner)
        job_note(
            file->job, "import.assumed_run",
            "line %" PRIu64 " starts over without a banner, and is taken to begin another run%s",
            start.number + 1,
            run->has_intervals
                ? ""
                : "; if the events were only repeated, put a line \"# started on\" at the top");
    uint64_t end = line_reader_place(&file->lines).offset;
    line_reader_return(&file->lines, start);
    return stat_run_begin(run) && take_rows(file, run, end, &foreign) && stat_run_end(run);
}

static bool import_run(struct stat_file *file)
{
    struct stat_run run = {file->job};
    struct line_place start = line_reader_place(&file->lines);
    struct foreign_lines foreign = {0};
    char separator = file->parser.separator;
    bool going = take_rows(file, &run, UINT64_MAX, &foreign);
    file->parser.separator = separator; /* so that both passes read a doubtful line alike */
    if (going && run.has_rows)
        going = write_run(file, &run, start, foreign);
    else if (going && run.banner)
        job_note(file->job, "import.empty_run", "the run started on %s has no counts", run.banner);
    stat_run_free(&run);
    return going;
}

bool stat_csv_import(struct job *job, const struct source *source)
{
    struct stat_file file = {job, line_reader_open(source)};
    bool going = survey(&file);
    line_reader_return(&file.lines, (struct line_place){0});
    while (going && window_left(&file.lines.window) >= file.lines.unit_size)
        going = import_run(&file);
    if (going && !job->result.runs)
        going = job_fail(job, "it holds no whole row of counts");
    stat_row_parser_free(&file.parser);
    line_reader_free(&file.lines);
    return going;
}
