/* Where fields stand in an event's records, and looking at one without decoding the rest. */
#include "abi/record.h"

static unsigned count_bits(uint64_t bits)
{
    unsigned count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* Every field that is asked about here is one word long. */
static uint8_t size_of_fields(uint64_t sample_type, uint64_t fields)
{
    return (uint8_t)(8 * count_bits(sample_type & fields));
}

enum {
    BEFORE_TIME = ABI_SAMPLE_IDENTIFIER | ABI_SAMPLE_IP | ABI_SAMPLE_TID,
    BEFORE_ID = BEFORE_TIME | ABI_SAMPLE_TIME | ABI_SAMPLE_ADDR,
    BEFORE_PERIOD = BEFORE_ID | ABI_SAMPLE_ID | ABI_SAMPLE_STREAM_ID | ABI_SAMPLE_CPU,
    TRAILER_FROM_ID = ABI_SAMPLE_ID | ABI_SAMPLE_STREAM_ID | ABI_SAMPLE_CPU | ABI_SAMPLE_IDENTIFIER,
    TRAILER_FROM_TIME = ABI_SAMPLE_TIME | TRAILER_FROM_ID,
    TRAILER = ABI_SAMPLE_TID | TRAILER_FROM_TIME
};

struct abi_layout abi_layout_of(const struct tally_attr *attr, bool big_endian)
{
    uint64_t type = attr->sample_type;
    struct abi_layout layout = {
        .sample_type = type,
        .read_format = attr->read_format,
        .branch_sample_type = attr->branch_sample_type,
        .regs_user_mask = attr->sample_regs_user,
        .fixed_period = attr->flags & TALLY_ATTR_FREQ ? 0 : attr->sample_period,
        .big_endian = big_endian,
        .regs_user_count = (uint8_t)count_bits(attr->sample_regs_user),
        .regs_intr_count = (uint8_t)count_bits(attr->sample_regs_intr),
    };
    if (type & ABI_SAMPLE_TIME)
        layout.sample_time_at = ABI_HEADER_SIZE + size_of_fields(type, BEFORE_TIME);
    if (type & ABI_SAMPLE_IDENTIFIER)
        layout.sample_id_at = ABI_HEADER_SIZE;
    else if (type & ABI_SAMPLE_ID)
        layout.sample_id_at = ABI_HEADER_SIZE + size_of_fields(type, BEFORE_ID);

    if (!(attr->flags & ABI_ATTR_SAMPLE_ID_ALL))
        return layout;
    layout.trailer_size = size_of_fields(type, TRAILER);
    if (type & ABI_SAMPLE_TIME)
        layout.trailer_time_at = size_of_fields(type, TRAILER_FROM_TIME);
    if (type & ABI_SAMPLE_IDENTIFIER)
        layout.trailer_id_at = 8;
    else if (type & ABI_SAMPLE_ID)
        layout.trailer_id_at = size_of_fields(type, TRAILER_FROM_ID);
    return layout;
}

static bool peek(const struct abi_layout *layout, const void *bytes, size_t size, size_t in_sample,
                 size_t in_trailer, uint64_t *value)
{
    struct cursor cursor = cursor_over(bytes, size);
    cursor.big_endian = layout->big_endian;
    uint32_t type = cursor_u32(&cursor);
    size_t at = in_sample;
    if (type != ABI_RECORD_SAMPLE) {
        bool has_field = in_trailer && type < ABI_RECORD_USER_TYPE_START && in_trailer < size;
        at = has_field ? size - in_trailer : 0;
    }
    if (at < ABI_HEADER_SIZE)
        return false;
    cursor_bytes(&cursor, at - sizeof type);
    *value = cursor_u64(&cursor);
    return !cursor.failed;
}

bool abi_peek_time(const struct abi_layout *layout, const void *bytes, size_t size, uint64_t *time)
{
    return peek(layout, bytes, size, layout->sample_time_at, layout->trailer_time_at, time);
}

bool abi_peek_id(const struct abi_layout *layout, const void *bytes, size_t size, uint64_t *id)
{
    return peek(layout, bytes, size, layout->sample_id_at, layout->trailer_id_at, id);
}

uint64_t abi_peek_period(const struct abi_layout *layout, const void *bytes, size_t size)
{
    if (!(layout->sample_type & ABI_SAMPLE_PERIOD))
        return layout->fixed_period;
    size_t at = ABI_HEADER_SIZE + size_of_fields(layout->sample_type, BEFORE_PERIOD);
    uint64_t period = 0;
    return peek(layout, bytes, size, at, 0, &period) ? period : 0;
}
