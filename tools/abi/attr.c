#include "abi/attr.h"

#include "base/cursor.h"

/*
 * A big-endian compiler fills bit-fields from the top bit of the first byte down. A field of
 * several bits keeps its own order, so the one such field, precise_ip, is put back.
 */
static uint64_t flags_of_big_endian(uint64_t word)
{
    uint64_t flags = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        flags |= (word >> (63 - bit) & 1) << bit;
    uint64_t precise = flags >> ABI_ATTR_PRECISE_IP_SHIFT & 3;
    if (precise == 1 || precise == 2)
        flags ^= UINT64_C(3) << ABI_ATTR_PRECISE_IP_SHIFT;
    return flags;
}

bool abi_attr_decode(const void *bytes, size_t size, bool big_endian, struct tally_attr *attr)
{
    *attr = (struct tally_attr){.size = sizeof *attr};
    if (!bytes || size < ABI_ATTR_SIZE_FIRST)
        return false;

    /* Past its end the cursor gives 0, which is what an older attr means by a newer field. */
    struct cursor cursor = cursor_over(bytes, size);
    cursor.big_endian = big_endian;
    attr->type = cursor_u32(&cursor);
    cursor_u32(&cursor); /* size */
    attr->config = cursor_u64(&cursor);
    attr->sample_period = cursor_u64(&cursor);
    attr->sample_type = cursor_u64(&cursor);
    attr->read_format = cursor_u64(&cursor);
    attr->flags = cursor_u64(&cursor);
    if (big_endian)
        attr->flags = flags_of_big_endian(attr->flags);
    attr->wakeup = cursor_u32(&cursor);
    attr->bp_type = cursor_u32(&cursor);
    attr->config1 = cursor_u64(&cursor);
    attr->config2 = cursor_u64(&cursor);
    attr->branch_sample_type = cursor_u64(&cursor);
    attr->sample_regs_user = cursor_u64(&cursor);
    attr->sample_stack_user = cursor_u32(&cursor);
    attr->clockid = cursor_u32(&cursor);
    attr->sample_regs_intr = cursor_u64(&cursor);
    cursor_u32(&cursor); /* aux_watermark */
    attr->sample_max_stack = cursor_u16(&cursor);
    cursor_bytes(&cursor, 2 + 4 + 4 + 8); /* reserved, aux_sample_size, aux_action, sig_data */
    attr->config3 = cursor_u64(&cursor);
    return true;
}

bool abi_attr_is_clock(const struct tally_attr *attr)
{
    return attr->type == ABI_TYPE_SOFTWARE &&
           (attr->config == ABI_COUNT_SW_CPU_CLOCK || attr->config == ABI_COUNT_SW_TASK_CLOCK);
}

bool abi_attr_is_dummy(const struct tally_attr *attr)
{
    return attr->type == ABI_TYPE_SOFTWARE && attr->config == ABI_COUNT_SW_DUMMY;
}
