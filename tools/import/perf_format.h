/* The numbers of the perf.data format, beyond those of the kernel in abi/constants.h. */
#ifndef IMPORT_PERF_FORMAT_H
#define IMPORT_PERF_FORMAT_H

/* The same 64-bit number, in each byte order. */
#define PERF_MAGIC_LITTLE "PERFILE2"
#define PERF_MAGIC_BIG "2ELIFREP"

enum perf_size {
    PERF_PIPE_HEADER_SIZE = 16,
    PERF_BARE_HEADER_SIZE = 72, /* without the set of features */
    PERF_FILE_HEADER_SIZE = 104,
    PERF_SECTION_SIZE = 16, /* an offset and a size */
    PERF_EVENT_TYPE_SIZE = 72
};

/* Records that perf writes itself. */
enum perf_record_type {
    PERF_ATTR = 64,
    PERF_EVENT_TYPE = 65,
    PERF_TRACING_DATA = 66,
    PERF_BUILD_ID = 67,
    PERF_FINISHED_ROUND = 68,
    PERF_ID_INDEX = 69,
    PERF_AUXTRACE_INFO = 70,
    PERF_AUXTRACE = 71,
    PERF_AUXTRACE_ERROR = 72,
    PERF_THREAD_MAP = 73,
    PERF_CPU_MAP = 74,
    PERF_STAT_CONFIG = 75,
    PERF_STAT = 76,
    PERF_STAT_ROUND = 77,
    PERF_EVENT_UPDATE = 78,
    PERF_TIME_CONV = 79,
    PERF_FEATURE = 80,
    PERF_COMPRESSED = 81,
    PERF_FINISHED_INIT = 82,
    PERF_COMPRESSED2 = 83,
    PERF_BPF_METADATA = 84,
    PERF_TYPE_LIMIT = 256,       /* a larger type is taken for damage, */
    PERF_SIMPLEPERF_TYPE = 32768 /* except just above this, where Android's recorder has its own */
};

enum perf_feature {
    PERF_FEATURE_BUILD_ID = 2,
    PERF_FEATURE_HOSTNAME = 3,
    PERF_FEATURE_OSRELEASE = 4,
    PERF_FEATURE_VERSION = 5,
    PERF_FEATURE_ARCH = 6,
    PERF_FEATURE_NRCPUS = 7,
    PERF_FEATURE_CPUDESC = 8,
    PERF_FEATURE_CPUID = 9,
    PERF_FEATURE_CMDLINE = 11,
    PERF_FEATURE_EVENT_DESC = 12,
    PERF_FEATURE_PMU_MAPPINGS = 16,
    PERF_FEATURE_GROUP_DESC = 17,
    PERF_FEATURE_STAT = 19,
    PERF_FEATURE_DIR_FORMAT = 24,
    PERF_FEATURE_CLOCK_DATA = 29,
    PERF_FEATURE_BITS = 256
};

enum perf_event_update { PERF_UPDATE_UNIT = 0, PERF_UPDATE_SCALE = 1, PERF_UPDATE_NAME = 2 };

enum perf_stat_round { PERF_ROUND_INTERVAL = 0, PERF_ROUND_FINAL = 1 };

enum perf_misc { PERF_MISC_BUILD_ID_SIZE = 1 << 15, PERF_MISC_LOST_SAMPLES_BPF = 1 << 15 };

#endif
