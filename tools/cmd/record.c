/* tally record: count and sample a program in one run. */
#include "cli/message.h"
#include "cmd/record/series.h"
#include "cmd/record/supervise.h"
#include "cmd/record/tell.h"
#include "live/clock.h"
#include "live/signals.h"
#include "support/memory.h"

#include <errno.h>

/* Attaching takes a descriptor for each thread, CPU and event. The workload keeps the old limit. */
static void raise_file_limit(struct launch *launch)
{
    if (getrlimit(RLIMIT_NOFILE, &launch->files))
        fail("cannot read the limit on open files: %s", strerror(errno));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){launch->files.rlim_max, launch->files.rlim_max});
}

/* All that can be refused is tried before the output is touched. */
static void prepare(struct series *series)
{
    const struct settings *settings = &series->settings;
    series->launch.arguments = settings->command.items;
    int not_runnable = settings->command.count ? launch_find_program(&series->launch) : 0;
    if (not_runnable) {
        tell_cannot_run(series, not_runnable);
        exit(child_exit_code_for(not_runnable));
    }
    raise_file_limit(&series->launch);
    char *error;
    if (!plan_make(&series->plan, &settings->request, event_try, &error))
        fail("%s", error);

    series->destination = destination_open(&settings->destination, DESTINATION_STREAM);
    series->launch.output_to_stderr = destination_is_stdout(series->destination);
    must(tally_writer_open(&series->writer, destination_write, series->destination, NULL) ==
         TALLY_OK);
    series->binaries = binaries_open(&(struct binaries_options){.live = true});
    if (!signals_catch())
        fail("cannot catch signals: %s", strerror(errno));
}

static int run_all(struct series *series)
{
    const struct settings *settings = &series->settings;
    int64_t all = settings->warmups + settings->runs;
    int code = EXIT_DONE;
    series->started_at = clock_now();
    while (series->done < all && !code && !series->stop_signal && !series->target_ended) {
        code = series->done < settings->warmups ? series_warm_up(series) : series_record(series);
        series->done++;
        supervise_check_signals(series);
    }
    if (all > 1 && (code || series->done < all))
        tell_early_end(series, code);
    return !code && series->done < all && series->stop_signal ? 128 + series->stop_signal : code;
}

static bool close_recording(struct series *series)
{
    if (!series->committed) {
        destination_abandon(series->destination);
        return true;
    }
    const char *name = destination_name(series->destination);
    signals_set_impatient(true);
    if (!destination_close(series->destination))
        return false;
    tell_closing_line(series, name, tally_writer_offset(series->writer));
    return true;
}

int main(int argc, char **argv)
{
    struct series series = {0};
    settings_read(&series.settings, argc, argv);
    prepare(&series);
    int code = run_all(&series);
    if (!close_recording(&series))
        code = EXIT_RECORDER_FAILED;

    tally_writer_close(series.writer);
    binaries_close(series.binaries);
    plan_free(&series.plan);
    pairs_free(&series.told);
    free(series.summary);
    free(series.launch.program);
    settings_free(&series.settings);
    return code;
}
