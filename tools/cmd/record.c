/* tally record: count and sample a program in one run. */
#include "cli/message.h"
#include "cmd/record/series.h"
#include "cmd/record/supervise.h"
#include "cmd/record/tell.h"
#include "ingest/image.h"
#include "live/clock.h"
#include "live/signals.h"
#include "support/memory.h"
#include "symbols/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

/* Otherwise a file of ours would take a closed stream's number, and receive our messages. */
static void reserve_standard_streams(void)
{
    int fd;
    while ((fd = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        continue;
    if (fd >= 0)
        close(fd);
}

static void start_launcher(struct series *series)
{
    int error = launcher_find_program(&series->launcher, series->settings.command.items);
    if (error) {
        tell_cannot_run(series, error);
        exit(launcher_exit_code_for(error));
    }
    if (!launcher_start(&series->launcher))
        fail("cannot start a process: %s", strerror(errno));
}

/* Attaching takes a descriptor for each thread, CPU and event. */
static void raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/*
 * Reading the kernel's names takes tens of milliseconds. Where the workload would have to wait for
 * that, or one run of several would be disturbed, it is done beforehand.
 */
static void read_kernel_names_early(const struct series *series)
{
    cpu_set_t cpus;
    bool one_cpu = sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1;
    bool samples_kernel =
        series->plan.samples && !series->plan.events.items[0].granted.exclude_kernel;
    if (samples_kernel && (one_cpu || series->settings.runs > 1))
        kallsyms_load(binaries_running_kernel(series->binaries));
}

/* All that can be refused is tried before the output is touched. */
static void prepare(struct series *series)
{
    const struct settings *settings = &series->settings;
    reserve_standard_streams();
    if (settings->command.count)
        start_launcher(series);
    raise_file_limit();
    char *error;
    if (!plan_make(&series->plan, &settings->request, event_try, &error))
        fail("%s", error);

    series->destination = destination_open(&settings->destination, DESTINATION_STREAM);
    series->launcher.output_to_stderr = destination_is_stdout(series->destination);
    must(tally_writer_open(&series->writer, destination_write, series->destination, NULL) ==
         TALLY_OK);
    series->binaries = binaries_open(&(struct binaries_options){.live = true});
    read_kernel_names_early(series);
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
    launcher_stop(&series.launcher);
    settings_free(&series.settings);
    return code;
}
