#include "import/perf_survey.h"

#include "import/perf_features.h"
#include "support/memory.h"

#include <inttypes.h>

/* Tries out ordering by rounds, without holding any record. */
struct rehearsal {
    uint64_t newest;
    uint64_t newest_before_round; /* when the current round began */
    uint64_t released;            /* everything up to this time would have gone */
    uint64_t round_bytes;
    uint64_t previous_round_bytes;
};

struct surveyor {
    struct perf_file *file;
    struct perf_survey *survey;
    size_t memory_limit;
    struct placed_record placed;
    struct rehearsal rehearsal;
    bool is_disordered;
    bool outruns_rounds;
};

/* The kernel's own LOST_SAMPLES records have a time. perf adds its sum without one. */
static bool is_final_lost(const struct perf_file *file, const struct perf_record *record)
{
    if (record->header.type != ABI_RECORD_LOST_SAMPLES)
        return false;
    uint32_t event = perf_file_event_of_record(file, record->bytes, record->header.size);
    const struct abi_layout *layout = perf_file_layout(file, event);
    uint64_t time = 0;
    abi_peek_time(layout, record->bytes, record->header.size, &time);
    return layout->read_format & ABI_FORMAT_LOST && !time;
}

static bool is_filtered_count(const struct perf_record *record)
{
    return record->header.type == ABI_RECORD_LOST_SAMPLES &&
           record->header.misc & PERF_MISC_LOST_SAMPLES_BPF;
}

static bool is_for_ingest(uint32_t type)
{
    return (type >= ABI_RECORD_MMAP && type <= ABI_RECORD_MMAP2 && type != ABI_RECORD_READ &&
            type != ABI_RECORD_UNTHROTTLE) ||
           type == ABI_RECORD_LOST_SAMPLES || type == ABI_RECORD_KSYMBOL;
}

/* Records that perf makes up have an ID of 0, and the trailer of the first event. */
static uint32_t event_of(const struct perf_file *file, const struct perf_record *record)
{
    uint32_t event = perf_file_event_of_record(file, record->bytes, record->header.size);
    uint32_t type = record->header.type;
    if (event != PERF_NO_EVENT || (type != ABI_RECORD_LOST && type != ABI_RECORD_THROTTLE))
        return event;
    /* These two name their event even where there are no trailers. */
    struct abi_record decoded;
    if (!abi_record_decode(perf_file_layout(file, 0), record->bytes, record->header.size, &decoded))
        return PERF_NO_EVENT;
    return perf_file_event_of_id(file,
                                 type == ABI_RECORD_LOST ? decoded.lost.id : decoded.throttle.id);
}

bool perf_record_place(const struct perf_file *file, const struct perf_record *record,
                       struct placed_record *placed)
{
    if (!is_for_ingest(record->header.type) || !file->events.count || is_filtered_count(record) ||
        is_final_lost(file, record))
        return false;
    placed->event = event_of(file, record);
    if (placed->event == PERF_NO_EVENT && record->header.type == ABI_RECORD_SAMPLE)
        return false;
    uint64_t time;
    if (abi_peek_time(perf_file_layout(file, placed->event), record->bytes, record->header.size,
                      &time))
        placed->time = time == UINT64_MAX ? 0 : time; /* both stand for "before everything" */
    return true;
}

static void rehearse(struct surveyor *surveyor, uint64_t time, size_t size)
{
    struct rehearsal *rehearsal = &surveyor->rehearsal;
    rehearsal->round_bytes += size + 2 * sizeof(uint64_t);
    if (time < rehearsal->newest)
        surveyor->is_disordered = true;
    else
        rehearsal->newest = time;
    if (time < rehearsal->released ||
        rehearsal->round_bytes + rehearsal->previous_round_bytes > surveyor->memory_limit)
        surveyor->outruns_rounds = true;
}

static void rehearse_round_end(struct rehearsal *rehearsal)
{
    rehearsal->released = rehearsal->newest_before_round;
    rehearsal->newest_before_round = rehearsal->newest;
    rehearsal->previous_round_bytes = rehearsal->round_bytes;
    rehearsal->round_bytes = 0;
}

/* A file that has lost its features still shows its groups in the values that samples carry. */
static void infer_group(struct perf_file *file, uint32_t leader, const struct abi_values *values)
{
    if (!(values->read_format & ABI_FORMAT_ID))
        return;
    for (size_t i = 0; i < values->count; i++)
        if (perf_file_event_of_id(file, abi_values_at(values, i).id) != leader + i)
            return;
    for (size_t i = 1; i < values->count; i++)
        file->events.items[leader + i].is_member = true;
}

static void survey_placed(struct surveyor *surveyor, const struct perf_record *record)
{
    struct perf_survey *survey = surveyor->survey;
    struct placed_record placed = surveyor->placed;
    rehearse(surveyor, placed.time, record->header.size);
    struct abi_record decoded;
    if (!abi_record_decode(perf_file_layout(surveyor->file, placed.event), record->bytes,
                           record->header.size, &decoded)) {
        survey->malformed_records++;
        return;
    }
    if (perf_time_is_real(placed.time)) {
        if (!survey->first_time || placed.time < survey->first_time)
            survey->first_time = placed.time;
        if (placed.time > survey->last_time)
            survey->last_time = placed.time;
    }

    if (record->header.type == ABI_RECORD_LOST)
        survey->lost_records += decoded.lost.count;
    else if (record->header.type == ABI_RECORD_LOST_SAMPLES)
        survey->lost_samples += decoded.lost.count;
    else if (record->header.type == ABI_RECORD_SAMPLE &&
             !survey->events.items[placed.event].samples++)
        infer_group(surveyor->file, placed.event, &decoded.sample.values);
}

static void survey_unplaced_loss(struct surveyor *surveyor, const struct perf_record *record)
{
    struct perf_survey *survey = surveyor->survey;
    struct cursor body = perf_record_body(surveyor->file, record);
    uint64_t count = cursor_u64(&body);
    if (is_filtered_count(record)) {
        survey->filtered_samples += count;
        return;
    }
    survey->lost_samples += count;
    uint32_t event = perf_file_event_of_record(surveyor->file, record->bytes, record->header.size);
    if (event != PERF_NO_EVENT) {
        survey->has_final_lost = true;
        survey->events.items[event].final_lost += count;
    }
}

static bool take_attr(struct surveyor *surveyor, struct cursor *body)
{
    struct perf_file *file = surveyor->file;
    struct cursor head = *body;
    cursor_u32(&head); /* type */
    uint32_t size = cursor_u32(&head);
    struct cursor bytes = cursor_slice(body, size ? size : ABI_ATTR_SIZE_FIRST);
    struct tally_attr attr;
    if (!abi_attr_decode(bytes.at, bytes.left, file->big_endian, &attr))
        return job_fail(file->job, "the description of event %zu is damaged",
                        file->events.count + 1);
    if (!perf_file_add_event(file, &attr))
        return false;
    must(array_resize(&surveyor->survey->events, file->events.count));
    return perf_file_add_ids(file, body);
}

static void take_event_type(struct perf_file *file, const struct cursor *body)
{
    uint8_t entry[PERF_EVENT_TYPE_SIZE] = {0}; /* a pipe leaves out the name's padding */
    memcpy(entry, body->at, body->left < sizeof entry ? body->left : sizeof entry);
    if (file->event_types.size < TALLY_MAX_EVENTS * sizeof entry)
        buffer_add(&file->event_types, entry, sizeof entry);
    must(!file->event_types.failed);
}

static bool survey_description(struct surveyor *surveyor, const struct perf_record *record)
{
    struct perf_file *file = surveyor->file;
    struct cursor body = perf_record_body(file, record);
    switch (record->header.type) {
    case PERF_ATTR:
        return !file->is_pipe || take_attr(surveyor, &body);
    case PERF_EVENT_TYPE:
        take_event_type(file, &body);
        break;
    case PERF_EVENT_UPDATE:
        perf_event_update_take(file, &body);
        break;
    case PERF_FEATURE: {
        uint64_t feature = cursor_u64(&body);
        perf_feature_take(file, feature, body);
        break;
    }
    case PERF_BUILD_ID:
        body = perf_file_cursor(file, record->bytes, record->header.size);
        perf_build_id_take(file, &body);
        break;
    case PERF_STAT_CONFIG:
        file->is_stat = true;
        break;
    case PERF_STAT: {
        uint32_t event = perf_file_event_of_id(file, cursor_u64(&body));
        if (event != PERF_NO_EVENT)
            surveyor->survey->events.items[event].is_counted = true;
        break;
    }
    default:
        break;
    }
    surveyor->survey->malformed_records += body.failed;
    return true;
}

static bool survey_record(void *context, const struct perf_record *record)
{
    struct surveyor *surveyor = context;
    struct perf_survey *survey = surveyor->survey;
    uint32_t type = record->header.type;
    survey->records[type < PERF_TYPE_LIMIT ? type : 0]++;
    if (perf_record_place(surveyor->file, record, &surveyor->placed))
        survey_placed(surveyor, record);
    else if (type == ABI_RECORD_SAMPLE)
        survey->unclaimed_samples++;
    else if (type == ABI_RECORD_LOST_SAMPLES)
        survey_unplaced_loss(surveyor, record);
    else if (type == PERF_FINISHED_ROUND)
        rehearse_round_end(&surveyor->rehearsal);
    else if (type == PERF_AUXTRACE)
        survey->trace_bytes += record->payload_size;
    else
        return survey_description(surveyor, record);
    return true;
}

static bool judge(struct perf_file *file, const struct perf_survey *survey)
{
    struct job *job = file->job;
    if (!file->events.count)
        return job_fail(job, "it ends before it describes any event");
    if (survey->unclaimed_samples && !file->events.items[0].layout.sample_id_at)
        return job_fail(job, "it has %zu events, but its samples do not say which they belong to",
                        file->events.count);
    if (survey->unclaimed_samples)
        job_harm(job, TALLY_RUN_DAMAGED, "import.unclaimed_samples",
                 "samples that belong to none of the file's events are left out: %" PRIu64,
                 survey->unclaimed_samples);
    if (survey->malformed_records)
        job_harm(job, TALLY_RUN_DAMAGED, "import.malformed_records",
                 "records that are too short for what they should hold are left out: %" PRIu64,
                 survey->malformed_records);
    return true;
}

bool perf_survey_take(struct perf_file *file, size_t memory_limit, struct perf_survey *survey)
{
    *survey = (struct perf_survey){0};
    must(array_resize(&survey->events, file->events.count));
    struct surveyor surveyor = {file, survey, memory_limit};
    if (!perf_records_visit(file, "reading", survey_record, &surveyor))
        return false;
    if (surveyor.is_disordered)
        survey->ordering = surveyor.outruns_rounds ? ORDERING_SORT : ORDERING_ROUNDS;
    perf_features_describe_events(file);
    return judge(file, survey);
}

void perf_survey_free(struct perf_survey *survey)
{
    array_free(&survey->events);
}
