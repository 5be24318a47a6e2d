#include "import/perf_counters.h"

#include "support/memory.h"

enum { COUNTERS_MAX = 1 << 20 };

struct counter_key {
    uint64_t id;
    uint32_t event;
    uint32_t cpu;
    uint64_t thread;
};

void perf_counters_free(struct perf_counters *counters)
{
    interner_free(&counters->keys);
    array_free(&counters->latest);
    array_free(&counters->sums);
}

/* NULL if there is no room for another. */
static struct counter_state *find_counter(struct perf_counters *counters, struct counter_key key)
{
    uint32_t number;
    if (interner_find(&counters->keys, &key, sizeof key, &number))
        return &counters->latest.items[number];
    if (counters->latest.count == COUNTERS_MAX) {
        counters->is_full = true;
        return NULL;
    }
    must(array_resize(&counters->sums, counters->file->events.count));
    must(interner_add(&counters->keys, &key, sizeof key, &number));
    must(array_resize(&counters->latest, number + 1));
    return &counters->latest.items[number];
}

void perf_counters_take_sample(struct perf_counters *counters, uint32_t event,
                               const struct abi_record *sample)
{
    const struct abi_values *values = &sample->sample.values;
    const struct perf_file *file = counters->file;
    bool has_ids = values->read_format & ABI_FORMAT_ID;
    if (!has_ids && values->read_format & ABI_FORMAT_GROUP)
        return;
    for (size_t i = 0; i < values->count; i++) {
        struct abi_value read = abi_values_at(values, i);
        struct counter_key key = {read.id, has_ids ? perf_file_event_of_id(file, read.id) : event};
        if (key.event == PERF_NO_EVENT)
            continue;
        /* Inherited counters share an ID. Taking two for one only makes the lower bound lower. */
        if (file->events.items[event].attr.flags & TALLY_ATTR_INHERIT)
            key.thread = (uint32_t)sample->stamp.tid;
        struct counter_state *latest = find_counter(counters, key);
        if (!latest)
            continue;
        struct counter_sum *sum = &counters->sums.items[key.event];
        sum->from_samples = true;
        if (read.value > latest->value) {
            sum->state.value += read.value - latest->value;
            latest->value = read.value;
        }
    }
}

void perf_counters_take_stat(struct perf_counters *counters, struct cursor body)
{
    struct counter_key key = {.id = cursor_u64(&body)};
    key.event = perf_file_event_of_id(counters->file, key.id);
    key.cpu = cursor_u32(&body);
    key.thread = cursor_u32(&body);
    struct counter_state now = {.value = cursor_u64(&body)};
    now.enabled_ns = cursor_u64(&body);
    now.running_ns = cursor_u64(&body);
    struct counter_state *latest =
        body.failed || key.event == PERF_NO_EVENT ? NULL : find_counter(counters, key);
    if (!latest)
        return;
    struct counter_sum *sum = &counters->sums.items[key.event];
    sum->from_stat = true;
    sum->state.value += now.value - latest->value;
    sum->state.enabled_ns += now.enabled_ns - latest->enabled_ns;
    sum->state.running_ns += now.running_ns - latest->running_ns;
    *latest = now;
}

void perf_counters_fill_reading(const struct perf_counters *counters, uint32_t event,
                                struct tally_reading *reading)
{
    if (event >= counters->sums.count)
        return;
    const struct counter_sum *sum = &counters->sums.items[event];
    if (!sum->from_samples && !sum->from_stat)
        return;
    reading->known |= TALLY_READING_VALUE;
    reading->value = sum->state.value;
    /* A counter that is read only at samples misses what follows the last. */
    if (sum->from_samples || counters->is_full) {
        reading->flags |= TALLY_READING_LOWER_BOUND;
        return;
    }
    reading->known |= TALLY_READING_RUNNING | TALLY_READING_REFERENCE;
    reading->reference_ns = sum->state.enabled_ns;
    reading->running_ns = sum->state.running_ns;
}
