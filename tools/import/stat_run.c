#include "import/stat_run.h"

#include "abi/constants.h"
#include "support/memory.h"

#include <inttypes.h>
#include <strings.h>

enum { NS_PER_MS = 1000000, HUNDREDTHS = 100, PLACES_MAX = 1 << 22 };

void stat_run_free(struct stat_run *run)
{
    interner_free(&run->place_keys);
    array_free(&run->places);
    interner_free(&run->event_keys);
    array_free(&run->events);
    buffer_free(&run->key);
    arena_free(&run->arena);
}

static void make_key(struct stat_run *run, const struct stat_row *row, const char *place,
                     uint32_t occurrence)
{
    run->key.size = 0;
    buffer_printf(&run->key, "%s\n%s\n%s\n%" PRIu32, row->event, row->cgroup, place, occurrence);
    must(!run->key.failed);
}

/* NULL if the run has had no row for this event in this place. */
static const struct stat_place *known_place(struct stat_run *run, const struct stat_row *row)
{
    uint32_t number;
    make_key(run, row, row->place, 0);
    if (!interner_find(&run->place_keys, run->key.bytes, run->key.size, &number))
        return NULL;
    return &run->places.items[number];
}

bool stat_run_ends_before(struct stat_run *run, const struct stat_row *row)
{
    if (!run->has_rows)
        return false;
    if (row->has_time)
        return !run->has_intervals || run->has_summary || row->time_ns < run->time_ns;
    const struct stat_place *place = known_place(run, row);
    /* Groups and metrics repeat events within a run, but seldom its first. */
    if (!run->has_intervals)
        return !run->banner && place && place == run->places.items;
    /* --no-csv-summary leaves a summary unmarked, but it sums the intervals above it. */
    if (row->is_summary || (run->banner && place) ||
        (place && row->has_times && place->running_ns == row->running_ns))
        return false;
    return true;
}

bool stat_run_misses(const struct stat_run *run, const char *line, char separator)
{
    for (size_t i = 0; i < run->events.count && (run->has_places || run->has_intervals); i++) {
        const char *name = run->events.items[i].described.name;
        size_t size = strcspn(name, "@");
        for (const char *at = line; (at = strchr(at, separator)) && *at++;)
            if (!strncmp(at, name, size) && (!at[size] || at[size] == separator))
                return true;
    }
    return false;
}

static bool is_named(const char *name, const char *generic)
{
    size_t size = strlen(generic);
    return !strncmp(name, generic, size) && (!name[size] || strchr(": /", name[size]));
}

/* Whether it is in milliseconds has depended on perf's release, which did not always say so. */
static bool is_in_milliseconds(const struct stat_row *row, bool is_clock)
{
    if (*row->unit || !is_clock)
        return !strcasecmp(row->unit, "msec") || !strcmp(row->unit, "ms");
    return !row->has_times || row->value.billionths || row->value.whole <= row->running_ns / 1000;
}

static void choose_unit(struct stat_run *run, const struct stat_row *row, struct stat_event *event)
{
    bool is_clock = is_named(row->event, "task-clock") || is_named(row->event, "cpu-clock");
    event->factor = 1;
    if (is_in_milliseconds(row, is_clock)) {
        event->described.unit = "ns";
        event->factor = NS_PER_MS;
    } else if (*row->unit ? !strcasecmp(row->unit, "ns") : is_clock) {
        event->described.unit = "ns";
    } else if (*row->unit || row->value.billionths) {
        event->described.unit = must_have(arena_copy(&run->arena, row->unit, strlen(row->unit)));
        event->described.scale = 1.0 / HUNDREDTHS;
        event->factor = HUNDREDTHS;
    }
}

/* Without privilege perf prints 0 for events that happen only in the kernel, which is no count. */
static void describe_kernel_event(const char *name, struct stat_event *event)
{
    const char *modifiers = strchr(name, ':');
    if (!modifiers || !strchr(modifiers, 'u') || strchr(modifiers, 'k'))
        return;
    bool is_switch = is_named(name, "context-switches") || is_named(name, "cs");
    if (is_switch || is_named(name, "cpu-migrations") || is_named(name, "migrations"))
        event->requested = (struct tally_attr){
            .size = sizeof event->requested,
            .type = ABI_TYPE_SOFTWARE,
            .config = is_switch ? ABI_COUNT_SW_CONTEXT_SWITCHES : ABI_COUNT_SW_CPU_MIGRATIONS,
            .flags = TALLY_ATTR_EXCLUDE_KERNEL | TALLY_ATTR_EXCLUDE_HV};
}

static void add_event(struct stat_run *run, const struct stat_row *row)
{
    char *name = must_format("%s%s%s", row->event, *row->cgroup ? "@" : "", row->cgroup);
    struct stat_event event = {
        .described = {.size = sizeof event.described,
                      .name = must_have(arena_copy(&run->arena, name, strlen(name))),
                      .flags = TALLY_EVENT_NOT_SUPPORTED}};
    free(name);
    describe_kernel_event(row->event, &event);
    must(array_push(&run->events, event));
}

/* NULL once the job has failed. */
static struct stat_event *event_of_row(struct stat_run *run, const struct stat_row *row,
                                       uint64_t line)
{
    uint32_t number;
    make_key(run, row, row->place, 0);
    must(interner_add(&run->place_keys, run->key.bytes, run->key.size, &number));
    must(array_resize(&run->places, run->place_keys.keys.count));
    struct stat_place *place = &run->places.items[number];
    place->occurrences = place->interval == run->interval ? place->occurrences + 1 : 1;
    place->interval = run->interval;
    if (place->occurrences == 1)
        place->running_ns += row->running_ns;
    else if (!run->banner && !run->has_intervals)
        job_note(run->job, "import.repeated_event",
                 "line %" PRIu64 " repeats %s, and is taken for part of the same run; if it begins "
                 "another, put a line \"# started on\" before it",
                 line, row->event);

    make_key(run, row, "", place->occurrences);
    must(interner_add(&run->event_keys, run->key.bytes, run->key.size, &number));
    if (number == TALLY_MAX_EVENTS || run->places.count > PLACES_MAX) {
        job_fail(run->job, "a run has more than %d events, or %d rows at one time",
                 TALLY_MAX_EVENTS, PLACES_MAX);
        return NULL;
    }
    if (number == run->events.count)
        add_event(run, row);
    return &run->events.items[number];
}

static bool add_to(uint64_t *sum, uint64_t more)
{
    *sum += more;
    return *sum >= more;
}

static void add_times(struct tally_reading *sum, const struct stat_row *row)
{
    double percent = (double)row->percent.whole + (double)row->percent.billionths / STAT_BILLION;
    if (row->percent.whole < 100 && (!row->running_ns || percent <= 0)) {
        sum->flags |= TALLY_READING_LOWER_BOUND; /* it was wanted for some unknown time */
        return;
    }
    uint64_t reference_ns = row->running_ns;
    if (row->percent.whole < 100) {
        double scaled = (double)row->running_ns * 100 / percent;
        reference_ns = scaled < 1e19 ? (uint64_t)scaled : UINT64_MAX;
        sum->flags |= TALLY_READING_ESTIMATE;
    }
    if (!add_to(&sum->running_ns, row->running_ns) || !add_to(&sum->reference_ns, reference_ns))
        sum->running_ns = sum->reference_ns = UINT64_MAX;
    if (row->running_ns)
        sum->known |= TALLY_READING_RUNNING | TALLY_READING_REFERENCE;
}

static bool add_value(struct stat_event *event, const struct stat_row *row)
{
    struct tally_reading *sum = &event->sum;
    if (row->value_kind == VALUE_NOT_COUNTED) {
        /* At 100% it was never wanted, as while its task slept. */
        if (row->percent.whole < 100)
            sum->flags |= TALLY_READING_LOWER_BOUND;
        return true;
    }
    sum->known |= TALLY_READING_VALUE;
    /* An old perf, which prints no times, does not show whether it has scaled the value. */
    if (event->factor > 1 || row->value.billionths || row->value.is_rounded || row->has_variance ||
        !row->has_times || row->percent.whole < 100)
        sum->flags |= TALLY_READING_ESTIMATE;
    if (row->has_times)
        add_times(sum, row);
    uint64_t value;
    return stat_number_times(row->value, event->factor, &value) && add_to(&sum->value, value);
}

/* perf prints every event in every interval, so one without a row has lost part of its total. */
static void end_interval(struct stat_run *run)
{
    for (size_t i = 0; i < run->events.count; i++) {
        struct stat_event *event = &run->events.items[i];
        if (event->interval == run->interval)
            continue;
        event->sum.flags |= TALLY_READING_LOWER_BOUND;
        job_note(run->job, "import.missing_rows",
                 "an interval has no row for %s, so its total is a lower bound",
                 event->described.name);
    }
}

static bool write_checkpoint(struct stat_run *run, uint64_t time_ns, uint32_t flags)
{
    end_interval(run);
    struct tally_reading *readings = must_alloc(run->events.count, sizeof *readings);
    const struct tally_reading **list = must_alloc(run->events.count, sizeof *list);
    for (size_t i = 0; i < run->events.count; i++) {
        const struct stat_event *event = &run->events.items[i];
        readings[i] = event->sum;
        if (!(event->sum.known & TALLY_READING_VALUE)) /* it has not run yet */
            readings[i] = (struct tally_reading){.known = TALLY_READING_RUNNING};
        readings[i].size = sizeof readings[i];
        list[i] = event->described.flags & TALLY_EVENT_NOT_SUPPORTED ? NULL : &readings[i];
    }
    struct tally_checkpoint checkpoint = {.size = sizeof checkpoint,
                                          .time_ns = (int64_t)(time_ns & INT64_MAX),
                                          .readings = list,
                                          .flags = flags};
    enum tally_status status = tally_writer_checkpoint(run->job->options->writer, &checkpoint);
    free((void *)list);
    free(readings);
    return job_wrote(run->job, status);
}

bool stat_run_take(struct stat_run *run, const struct stat_row *row, uint64_t line)
{
    if (run->has_intervals && !row->has_time) {
        run->has_summary = true; /* which only repeats the intervals */
        return true;
    }
    if (!run->has_rows || row->time_ns != run->time_ns) {
        if (run->has_rows && run->is_writing && !write_checkpoint(run, run->time_ns, 0))
            return false;
        run->interval++;
        run->time_ns = row->time_ns;
    }
    run->has_rows = true;
    run->has_intervals = row->has_time;
    run->has_variance |= row->has_variance;
    run->has_places |= *row->place != '\0';
    run->has_rounded |= row->value.is_rounded;

    struct stat_event *event = event_of_row(run, row, line);
    if (!event)
        return false;
    event->interval = run->interval;
    if (row->value_kind == VALUE_NOT_SUPPORTED)
        return true;
    if (run->is_writing && !event->factor)
        return job_fail(run->job, "line %" PRIu64 " changed while the file was read", line);
    event->described.flags = 0;
    if (!(event->sum.known & TALLY_READING_VALUE) && !run->is_writing)
        choose_unit(run, row, event);
    return add_value(event, row) ||
           job_fail(run->job, "line %" PRIu64 ": the total of %s is too large", line, row->event);
}

bool stat_run_begin(struct stat_run *run)
{
    const struct tally_event **events =
        must_have(arena_alloc(&run->arena, run->events.count, sizeof *events));
    for (size_t i = 0; i < run->events.count; i++) {
        struct stat_event *event = &run->events.items[i];
        event->described.requested = event->requested.size ? &event->requested : NULL;
        event->sum = (struct tally_reading){0};
        events[i] = &event->described;
    }
    run->is_writing = true;
    run->has_rows = run->has_intervals = run->has_summary = false;

    /* The banner is in local time and names no zone, so it cannot be the run's start. */
    const struct tally_pair facts[] = {{TALLY_FACT_PRODUCER, "tally import " TALLY_VERSION},
                                       {"perf.started", run->banner}};
    struct tally_run described = {.origin = TALLY_ORIGIN_PERF_STAT,
                                  .facts = facts,
                                  .fact_count = run->banner && *run->banner ? 2 : 1,
                                  .events = events,
                                  .event_count = run->events.count};
    return job_begin_run(run->job, &described);
}

/* perf's own timings are events in its output. With several CPUs it may repeat them for each. */
static bool find_time(const struct stat_run *run, const char *name, uint64_t *ns)
{
    for (size_t i = 0; i < run->events.count && !run->has_variance && !run->has_places; i++) {
        const struct stat_event *event = &run->events.items[i];
        if (is_named(event->described.name, name) && event->sum.known & TALLY_READING_VALUE &&
            event->factor == 1) {
            *ns = event->sum.value;
            return true;
        }
    }
    return false;
}

bool stat_run_end(struct stat_run *run)
{
    struct job *job = run->job;
    if (run->has_variance)
        job_note(job, "import.averaged",
                 "perf stat -r printed one figure for several runs, so it becomes one run, with "
                 "estimated totals");
    if (run->has_places)
        job_note(job, "import.summed", "the rows of each CPU, core or thread are added together");

    if (run->has_rounded)
        job_note(job, "import.rounded",
                 "counts that were saved with an exponent have lost digits, and are estimates");

    struct tally_outcome outcome = {0};
    if (find_time(run, "duration_time", &outcome.wall_ns))
        outcome.known |= TALLY_OUTCOME_WALL;
    if (find_time(run, "user_time", &outcome.user_ns) &&
        find_time(run, "system_time", &outcome.system_ns))
        outcome.known |= TALLY_OUTCOME_CPU;
    else
        outcome.user_ns = 0;
    return write_checkpoint(run, run->has_intervals ? run->time_ns : outcome.wall_ns,
                            job->harm == TALLY_RUN_COMPLETE ? TALLY_CHECKPOINT_FINAL : 0) &&
           job_end_run(job, &outcome);
}
