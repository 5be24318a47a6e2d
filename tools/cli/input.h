/*
 * How every command reads recordings: several files or standard input, narrowed by a selection,
 * with each problem reported and remembered for the exit code.
 *
 *     struct input *input = input_open(files, &selection, TALLY_FIELD_PERIOD, 0);
 *     for (const struct input_item *item; (item = input_next(input));)
 *         if (item->kind == TALLY_ITEM_SAMPLES)
 *             for (size_t i = 0; i < item->samples->count; i++)
 *                 sum += item->samples->period[i];
 *     if (!input_failed(input))
 *         print(sum);
 *     return input_close(input);
 */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/selection.h"
#include "tally.h"

enum input_flag {
    INPUT_SKIP_REPEATS = 1 << 0, /* pass over a run that was already read whole, and warn */
    INPUT_PROBLEMS = 1 << 1,     /* hand out PROBLEM items too */
    INPUT_QUIET = 1 << 2,        /* say nothing of damage or repeats, since you will */
    INPUT_NEEDS_RUN = 1 << 3     /* fail if damage has spared no run */
};

/* The library's item, with its lifetimes (see tally.h), and where it stands in the input. */
struct input_item {
    enum tally_item_kind kind;
    uint64_t offset;                   /* in its file */
    const char *path;                  /* as given, or "standard input"; lasts until input_close */
    size_t file;                       /* the index of that path */
    const struct tally_reader *reader; /* for looking up IDs */

    /* From RUN_BEGIN through RUN_END. */
    const struct tally_run *run;
    uint64_t run_number;        /* from 1 across the input, unselected runs included */
    const char *run_id;         /* as text; "" if damage took it */
    const bool *event_selected; /* per event of the run */

    /* For SAMPLES. Unless the selection left rows out, the two are the same and `rows` is NULL. */
    const struct tally_samples *samples; /* the selected rows, at least one; `before` is batch's */
    const struct tally_samples *batch;   /* all the rows, for running sums */
    const uint32_t *rows;                /* where in `batch` each row of `samples` is */

    const struct tally_checkpoint *checkpoint; /* for CHECKPOINT; --time does not filter these */
    const struct tally_error *problem;         /* for PROBLEM */

    /* For RUN_END. */
    const struct tally_summary *summary;
    const struct tally_sum *matched; /* per event, what passed the sample filters; NULL if none */
};

struct input;

/*
 * No paths means recording.tally, and "-" standard input. `selection` may be NULL for everything;
 * it and the paths must outlive the input. `fields` are those that you want of samples (enum
 * tally_field; 0 for no SAMPLES items), and the filters add their own. Never returns NULL, but
 * checks that every file can be opened: ask input_failed before you create any output.
 */
struct input *input_open(struct operands paths, const struct selection *selection, uint32_t fields,
                         unsigned flags);

/* Changes `fields`. Call it before reading or on a RUN_BEGIN. */
void input_want(struct input *input, uint32_t fields);

/*
 * Before the first input_next: shows `visit` the RUN_BEGIN item of each run that will be selected.
 * It costs a pass over the bytes without decoding samples, and a temporary copy of any pipe.
 */
typedef void input_visit_fn(void *context, const struct input_item *item);
void input_prescan(struct input *input, input_visit_fn *visit, void *context);

/*
 * The next item of a selected run, or NULL at the end or after a failure, which can come in the
 * middle of a run. A run is selected if it passes --run and --where and has an event that -e names.
 */
const struct input_item *input_next(struct input *input);

/*
 * Whether the input could not be read, or has ended with no run selected. The reason has been
 * given. Damage is no failure, nor are filters that no sample passes, which draw a warning.
 */
bool input_failed(const struct input *input);

/*
 * Frees the input and gives the exit code: 1 if it failed; 3 if a selected run is damaged or
 * incomplete, now or as stored, or bytes between runs could not be read; else 0.
 */
int input_close(struct input *input);

/* The words of CSV and JSON for tally_outcome.status: "complete", "failed" and so on. */
const char *run_status_name(uint32_t status);

#endif
