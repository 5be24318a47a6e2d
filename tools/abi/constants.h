/*
 * The numbers of perf_event_open(2), with ABI_ in place of PERF_. They are restated because files
 * come from kernels newer than the headers that tally is built with.
 */
#ifndef ABI_CONSTANTS_H
#define ABI_CONSTANTS_H

#include <stdint.h>

enum abi_event_type {
    ABI_TYPE_HARDWARE = 0,
    ABI_TYPE_SOFTWARE = 1,
    ABI_TYPE_TRACEPOINT = 2,
    ABI_TYPE_HW_CACHE = 3,
    ABI_TYPE_RAW = 4,
    ABI_TYPE_BREAKPOINT = 5
};

enum abi_software_event {
    ABI_COUNT_SW_CPU_CLOCK = 0,
    ABI_COUNT_SW_TASK_CLOCK = 1,
    ABI_COUNT_SW_CONTEXT_SWITCHES = 3,
    ABI_COUNT_SW_CPU_MIGRATIONS = 4,
    ABI_COUNT_SW_DUMMY = 9,
    ABI_COUNT_SW_BPF_OUTPUT = 10
};

enum abi_record_type {
    ABI_RECORD_MMAP = 1,
    ABI_RECORD_LOST = 2,
    ABI_RECORD_COMM = 3,
    ABI_RECORD_EXIT = 4,
    ABI_RECORD_THROTTLE = 5,
    ABI_RECORD_UNTHROTTLE = 6,
    ABI_RECORD_FORK = 7,
    ABI_RECORD_READ = 8,
    ABI_RECORD_SAMPLE = 9,
    ABI_RECORD_MMAP2 = 10,
    ABI_RECORD_AUX = 11,
    ABI_RECORD_ITRACE_START = 12,
    ABI_RECORD_LOST_SAMPLES = 13,
    ABI_RECORD_SWITCH = 14,
    ABI_RECORD_SWITCH_CPU_WIDE = 15,
    ABI_RECORD_NAMESPACES = 16,
    ABI_RECORD_KSYMBOL = 17,
    ABI_RECORD_BPF_EVENT = 18,
    ABI_RECORD_CGROUP = 19,
    ABI_RECORD_TEXT_POKE = 20,
    ABI_RECORD_AUX_OUTPUT_HW_ID = 21,
    ABI_RECORD_CALLCHAIN_DEFERRED = 22,
    ABI_RECORD_USER_TYPE_START = 64 /* the kernel never writes these types */
};

/* In a record header's `misc`. What the high bits mean depends on the record's type. */
enum abi_misc {
    ABI_MISC_CPUMODE_MASK = 7,
    ABI_MISC_CPUMODE_UNKNOWN = 0,
    ABI_MISC_KERNEL = 1,
    ABI_MISC_USER = 2,
    ABI_MISC_HYPERVISOR = 3,
    ABI_MISC_GUEST_KERNEL = 4,
    ABI_MISC_GUEST_USER = 5,
    ABI_MISC_MMAP_DATA = 1 << 13,
    ABI_MISC_COMM_EXEC = 1 << 13,
    ABI_MISC_FORK_EXEC = 1 << 13,
    ABI_MISC_MMAP_BUILD_ID = 1 << 14
};

/* Bits of tally_attr.sample_type. */
enum abi_sample_bit {
    ABI_SAMPLE_IP = 1 << 0,
    ABI_SAMPLE_TID = 1 << 1,
    ABI_SAMPLE_TIME = 1 << 2,
    ABI_SAMPLE_ADDR = 1 << 3,
    ABI_SAMPLE_READ = 1 << 4,
    ABI_SAMPLE_CALLCHAIN = 1 << 5,
    ABI_SAMPLE_ID = 1 << 6,
    ABI_SAMPLE_CPU = 1 << 7,
    ABI_SAMPLE_PERIOD = 1 << 8,
    ABI_SAMPLE_STREAM_ID = 1 << 9,
    ABI_SAMPLE_RAW = 1 << 10,
    ABI_SAMPLE_BRANCH_STACK = 1 << 11,
    ABI_SAMPLE_REGS_USER = 1 << 12,
    ABI_SAMPLE_STACK_USER = 1 << 13,
    ABI_SAMPLE_WEIGHT = 1 << 14,
    ABI_SAMPLE_DATA_SRC = 1 << 15,
    ABI_SAMPLE_IDENTIFIER = 1 << 16,
    ABI_SAMPLE_TRANSACTION = 1 << 17,
    ABI_SAMPLE_REGS_INTR = 1 << 18,
    ABI_SAMPLE_PHYS_ADDR = 1 << 19,
    ABI_SAMPLE_AUX = 1 << 20,
    ABI_SAMPLE_CGROUP = 1 << 21,
    ABI_SAMPLE_DATA_PAGE_SIZE = 1 << 22,
    ABI_SAMPLE_CODE_PAGE_SIZE = 1 << 23,
    ABI_SAMPLE_WEIGHT_STRUCT = 1 << 24,
    ABI_SAMPLE_KNOWN = (1 << 25) - 1
};

/* Bits of tally_attr.read_format. */
enum abi_format_bit {
    ABI_FORMAT_TOTAL_TIME_ENABLED = 1 << 0,
    ABI_FORMAT_TOTAL_TIME_RUNNING = 1 << 1,
    ABI_FORMAT_ID = 1 << 2,
    ABI_FORMAT_GROUP = 1 << 3,
    ABI_FORMAT_LOST = 1 << 4,
    ABI_FORMAT_KNOWN = (1 << 5) - 1
};

/* The bits of tally_attr.branch_sample_type that change a sample's layout. */
enum abi_branch_bit { ABI_SAMPLE_BRANCH_HW_INDEX = 1 << 17, ABI_SAMPLE_BRANCH_COUNTERS = 1 << 19 };

/* Bits of tally_attr.flags, beside those in tally.h. */
#define ABI_ATTR_PRECISE_IP_SHIFT 15 /* two bits */
#define ABI_ATTR_SAMPLE_ID_ALL (UINT64_C(1) << 18)
#define ABI_ATTR_USE_CLOCKID (UINT64_C(1) << 25)

/* In a callchain, values from ABI_CONTEXT_MAX up say whose addresses follow. */
#define ABI_CONTEXT_KERNEL ((uint64_t)-128)
#define ABI_CONTEXT_USER ((uint64_t)-512)
#define ABI_CONTEXT_USER_DEFERRED ((uint64_t)-640) /* a cookie follows, not an address */
#define ABI_CONTEXT_GUEST_USER ((uint64_t)-2560)
#define ABI_CONTEXT_MAX ((uint64_t)-4095)

enum abi_regs_abi { ABI_REGS_NONE = 0, ABI_REGS_32 = 1, ABI_REGS_64 = 2 };

enum abi_ksymbol_flag { ABI_KSYMBOL_UNREGISTER = 1 << 0 };

#endif
