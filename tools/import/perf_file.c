#include "import/perf_file.h"

#include "support/memory.h"

/* Threads times CPUs times events, when perf attaches to a large process. */
enum { IDS_MAX = 1 << 24 };

void perf_file_free(struct perf_file *file)
{
    array_free(&file->events);
    interner_free(&file->ids);
    array_free(&file->event_of_id);
    fact_list_free(&file->facts);
    array_free(&file->command);
    array_free(&file->pmus);
    buffer_free(&file->event_descriptions);
    buffer_free(&file->group_descriptions);
    buffer_free(&file->event_types);
    arena_free(&file->arena);
}

struct cursor perf_file_cursor(const struct perf_file *file, const void *bytes, size_t size)
{
    struct cursor cursor = cursor_over(bytes, size);
    cursor.big_endian = file->big_endian;
    return cursor;
}

bool perf_file_add_event(struct perf_file *file, const struct tally_attr *attr)
{
    if (file->events.count == TALLY_MAX_EVENTS)
        return job_fail(file->job, "it has more than the %d events that a run can hold",
                        TALLY_MAX_EVENTS);
    if (attr->sample_type & ABI_SAMPLE_READ && attr->read_format & ~(uint64_t)ABI_FORMAT_KNOWN)
        return job_fail(file->job,
                        "the samples of event %zu hold counts in a form that is newer "
                        "than this release of tally",
                        file->events.count + 1);
    struct perf_event event = {.attr = *attr, .layout = abi_layout_of(attr, file->big_endian)};
    must(array_push(&file->events, event));
    return true;
}

bool perf_file_add_ids(struct perf_file *file, struct cursor *ids)
{
    uint32_t event = (uint32_t)file->events.count - 1;
    while (ids->left >= sizeof(uint64_t)) {
        if (file->event_of_id.count == IDS_MAX)
            return job_fail(file->job, "its events have more than %d IDs", IDS_MAX);
        uint64_t id = cursor_u64(ids);
        uint32_t number;
        must(interner_add(&file->ids, &id, sizeof id, &number));
        if (number == file->event_of_id.count)
            must(array_push(&file->event_of_id, event));
        file->events.items[event].id_count++;
    }
    return true;
}

uint32_t perf_file_event_of_id(const struct perf_file *file, uint64_t id)
{
    uint32_t number;
    if (interner_find(&file->ids, &id, sizeof id, &number))
        return file->event_of_id.items[number];
    return file->events.count == 1 ? 0 : PERF_NO_EVENT;
}

uint32_t perf_file_event_of_record(const struct perf_file *file, const void *bytes, size_t size)
{
    if (file->events.count <= 1)
        return file->events.count ? 0 : PERF_NO_EVENT;
    uint64_t id;
    if (!abi_peek_id(&file->events.items[0].layout, bytes, size, &id))
        return PERF_NO_EVENT;
    return perf_file_event_of_id(file, id);
}
