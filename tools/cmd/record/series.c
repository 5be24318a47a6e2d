#include "cmd/record/series.h"

#include "cli/message.h"
#include "cmd/record/supervise.h"
#include "cmd/record/tell.h"
#include "live/recorder.h"
#include "live/signals.h"
#include "support/memory.h"

#include <errno.h>

#define SURVIVORS_NAMED 5

static bool fork_workload(const struct series *series, struct child *child)
{
    if (child_fork(child, &series->launcher))
        return true;
    message("cannot start a process: %s", strerror(errno));
    return false;
}

static void release_workload(const struct series *series, struct child *child)
{
    int error = child_release(child);
    if (error)
        tell_cannot_run(series, error);
}

static int exit_code_of(const struct series *series, const struct child *child)
{
    if (!child)
        return EXIT_DONE;
    return child->ended ? (int)child->outcome.exit_code : 128 + series->stop_signal;
}

int series_warm_up(struct series *series)
{
    struct child child;
    int code = EXIT_RECORDER_FAILED;
    if (fork_workload(series, &child)) {
        release_workload(series, &child);
        supervise(series, &child, NULL);
        code = exit_code_of(series, &child);
    }
    child_free(&child);
    return code;
}

/* A daemon never exits, so the run ends with the command, and says who was left. */
static void note_survivors(const struct child *child, struct run_ending *ending)
{
    struct pid_list pids = {0};
    child_survivors(child, &pids);
    struct buffer names = {0};
    for (size_t i = 0; i < pids.count && i < SURVIVORS_NAMED; i++) {
        struct task_status status;
        procfs_status(pids.items[i], &status);
        buffer_printf(&names, "%s%s (pid %d)", i ? ", " : "", status.comm, pids.items[i]);
    }
    if (pids.count > SURVIVORS_NAMED)
        buffer_printf(&names, " and %zu more", pids.count - SURVIVORS_NAMED);
    if (pids.count)
        pairs_add(&ending->notes, "still_running",
                  "the command left %s running; nothing after its own end was counted",
                  (char *)must_have(buffer_text(&names)));
    ending->rusage_is_partial = child->had_orphans || pids.count;
    buffer_free(&names);
    array_free(&pids);
}

static struct run_ending ending_of(const struct series *series, const struct child *child,
                                   uint64_t measured_ns)
{
    const struct target *target = &series->settings.request.target;
    struct run_ending ending = {.outcome = {.size = sizeof ending.outcome,
                                            .known = TALLY_OUTCOME_WALL,
                                            .wall_ns = measured_ns}};
    /* Beside an attached target the command is only a timer, and its figures would mislead. */
    if (!child || target_is_attached(target))
        return ending;
    if (child->ended) {
        ending.outcome = child->outcome;
        if (target->kind == TARGET_COMMAND)
            note_survivors(child, &ending);
    } else {
        ending.outcome.status = TALLY_RUN_INCOMPLETE;
        pairs_add(&ending.notes, "stopped_early", "recording was stopped before the command ended");
    }
    return ending;
}

/* The destination reports its own failures. */
static int failed(const struct series *series, char *error)
{
    const struct tally_error *writer_error = tally_writer_error(series->writer);
    if (error)
        message("%s", error);
    else if (writer_error->status != TALLY_OK && writer_error->status != TALLY_IO_ERROR)
        message("%s: %s", destination_name(series->destination), writer_error->message);
    free(error);
    return EXIT_RECORDER_FAILED;
}

/* This may sync and rename files, so it is done before the clock starts. */
static bool commit(struct series *series)
{
    series->committed = series->committed || destination_commit(series->destination);
    return series->committed;
}

static int measure(struct series *series, struct child *child, struct recorder *recorder)
{
    if (child)
        release_workload(series, child);
    bool sound = supervise(series, child, recorder);
    struct run_ending ending = ending_of(series, child, recorder_stop(recorder));

    signals_set_impatient(true);
    sound = sound && recorder_finish(recorder, &ending);
    signals_set_impatient(false);
    if (sound) {
        struct recorded_run recorded = recorder_summary(recorder);
        tell_of_run(series, &recorded);
        series->recorded++;
    }
    pairs_free(&ending.notes);
    int code = sound ? exit_code_of(series, child) : failed(series, NULL);
    supervise_abandon(series, sound ? NULL : child);
    /* Stopping an attached run is its normal end, though it cuts the timer short. */
    if (sound && target_is_attached(&series->settings.request.target) &&
        (series->stop_signal || series->target_ended))
        return EXIT_DONE;
    return code;
}

int series_record(struct series *series)
{
    const struct settings *settings = &series->settings;
    plan_obey_rate_limit(&series->plan);
    tell_notes(series, series->plan.notes.items, series->plan.notes.count);

    struct child child = {.gate = -1};
    if (settings->command.count && !fork_workload(series, &child)) {
        child_free(&child);
        return EXIT_RECORDER_FAILED;
    }
    struct recorder_setup setup = {
        .plan = &series->plan,
        .subject = {.program = series->launcher.program,
                    .command = (const char *const *)settings->command.items,
                    .command_count = settings->command.count,
                    .labels = settings->labels.items,
                    .label_count = settings->labels.count},
        .writer = series->writer,
        .binaries = series->binaries,
        .child = child.pid};
    new_run_id(setup.subject.id);

    char *error = NULL;
    struct recorder *recorder = recorder_open(&setup, &error);
    int code = recorder && commit(series) && recorder_begin(recorder, &error)
                   ? measure(series, child.pid ? &child : NULL, recorder)
                   : failed(series, error);
    recorder_close(recorder);
    child_free(&child);
    return code;
}
