/* perf_event_attr from bytes, and what an attr says about its event's records. */
#ifndef ABI_ATTR_H
#define ABI_ATTR_H

#include "abi/constants.h"
#include "tally.h"

#include <stdbool.h>

#define ABI_ATTR_SIZE_FIRST 64

/* The byte order of this machine, which is that of its kernel's records. */
static inline bool abi_host_is_big_endian(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

/*
 * Decodes a perf_event_attr of `size` bytes, written by any kernel's headers: fields that it is too
 * short for are 0, and those of later kernels are passed over. False if it is shorter than the
 * first one published. For one in memory: abi_attr_decode(&a, sizeof a, host order, &attr).
 */
bool abi_attr_decode(const void *bytes, size_t size, bool big_endian, struct tally_attr *attr);

/* True for cpu-clock and task-clock, which count nanoseconds. */
bool abi_attr_is_clock(const struct tally_attr *attr);

/* True for the software event that counts nothing and only carries mappings and the like. */
bool abi_attr_is_dummy(const struct tally_attr *attr);

#endif
