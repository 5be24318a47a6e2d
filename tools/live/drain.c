#include "live/drain.h"

#include "live/clock.h"
#include "support/memory.h"

#include <limits.h>
#include <poll.h>

#define MIB ((size_t)1024 * 1024)
#define QUEUE_BYTES (64 * MIB)
#define QUEUE_RINGS 8 /* the queue holds at least this many fillings of all the rings */
#define LARGEST_SIDE_BAND_RECORD (PATH_MAX + 256)

#define BUSY_PAUSE (100 * MILLISECOND)    /* between rounds, while records keep coming */
#define SIDE_BAND_PAUSE (2 * MILLISECOND) /* so that a storm of forks is not one of wake-ups */
#define SETTLE_PAUSE (10 * MILLISECOND)   /* until the round that lets a checkpoint be written */

struct drain {
    const struct drain_job *job;
    const struct plan *plan;
    struct pollfd *polls; /* one per ring, then the stop descriptor */
    size_t *polled;       /* per ring, which of its writers */
    size_t queue_limit;

    uint64_t start_at; /* when the delay is over */
    uint64_t round_at;
    uint64_t checkpoint_at;
    uint64_t flush_at;
    uint64_t side_band_from;

    struct readings *previous; /* the last readings taken */
    bool previous_withheld;    /* because they were the same as those before */

    struct buffer discarded;
    struct tally_sum *dropped; /* per event */
    uint64_t dropped_records;
    struct side_band_gap gap; /* not yet passed on */
};

static void take_readings(struct drain *drain, struct readings *readings)
{
    /* The time comes first, so that the counts include every sample up to it. */
    readings->time = plan_sample_time(drain->plan);
    counters_read(drain->job->counters);
    readings_sum(drain->job->counters, readings);
    readings->lost_records += drain->dropped_records;
    for (size_t i = 0; i < drain->plan->events.count; i++) {
        if (!drain->plan->events.items[i].sampled)
            continue;
        struct tally_reading *reading = &readings->of_event[i];
        reading->known |= TALLY_READING_DROPPED;
        reading->dropped_samples = drain->dropped[i].samples;
        reading->dropped_sampled = drain->dropped[i].sampled;
    }
}

/* When an idle spell ends, its last checkpoint shows that nothing happened until then. */
static void end_idle_spell(struct drain *drain, struct round *round)
{
    if (drain->previous_withheld)
        buffer_add(&round->checkpoints, drain->previous, readings_size(drain->plan));
    drain->previous_withheld = false;
}

static void add_checkpoint(struct drain *drain, struct round *round)
{
    size_t size = readings_size(drain->plan);
    struct readings *readings = drain->job->last;
    take_readings(drain, readings);
    bool idle = drain->previous->time &&
                memcmp(readings->of_event, drain->previous->of_event, size - sizeof *readings) == 0;
    if (!idle) {
        end_idle_spell(drain, round);
        buffer_add(&round->checkpoints, readings, size);
    }
    memcpy(drain->previous, readings, size);
    drain->previous_withheld = idle;
}

static void note_side_band_gap(struct drain *drain, const uint8_t *record, size_t size)
{
    uint64_t time;
    if (abi_peek_time(&drain->job->layouts->side_band, record, size, &time) &&
        (!drain->gap.from || time < drain->gap.from))
        drain->gap.from = time;
    drain->gap.until = plan_sample_time(drain->plan);
}

/* The kernel reports a loss only with the next record, too late for the samples in between. */
static void take_side_band(struct drain *drain, struct ring *ring, struct buffer *records)
{
    size_t size = ring_take(ring, records);
    if (size + LARGEST_SIDE_BAND_RECORD < ring->size)
        return;
    struct cursor cursor = cursor_over(records->bytes + records->size - size, size);
    struct abi_header header;
    for (const uint8_t *record; (record = next_record(&cursor, &header));)
        if (!cursor.left)
            note_side_band_gap(drain, record, header.size);
}

/* Samples are counted as they are dropped. Other records go to `kept`, if there is one. */
static void discard(struct drain *drain, struct ring *ring, struct buffer *kept)
{
    const struct layouts *layouts = drain->job->layouts;
    drain->discarded.size = 0;
    ring_take(ring, &drain->discarded);
    struct cursor cursor = cursor_over(drain->discarded.bytes, drain->discarded.size);
    struct abi_header header;
    for (const uint8_t *record; (record = next_record(&cursor, &header));) {
        uint32_t event;
        if (header.type == PERF_RECORD_SAMPLE &&
            layouts_event_of(layouts, record, header.size, &event)) {
            drain->dropped[event].samples++;
            drain->dropped[event].sampled +=
                abi_peek_period(&layouts->of_event.items[event], record, header.size);
        } else if (kept) {
            buffer_add(kept, record, header.size);
        } else {
            drain->dropped_records++;
            if (ring->is_side_band)
                note_side_band_gap(drain, record, header.size);
        }
    }
}

/* Moves a deadline that has come to the next multiple of its interval. */
static bool is_due(uint64_t *deadline, uint64_t interval, uint64_t now)
{
    if (now < *deadline)
        return false;
    *deadline += ((now - *deadline) / interval + 1) * interval;
    return true;
}

/* A full queue takes no samples. One that is twice as full takes nothing. */
static void run_round(struct drain *drain, uint64_t now)
{
    struct rings *rings = drain->job->rings;
    size_t queued = queue_bytes(drain->job->queue);
    bool checkpoint = is_due(&drain->checkpoint_at, drain->plan->request->interval_ns, now);
    bool flush = is_due(&drain->flush_at, SECOND, now);
    drain->round_at = now + BUSY_PAUSE;
    if (queued > 2 * drain->queue_limit) {
        for (size_t i = 0; i < rings->count; i++)
            discard(drain, &rings->items[i], NULL);
        return;
    }

    struct round *round = queue_new_round(drain->job->queue);
    if (checkpoint)
        add_checkpoint(drain, round);
    for (size_t i = 0; i < rings->count; i++) {
        struct ring *ring = &rings->items[i];
        if (ring->is_side_band)
            take_side_band(drain, ring, &round->side_band);
        else if (queued > drain->queue_limit)
            discard(drain, ring, &round->samples);
        else
            ring_take(ring, &round->samples);
    }
    if (round->samples.size || round->side_band.size)
        end_idle_spell(drain, round);
    must(!round->samples.failed && !round->checkpoints.failed);
    round->flush = flush;
    round->gap = drain->gap;
    drain->gap = (struct side_band_gap){0};

    if (round->side_band.size)
        drain->side_band_from = now + SIDE_BAND_PAUSE;
    if (round->checkpoints.size)
        drain->round_at = now + SETTLE_PAUSE;
    else if (!round->samples.size && !round->side_band.size)
        drain->round_at = NEVER;
    queue_put(drain->job->queue, round);
}

/* False once the run has ended. */
static bool wait_for_work(struct drain *drain)
{
    const struct rings *rings = drain->job->rings;
    uint64_t deadline = earlier_of(earlier_of(drain->start_at, drain->round_at),
                                   earlier_of(drain->checkpoint_at, drain->flush_at));
    bool side_band_paused = clock_now() < drain->side_band_from;
    if (side_band_paused)
        deadline = earlier_of(deadline, drain->side_band_from);
    for (size_t i = 0; i < rings->count; i++) {
        const struct ring *ring = &rings->items[i];
        bool wanted =
            drain->polled[i] < ring->writers.count && !(ring->is_side_band && side_band_paused);
        drain->polls[i] =
            (struct pollfd){wanted ? ring->writers.items[drain->polled[i]] : -1, POLLIN};
    }
    drain->polls[rings->count] = (struct pollfd){drain->job->stop_fd, POLLIN};

    struct timespec timeout = clock_until(deadline);
    if (ppoll(drain->polls, rings->count + 1, &timeout, NULL) < 0)
        return true;
    /* Any writer of a ring can wait for it, but one whose tasks have all ended never blocks. */
    for (size_t i = 0; i < rings->count; i++)
        drain->polled[i] += (drain->polls[i].revents & (POLLHUP | POLLERR)) != 0;
    return !drain->polls[rings->count].revents;
}

static size_t queue_limit(const struct rings *rings)
{
    size_t bytes = 0;
    for (size_t i = 0; i < rings->count; i++)
        bytes += QUEUE_RINGS * rings->items[i].size;
    return bytes < QUEUE_BYTES ? QUEUE_BYTES : (size_t)earlier_of(bytes, 8 * QUEUE_BYTES);
}

void drain_run(const struct drain_job *job)
{
    const struct plan *plan = job->counters->plan;
    const struct request *request = plan->request;
    uint64_t counting_from = job->started + request->delay_ns;
    struct drain drain = {.job = job,
                          .plan = plan,
                          .polls = must_alloc(job->rings->count + 1, sizeof *drain.polls),
                          .polled = must_alloc(job->rings->count + 1, sizeof *drain.polled),
                          .queue_limit = queue_limit(job->rings),
                          .start_at = request->delay_ns ? counting_from : NEVER,
                          .round_at = NEVER,
                          .checkpoint_at = counting_from + request->interval_ns,
                          .flush_at =
                              request->interval_ns > SECOND ? counting_from + SECOND : NEVER,
                          .previous = must_alloc(1, readings_size(plan)),
                          .dropped = must_alloc(plan->events.count, sizeof *drain.dropped)};

    while (wait_for_work(&drain)) {
        uint64_t now = clock_now();
        if (now >= drain.start_at) {
            counters_start(job->counters);
            drain.start_at = NEVER;
        }
        run_round(&drain, now);
    }
    counters_stop(job->counters);
    run_round(&drain, 0);
    take_readings(&drain, job->last);
    queue_end(job->queue);

    buffer_free(&drain.discarded);
    free(drain.dropped);
    free(drain.previous);
    free(drain.polled);
    free(drain.polls);
}
