#include "import/perf_off_cpu.h"

bool perf_event_is_off_cpu(const struct perf_event *event)
{
    return event->attr.type == ABI_TYPE_SOFTWARE && event->attr.config == ABI_COUNT_SW_BPF_OUTPUT &&
           event->name && !strcmp(event->name, "offcpu-time");
}

bool perf_off_cpu_unwrap(const struct perf_file *file, struct abi_record *record)
{
    struct abi_sample *sample = &record->sample;
    record->stamp.known &= ~(uint32_t)ABI_SAMPLE_CPU; /* a thread that sleeps is on none */
    if (!sample->raw)
        return true; /* earlier releases fill in the sample's own fields */

    struct cursor payload = perf_file_cursor(file, sample->raw, sample->raw_size);
    record->stamp.pid = (int32_t)cursor_u32(&payload);
    record->stamp.tid = (int32_t)cursor_u32(&payload);
    sample->period = cursor_u64(&payload);
    sample->callchain = abi_words_take(&payload, cursor_u64(&payload));
    /* The chain is the user's alone, and starts with the marker that says so. */
    sample->ip = sample->callchain.count > 1 ? abi_word(&sample->callchain, 1) : 0;
    record->header.misc = ABI_MISC_USER;
    return !payload.failed;
}
