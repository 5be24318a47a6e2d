#include "live/recorder.h"

#include "live/attach.h"
#include "live/clock.h"
#include "live/drain.h"
#include "live/encoder.h"
#include "live/run_notes.h"
#include "support/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#define DRAIN_NICENESS (-10)

struct worker {
    pthread_t thread;
    bool running;
};

struct recorder {
    struct recorder_setup setup;
    struct counters counters;
    struct rings rings;
    struct layouts layouts;
    struct queue queue;
    struct tally_run *run;
    size_t unsure_threads;

    struct drain_job drain;
    struct worker drainer;
    struct encoder encoder;
    struct worker encoding;
    bool encoded; /* the encoding thread's result */
    int failure_fd;

    const struct tally_outcome *outcome;
    struct pairs notes;
};

/* Signals are for the caller's thread alone. */
static bool start_worker(struct worker *worker, void *(*work)(void *), struct recorder *recorder)
{
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    int error = pthread_create(&worker->thread, NULL, work, recorder);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    worker->running = !error;
    errno = error;
    return worker->running;
}

static void join_worker(struct worker *worker)
{
    if (worker->running)
        pthread_join(worker->thread, NULL);
    worker->running = false;
}

static void *drain_rings(void *argument)
{
    struct recorder *recorder = argument;
    /* Where that is allowed, get ahead of a busy workload. On Linux it holds for one thread. */
    if (getpriority(PRIO_PROCESS, 0) > DRAIN_NICENESS)
        setpriority(PRIO_PROCESS, 0, DRAIN_NICENESS);
    drain_run(&recorder->drain);
    return NULL;
}

static void *encode_rounds(void *argument)
{
    struct recorder *recorder = argument;
    recorder->encoded = encoder_run(&recorder->encoder, &recorder->queue);
    if (!recorder->encoded)
        eventfd_write(recorder->failure_fd, 1);
    return NULL;
}

static bool open_counters(struct recorder *recorder, char **error)
{
    const struct plan *plan = recorder->setup.plan;
    if (plan->request->target.kind != TARGET_COMMAND)
        return attach_counters(&recorder->counters, plan, &recorder->unsure_threads, error);
    struct pid_list child = {&recorder->setup.child, 1, 1};
    return counters_open(&recorder->counters, plan, &child, error);
}

struct recorder *recorder_open(const struct recorder_setup *setup, char **error)
{
    struct recorder *recorder = must_alloc(1, sizeof *recorder);
    recorder->setup = *setup;
    queue_init(&recorder->queue);
    recorder->failure_fd = eventfd(0, EFD_CLOEXEC);
    recorder->drain = (struct drain_job){.counters = &recorder->counters,
                                         .rings = &recorder->rings,
                                         .layouts = &recorder->layouts,
                                         .queue = &recorder->queue,
                                         .stop_fd = eventfd(0, EFD_CLOEXEC),
                                         .last = must_alloc(1, readings_size(setup->plan))};
    *error = NULL;
    if (recorder->failure_fd >= 0 && recorder->drain.stop_fd >= 0 &&
        open_counters(recorder, error) &&
        rings_open(&recorder->rings, &recorder->counters, error) &&
        layouts_make(&recorder->layouts, &recorder->counters))
        return recorder;
    if (!*error)
        *error = must_format("cannot set up the recording: %s", strerror(errno));
    recorder_close(recorder);
    return NULL;
}

/* No record will tell of the threads and mappings that exist already. */
static void introduce_tasks(struct recorder *recorder)
{
    const struct target *target = &recorder->setup.plan->request->target;
    struct ingest *ingest = recorder->encoder.ingest;
    if (target->kind == TARGET_COMMAND) {
        binaries_preload(recorder->setup.binaries, recorder->setup.subject.program);
        ingest_thread(ingest, recorder->setup.child, recorder->setup.child, "");
        return;
    }
    struct pid_list pids = {0};
    if (target->kind == TARGET_MACHINE) {
        ingest_thread(ingest, 0, 0, "swapper");
        procfs_processes(&pids);
    }
    for (size_t i = 0; i < target->ids.count; i++) {
        struct task_status status;
        if (procfs_status(target->ids.items[i], &status))
            pid_list_add(&pids, status.pid);
    }
    /* With the side band on first, every change after the reading has its record. */
    counters_start_side_band(&recorder->counters);
    for (size_t i = 0; i < pids.count; i++)
        ingest_read_process(ingest, pids.items[i]);
    array_free(&pids);
}

static bool write_notes(struct tally_writer *writer, const struct pairs *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        enum tally_status status =
            tally_writer_note(writer, notes->items[i].key, notes->items[i].value);
        if (status != TALLY_OK && status != TALLY_OVER_LIMIT)
            return false;
    }
    return true;
}

bool recorder_begin(struct recorder *recorder, char **error)
{
    const struct recorder_setup *setup = &recorder->setup;
    const struct request *request = setup->plan->request;
    *error = NULL;
    recorder->run = describe_new_run(setup->plan, &setup->subject);
    if (!recorder->run) {
        *error = must_copy("the command line or the labels are too long for a recording");
        return false;
    }
    if (tally_writer_begin_run(setup->writer, recorder->run) != TALLY_OK ||
        !write_notes(setup->writer, &setup->plan->notes))
        return false;

    struct ingest_options options = {setup->writer, recorder->run, setup->binaries, request->lines};
    recorder->encoder = (struct encoder){.plan = setup->plan,
                                         .layouts = &recorder->layouts,
                                         .writer = setup->writer,
                                         .ingest = ingest_open(&options),
                                         .clock_origin_ns = recorder->run->clock_origin_ns,
                                         .lower_bound = recorder->unsure_threads > 0};
    if (setup->plan->samples)
        introduce_tasks(recorder);
    else if (request->target.kind != TARGET_COMMAND)
        counters_start_side_band(&recorder->counters);
    recorder->drain.started = clock_now();
    if (request->target.kind != TARGET_COMMAND && !request->delay_ns)
        counters_start(&recorder->counters);
    if (!start_worker(&recorder->drainer, drain_rings, recorder) ||
        !start_worker(&recorder->encoding, encode_rounds, recorder))
        *error = must_format("cannot start a thread: %s", strerror(errno));
    return !*error;
}

int recorder_failure_fd(const struct recorder *recorder)
{
    return recorder->failure_fd;
}

uint64_t recorder_stop(struct recorder *recorder)
{
    if (recorder->drainer.running)
        eventfd_write(recorder->drain.stop_fd, 1);
    join_worker(&recorder->drainer);
    uint64_t stopped = recorder->drain.last->time + (uint64_t)recorder->setup.plan->clock_offset_ns;
    return stopped - recorder->drain.started;
}

bool recorder_finish(struct recorder *recorder, const struct run_ending *ending)
{
    const struct plan *plan = recorder->setup.plan;
    struct tally_writer *writer = recorder->setup.writer;
    struct readings *last = recorder->drain.last;
    recorder_stop(recorder);
    join_worker(&recorder->encoding);
    if (!recorder->encoded)
        return false;

    struct run_evidence evidence = {&recorder->setup, ending, &recorder->encoder, last,
                                    recorder->unsure_threads};
    recorder->encoder.lower_bound |= run_notes_add(&evidence, &recorder->notes);
    readings_from_outcome(plan, &ending->outcome, ending->rusage_is_partial, last);
    recorder->outcome = &ending->outcome;
    if (!write_notes(writer, &recorder->notes) || !ingest_write_notes(recorder->encoder.ingest) ||
        !encoder_checkpoint(&recorder->encoder, last, TALLY_CHECKPOINT_FINAL))
        return false;

    size_t count;
    const struct tally_pair *notes = ingest_notes(recorder->encoder.ingest, &count);
    for (size_t i = 0; i < count; i++)
        pairs_add(&recorder->notes, notes[i].key, "%s", notes[i].value);
    return tally_writer_end_run(writer, &ending->outcome) == TALLY_OK;
}

struct recorded_run recorder_summary(const struct recorder *recorder)
{
    return (struct recorded_run){recorder->run,
                                 {.outcome = recorder->outcome,
                                  .checkpoint = &recorder->encoder.checkpoint,
                                  .notes = recorder->notes.items,
                                  .note_count = recorder->notes.count}};
}

void recorder_close(struct recorder *recorder)
{
    if (!recorder)
        return;
    recorder_stop(recorder);
    join_worker(&recorder->encoding);
    ingest_close(recorder->encoder.ingest);
    encoder_release(&recorder->encoder);
    tally_run_free(recorder->run);
    queue_free(&recorder->queue);
    layouts_free(&recorder->layouts);
    rings_close(&recorder->rings);
    counters_close(&recorder->counters);
    if (recorder->drain.stop_fd >= 0)
        close(recorder->drain.stop_fd);
    if (recorder->failure_fd >= 0)
        close(recorder->failure_fd);
    free(recorder->drain.last);
    pairs_free(&recorder->notes);
    free(recorder);
}
