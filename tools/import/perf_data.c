/* The second pass: records go into time order, and from there through ingest to the writer. */
#include "import/perf_data.h"

#include "import/perf_counters.h"
#include "import/perf_off_cpu.h"
#include "import/perf_run.h"
#include "import/sorter.h"
#include "ingest/ingest.h"
#include "support/memory.h"

#include <inttypes.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define DEFAULT_SORT_MEMORY ((size_t)16 * 1024 * 1024)

/* Checkpoints are spaced more widely than a second rather than hold more readings than this. */
enum { READINGS_MAX = 1 << 18 };

struct conversion {
    struct job *job;
    struct perf_file *file;
    const struct perf_survey *survey;
    struct tally_run run;
    struct ingest *ingest;
    struct perf_counters counters;
    struct order *order; /* at most one of these two */
    struct sorter *sorter;
    struct placed_record placed;
    uint64_t checkpoint_interval_ns;
    uint64_t next_checkpoint_ns;
    struct tally_reading *readings;
    const struct tally_reading **reading_list;
    struct tally_outcome outcome;
    uint64_t stat_round_ns;
};

/*
 * LOST records count records of every type, and blame whichever event writes next. perf's own sum,
 * where there is one, counts the same losses again by event, so it takes their place at the end.
 */
static void fill_losses(const struct conversion *conversion, uint32_t event, bool is_final,
                        struct tally_reading *reading)
{
    const struct perf_survey *survey = conversion->survey;
    if (survey->has_final_lost && !is_final)
        return;
    const struct ingest_tally *tally = ingest_tally(conversion->ingest, event);
    uint64_t in_ring =
        survey->has_final_lost ? survey->events.items[event].final_lost : tally->lost;
    reading->known |= TALLY_READING_LOST;
    reading->lost_samples = tally->lost_samples + in_ring;
    if (in_ring || (survey->lost_records && !survey->has_final_lost))
        reading->flags |= TALLY_READING_LOSS_INEXACT;
}

static bool write_checkpoint(struct conversion *conversion, uint64_t time_ns, bool is_final)
{
    struct tally_checkpoint checkpoint = {
        .size = sizeof checkpoint,
        .time_ns = time_ns <= INT64_MAX ? (int64_t)time_ns : INT64_MAX,
        .lost_records = ingest_totals(conversion->ingest)->lost_records,
        .readings = conversion->reading_list,
        .flags = is_final ? TALLY_CHECKPOINT_FINAL : 0};
    for (uint32_t event = 0; event < conversion->run.event_count; event++) {
        struct tally_reading *reading = &conversion->readings[event];
        *reading = (struct tally_reading){.size = sizeof *reading};
        conversion->reading_list[event] = reading;
        perf_counters_fill_reading(&conversion->counters, event, reading);
        if (!(conversion->run.events[event]->flags & TALLY_EVENT_SAMPLED))
            continue;
        ingest_fill_reading(conversion->ingest, event, reading);
        fill_losses(conversion, event, is_final, reading);
        if (abi_attr_is_dummy(conversion->run.events[event]->granted)) {
            checkpoint.lost_records += reading->lost_samples; /* it never takes a sample */
            reading->lost_samples = 0;
        }
    }
    struct job *job = conversion->job;
    return job_wrote(job, tally_writer_checkpoint(job->options->writer, &checkpoint));
}

/* Time in which nothing happened gets no checkpoints, but ends with one. */
static bool catch_up(struct conversion *conversion, uint64_t time_ns)
{
    uint64_t interval = conversion->checkpoint_interval_ns;
    uint64_t due = conversion->next_checkpoint_ns;
    uint64_t latest = time_ns - time_ns % interval;
    conversion->next_checkpoint_ns =
        latest < UINT64_MAX - interval ? latest + interval : UINT64_MAX;
    return write_checkpoint(conversion, due, false) &&
           (latest == due || write_checkpoint(conversion, latest, false));
}

/* False if the sample must be left out. */
static bool prepare_sample(struct conversion *conversion, uint32_t event, struct abi_record *record)
{
    const struct perf_file *file = conversion->file;
    if (!perf_time_is_real(record->stamp.time))
        record->stamp.known &= ~(uint32_t)ABI_SAMPLE_TIME;
    if (perf_event_is_off_cpu(&file->events.items[event]) && !perf_off_cpu_unwrap(file, record)) {
        job_harm(conversion->job, TALLY_RUN_DAMAGED, "import.malformed_records",
                 "off-CPU samples that are too short for what they should hold are left out");
        return false;
    }
    if (record->sample.values.count)
        perf_counters_take_sample(&conversion->counters, event, record);
    return true;
}

static bool convert_in_order(void *context, const struct timed_record *timed)
{
    struct conversion *conversion = context;
    uint32_t event = timed->tag;
    struct abi_record record;
    if (!abi_record_decode(perf_file_layout(conversion->file, event), timed->bytes, timed->size,
                           &record))
        return true; /* the survey has counted it */

    uint64_t origin = conversion->run.clock_origin_ns;
    bool is_due = perf_time_is_real(timed->time) && timed->time > origin &&
                  timed->time - origin >= conversion->next_checkpoint_ns;
    if (is_due && !conversion->file->is_stat && !catch_up(conversion, timed->time - origin))
        return false;
    if (record.header.type == ABI_RECORD_SAMPLE && !prepare_sample(conversion, event, &record))
        return true;
    bool written = ingest_record(conversion->ingest,
                                 event == PERF_NO_EVENT ? INGEST_NO_EVENT : event, &record);
    return written || job_wrote(conversion->job, TALLY_IO_ERROR);
}

static bool end_stat_round(struct conversion *conversion, struct cursor body)
{
    uint64_t kind = cursor_u64(&body);
    uint64_t time_ns = cursor_u64(&body);
    if (body.failed || time_ns < conversion->stat_round_ns)
        return true;
    conversion->stat_round_ns = time_ns;
    if (kind != PERF_ROUND_FINAL)
        return write_checkpoint(conversion, time_ns, false);
    conversion->outcome.known |= TALLY_OUTCOME_WALL;
    conversion->outcome.wall_ns = time_ns;
    return true;
}

static bool convert_record(void *context, const struct perf_record *record)
{
    struct conversion *conversion = context;
    if (perf_record_place(conversion->file, record, &conversion->placed)) {
        struct timed_record timed = {conversion->placed.time, conversion->placed.event,
                                     record->header.size, record->bytes};
        if (conversion->sorter)
            return sorter_add(conversion->sorter, &timed);
        return conversion->order ? order_add(conversion->order, &timed)
                                 : convert_in_order(conversion, &timed);
    }
    switch (record->header.type) {
    case PERF_FINISHED_ROUND:
        return !conversion->order || order_end_round(conversion->order);
    case PERF_STAT:
        perf_counters_take_stat(&conversion->counters, perf_record_body(conversion->file, record));
        return true;
    case PERF_STAT_ROUND:
        return end_stat_round(conversion, perf_record_body(conversion->file, record));
    default:
        return true;
    }
}

static bool convert_records(struct conversion *conversion, size_t memory)
{
    /* The survey has shown that two rounds fit in memory. */
    if (conversion->survey->ordering == ORDERING_ROUNDS)
        conversion->order = order_open(4 * memory, convert_in_order, conversion);
    else if (conversion->survey->ordering == ORDERING_SORT)
        conversion->sorter = sorter_open(conversion->job, memory, convert_in_order, conversion);
    bool going = perf_records_visit(conversion->file, conversion->sorter ? "sorting" : "writing",
                                    convert_record, conversion) &&
                 (!conversion->order || order_flush(conversion->order)) &&
                 (!conversion->sorter || sorter_finish(conversion->sorter));
    order_close(conversion->order);
    sorter_close(conversion->sorter);
    return going;
}

static bool write_notes(struct conversion *conversion)
{
    perf_note_left_out(conversion->file, conversion->survey);
    size_t count;
    const struct tally_pair *notes = ingest_notes(conversion->ingest, &count);
    for (size_t i = 0; i < count; i++)
        job_remark(conversion->job, notes[i].value);
    return ingest_write_notes(conversion->ingest) || job_wrote(conversion->job, TALLY_IO_ERROR);
}

static bool end_run(struct conversion *conversion)
{
    struct job *job = conversion->job;
    const struct perf_survey *survey = conversion->survey;
    bool is_stat = conversion->file->is_stat;
    if (is_stat && !survey->records[PERF_STAT_ROUND])
        job_harm(job, TALLY_RUN_INCOMPLETE, "import.cut",
                 "perf stat stopped before it had written its counts");
    /* Counts that may have gone on, or have lost a record, must not pass for totals. */
    bool is_final = job->harm == TALLY_RUN_COMPLETE || !is_stat;
    uint64_t end_ns = is_stat ? conversion->stat_round_ns : survey->last_time - survey->first_time;
    if (!write_checkpoint(conversion, end_ns, is_final) || !write_notes(conversion))
        return false;
    job->result.samples += ingest_totals(conversion->ingest)->samples;

    struct fact_list facts = {0};
    if (!is_stat) {
        fact_list_add(&facts, "perf.lost_records", "%" PRIu64, survey->lost_records);
        fact_list_add(&facts, "perf.lost_samples", "%" PRIu64, survey->lost_samples);
    }
    conversion->outcome.facts = facts.pairs.items;
    conversion->outcome.fact_count = facts.pairs.count;
    bool ended = job_end_run(job, &conversion->outcome);
    fact_list_free(&facts);
    return ended;
}

static uint64_t checkpoint_interval_ns(const struct perf_survey *survey)
{
    uint64_t seconds = (survey->last_time - survey->first_time) / NS_PER_SECOND;
    return NS_PER_SECOND * (1 + seconds / (READINGS_MAX / survey->events.count));
}

static bool convert(struct perf_file *file, const struct perf_survey *survey, size_t memory)
{
    struct job *job = file->job;
    struct conversion conversion = {job, file, survey, perf_run_describe(file, survey)};
    if (!job_begin_run(job, &conversion.run))
        return false;
    conversion.ingest = ingest_open(&(struct ingest_options){.writer = job->options->writer,
                                                             .run = &conversion.run,
                                                             .binaries = file->binaries,
                                                             .lines = job->options->lines});
    conversion.counters.file = file;
    conversion.checkpoint_interval_ns = checkpoint_interval_ns(survey);
    conversion.next_checkpoint_ns = conversion.checkpoint_interval_ns;
    conversion.readings = must_alloc(file->events.count, sizeof *conversion.readings);
    conversion.reading_list = must_alloc(file->events.count, sizeof *conversion.reading_list);

    bool converted = convert_records(&conversion, memory) && end_run(&conversion);
    free((void *)conversion.reading_list);
    free(conversion.readings);
    perf_counters_free(&conversion.counters);
    ingest_close(conversion.ingest);
    return converted;
}

static bool has_all_parts(struct perf_file *file)
{
    return !file->is_folder || file->source_count > 1 ||
           job_fail(file->job, "its samples are in the data.N files beside it "
                               "(perf record --threads); import the folder that holds them");
}

bool perf_data_import(struct job *job, const struct source *sources, size_t count)
{
    size_t memory = job->options->sort_memory ? job->options->sort_memory : DEFAULT_SORT_MEMORY;
    struct perf_file file = {job, binaries_open(&job->options->binaries), sources, count};
    struct perf_survey survey = {0};
    bool imported = perf_file_read_header(&file) && has_all_parts(&file) &&
                    perf_survey_take(&file, memory, &survey) && convert(&file, &survey, memory);
    perf_survey_free(&survey);
    binaries_close(file.binaries);
    perf_file_free(&file);
    return imported;
}
