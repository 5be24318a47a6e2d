#include "abi/record.h"

enum { PROTECTION_EXECUTE = 4, BRANCH_ENTRY_WORDS = 3 };

static int32_t take_pid(struct cursor *cursor)
{
    return (int32_t)cursor_u32(cursor);
}

static void take_thread_and_time(struct cursor *cursor, uint64_t type, struct abi_stamp *stamp)
{
    if (type & ABI_SAMPLE_TID) {
        stamp->pid = take_pid(cursor);
        stamp->tid = take_pid(cursor);
    }
    if (type & ABI_SAMPLE_TIME)
        stamp->time = cursor_u64(cursor);
}

static void take_ids_and_cpu(struct cursor *cursor, uint64_t type, struct abi_stamp *stamp)
{
    if (type & ABI_SAMPLE_ID)
        stamp->id = cursor_u64(cursor);
    if (type & ABI_SAMPLE_STREAM_ID)
        stamp->stream_id = cursor_u64(cursor);
    if (type & ABI_SAMPLE_CPU) {
        stamp->cpu = cursor_u32(cursor);
        cursor_u32(cursor); /* reserved */
    }
}

static uint32_t stamp_fields(uint64_t type)
{
    uint32_t known = type & (ABI_SAMPLE_TID | ABI_SAMPLE_TIME | ABI_SAMPLE_ID |
                             ABI_SAMPLE_STREAM_ID | ABI_SAMPLE_CPU);
    return type & ABI_SAMPLE_IDENTIFIER ? known | ABI_SAMPLE_ID : known;
}

static uint64_t pass_branch_stack(struct cursor *cursor, uint64_t branch_sample_type)
{
    uint64_t count = cursor_u64(cursor);
    if (branch_sample_type & ABI_SAMPLE_BRANCH_HW_INDEX)
        cursor_u64(cursor);
    unsigned words = BRANCH_ENTRY_WORDS + (branch_sample_type & ABI_SAMPLE_BRANCH_COUNTERS ? 1 : 0);
    if (count > cursor->left)
        cursor_fail(cursor);
    abi_words_take(cursor, count * words);
    return count;
}

static void take_user_stack(struct cursor *cursor, struct abi_sample *sample)
{
    uint64_t room = cursor_u64(cursor);
    if (!room)
        return;
    sample->stack = cursor_bytes(cursor, room);
    uint64_t filled = cursor_u64(cursor);
    if (filled > room)
        cursor_fail(cursor);
    sample->stack_size = cursor->failed ? 0 : (size_t)filled;
}

/* Nothing after the weight is kept, but a record that is too short for it is not to be trusted. */
static void pass_sample_tail(struct cursor *cursor, const struct abi_layout *layout,
                             struct abi_sample *sample)
{
    uint64_t type = layout->sample_type;
    if (type & ABI_SAMPLE_DATA_SRC)
        cursor_u64(cursor);
    if (type & ABI_SAMPLE_TRANSACTION)
        cursor_u64(cursor);
    if (type & ABI_SAMPLE_REGS_INTR && cursor_u64(cursor) != ABI_REGS_NONE)
        abi_words_take(cursor, layout->regs_intr_count);
    uint64_t words = type & (ABI_SAMPLE_PHYS_ADDR | ABI_SAMPLE_CGROUP | ABI_SAMPLE_DATA_PAGE_SIZE |
                             ABI_SAMPLE_CODE_PAGE_SIZE);
    for (; words; words &= words - 1)
        cursor_u64(cursor);
    if (type & ABI_SAMPLE_AUX) {
        sample->aux_size = cursor_u64(cursor);
        cursor_bytes(cursor, sample->aux_size);
    }
}

static void take_sample(struct cursor *cursor, const struct abi_layout *layout,
                        struct abi_stamp *stamp, struct abi_sample *sample)
{
    uint64_t type = layout->sample_type;
    *sample = (struct abi_sample){.period = layout->fixed_period};
    stamp->known = stamp_fields(type);
    if (type & ABI_SAMPLE_IDENTIFIER)
        stamp->id = cursor_u64(cursor);
    if (type & ABI_SAMPLE_IP)
        sample->ip = cursor_u64(cursor);
    take_thread_and_time(cursor, type, stamp);
    if (type & ABI_SAMPLE_ADDR)
        sample->addr = cursor_u64(cursor);
    take_ids_and_cpu(cursor, type, stamp);
    if (type & ABI_SAMPLE_PERIOD)
        sample->period = cursor_u64(cursor);
    if (type & ABI_SAMPLE_READ)
        abi_values_decode(cursor, layout->read_format, &sample->values);
    if (type & ABI_SAMPLE_CALLCHAIN)
        sample->callchain = abi_words_take(cursor, cursor_u64(cursor));
    if (type & ABI_SAMPLE_RAW) {
        sample->raw_size = cursor_u32(cursor);
        sample->raw = cursor_bytes(cursor, sample->raw_size);
    }
    if (type & ABI_SAMPLE_BRANCH_STACK)
        sample->branch_count = pass_branch_stack(cursor, layout->branch_sample_type);
    if (type & ABI_SAMPLE_REGS_USER)
        sample->regs_abi = cursor_u64(cursor);
    if (sample->regs_abi != ABI_REGS_NONE) {
        sample->regs_mask = layout->regs_user_mask;
        sample->regs = abi_words_take(cursor, layout->regs_user_count);
    }
    if (type & ABI_SAMPLE_STACK_USER)
        take_user_stack(cursor, sample);
    /* The struct's first member is the word's low half in either byte order. */
    if (type & ABI_SAMPLE_WEIGHT_STRUCT)
        sample->weight = cursor_u64(cursor) & UINT32_MAX;
    else if (type & ABI_SAMPLE_WEIGHT)
        sample->weight = cursor_u64(cursor);
    pass_sample_tail(cursor, layout, sample);
}

static void take_file_identity(struct cursor *cursor, uint16_t misc, struct abi_mmap *mapping)
{
    if (!(misc & ABI_MISC_MMAP_BUILD_ID)) {
        mapping->major = cursor_u32(cursor);
        mapping->minor = cursor_u32(cursor);
        mapping->inode = cursor_u64(cursor);
        mapping->inode_generation = cursor_u64(cursor);
        return;
    }
    uint8_t size = cursor_u8(cursor);
    cursor_bytes(cursor, 3); /* reserved */
    const uint8_t *build_id = cursor_bytes(cursor, ABI_BUILD_ID_SIZE_MAX);
    if (build_id && size && size <= ABI_BUILD_ID_SIZE_MAX) {
        mapping->build_id = build_id;
        mapping->build_id_size = size;
    }
}

static void take_mmap(struct cursor *cursor, struct abi_header header, struct abi_mmap *mapping)
{
    *mapping = (struct abi_mmap){.executable = !(header.misc & ABI_MISC_MMAP_DATA)};
    mapping->pid = take_pid(cursor);
    mapping->tid = take_pid(cursor);
    mapping->start = cursor_u64(cursor);
    mapping->length = cursor_u64(cursor);
    mapping->file_offset = cursor_u64(cursor);
    if (header.type == ABI_RECORD_MMAP2) {
        take_file_identity(cursor, header.misc, mapping);
        if (cursor_u32(cursor) & PROTECTION_EXECUTE)
            mapping->executable = true;
        cursor_u32(cursor); /* flags */
    }
    mapping->path = cursor_string(cursor);
}

/* Gives whether the record's own fields were all there. */
static bool take_body(struct cursor *cursor, const struct abi_layout *layout,
                      struct abi_record *record)
{
    switch (record->header.type) {
    case ABI_RECORD_MMAP:
    case ABI_RECORD_MMAP2:
        take_mmap(cursor, record->header, &record->mmap);
        break;
    case ABI_RECORD_COMM:
        record->comm.pid = take_pid(cursor);
        record->comm.tid = take_pid(cursor);
        record->comm.name = cursor_string(cursor);
        record->comm.exec = record->header.misc & ABI_MISC_COMM_EXEC;
        break;
    case ABI_RECORD_FORK:
    case ABI_RECORD_EXIT:
        record->task.pid = take_pid(cursor);
        record->task.parent_pid = take_pid(cursor);
        record->task.tid = take_pid(cursor);
        record->task.parent_tid = take_pid(cursor);
        record->task.time = cursor_u64(cursor);
        break;
    case ABI_RECORD_LOST:
        record->lost.id = cursor_u64(cursor);
        record->lost.count = cursor_u64(cursor);
        break;
    case ABI_RECORD_LOST_SAMPLES:
        record->lost.id = record->stamp.id;
        record->lost.count = cursor_u64(cursor);
        break;
    case ABI_RECORD_THROTTLE:
    case ABI_RECORD_UNTHROTTLE:
        record->throttle.time = cursor_u64(cursor);
        record->throttle.id = cursor_u64(cursor);
        record->throttle.stream_id = cursor_u64(cursor);
        break;
    case ABI_RECORD_KSYMBOL:
        record->ksymbol.address = cursor_u64(cursor);
        record->ksymbol.length = cursor_u32(cursor);
        record->ksymbol.type = cursor_u16(cursor);
        record->ksymbol.flags = cursor_u16(cursor);
        record->ksymbol.name = cursor_string(cursor);
        break;
    case ABI_RECORD_READ:
        record->read.pid = take_pid(cursor);
        record->read.tid = take_pid(cursor);
        abi_values_decode(cursor, layout->read_format, &record->read.values);
        break;
    case ABI_RECORD_CALLCHAIN_DEFERRED:
        record->deferred.cookie = cursor_u64(cursor);
        record->deferred.callchain = abi_words_take(cursor, cursor_u64(cursor));
        break;
    default:
        break;
    }
    return !cursor->failed;
}

static void take_trailer(struct cursor cursor, const struct abi_layout *layout,
                         struct abi_stamp *stamp)
{
    if (!layout->trailer_size || layout->trailer_size > cursor.left)
        return;
    cursor_bytes(&cursor, cursor.left - layout->trailer_size);
    stamp->known = stamp_fields(layout->sample_type);
    take_thread_and_time(&cursor, layout->sample_type, stamp);
    take_ids_and_cpu(&cursor, layout->sample_type, stamp);
    if (layout->sample_type & ABI_SAMPLE_IDENTIFIER)
        stamp->id = cursor_u64(&cursor);
}

bool abi_record_decode(const struct abi_layout *layout, const void *bytes, size_t size,
                       struct abi_record *record)
{
    record->header = (struct abi_header){0};
    record->stamp = (struct abi_stamp){.pid = -1, .tid = -1};
    if (size < ABI_HEADER_SIZE)
        return false;
    record->header = abi_header_decode(bytes, layout->big_endian);
    if (record->header.size < ABI_HEADER_SIZE || record->header.size > size)
        return false;
    struct cursor cursor = cursor_over(bytes, record->header.size);
    cursor.big_endian = layout->big_endian;
    cursor_bytes(&cursor, ABI_HEADER_SIZE);

    if (record->header.type == ABI_RECORD_SAMPLE) {
        take_sample(&cursor, layout, &record->stamp, &record->sample);
        return !cursor.failed;
    }
    if (record->header.type >= ABI_RECORD_USER_TYPE_START)
        return true;
    /* The body may reach into the trailer: perf makes up some records with too short a one. */
    take_trailer(cursor, layout, &record->stamp);
    return take_body(&cursor, layout, record);
}
