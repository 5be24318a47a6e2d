/*
 * The kernel's records, from a ring or from a perf.data file, as structs. Nothing is copied or
 * allocated: strings, words and bytes point into the record, which needs no alignment.
 */
#ifndef ABI_RECORD_H
#define ABI_RECORD_H

#include "abi/attr.h"
#include "abi/values.h"

#define ABI_HEADER_SIZE 8
#define ABI_BUILD_ID_SIZE_MAX 20

struct abi_header {
    uint32_t type; /* enum abi_record_type */
    uint16_t misc; /* enum abi_misc */
    uint16_t size; /* of the whole record */
};

/* Reads ABI_HEADER_SIZE bytes. */
static inline struct abi_header abi_header_decode(const void *bytes, bool big_endian)
{
    struct cursor cursor = {bytes, ABI_HEADER_SIZE, big_endian, false};
    struct abi_header header;
    header.type = cursor_u32(&cursor);
    header.misc = cursor_u16(&cursor);
    header.size = cursor_u16(&cursor);
    return header;
}

/* What one event's records look like, worked out once from its attr. */
struct abi_layout {
    uint64_t sample_type;
    uint64_t read_format;
    uint64_t branch_sample_type;
    uint64_t regs_user_mask;
    uint64_t fixed_period; /* 0 in frequency mode */
    bool big_endian;
    uint8_t regs_user_count;
    uint8_t regs_intr_count;
    uint8_t trailer_size; /* of the sample_id that ends other records; 0 without sample_id_all */
    /* Positions in bytes, 0 for an absent field: from a sample's start, from another's end. */
    uint8_t sample_time_at;
    uint8_t sample_id_at;
    uint8_t trailer_time_at;
    uint8_t trailer_id_at;
};

struct abi_layout abi_layout_of(const struct tally_attr *attr, bool big_endian);

/*
 * One field of a whole record of `size` bytes, without decoding the rest. False if the record does
 * not hold it. Events that share a ring or a file keep their ID in the same place, so any of their
 * layouts finds the ID, and the ID finds the right layout.
 */
bool abi_peek_time(const struct abi_layout *layout, const void *bytes, size_t size, uint64_t *time);
bool abi_peek_id(const struct abi_layout *layout, const void *bytes, size_t size, uint64_t *id);

/* The period of a SAMPLE record: its own, else the layout's fixed one. */
uint64_t abi_peek_period(const struct abi_layout *layout, const void *bytes, size_t size);

/* Who wrote a record, when and where: from a sample's own fields, or another record's trailer. */
struct abi_stamp {
    uint32_t known; /* ABI_SAMPLE_TID, _TIME, _CPU, _STREAM_ID, and _ID for either kind of ID */
    int32_t pid;    /* -1 if not known */
    int32_t tid;    /* -1 if not known */
    uint32_t cpu;   /* this and the rest are 0 if not known */
    uint64_t time;
    uint64_t id;
    uint64_t stream_id;
};

/* A field that the layout's sample_type does not ask for is 0 or empty. */
struct abi_sample {
    uint64_t ip;
    uint64_t addr;
    uint64_t period; /* without ABI_SAMPLE_PERIOD, the layout's fixed_period */
    uint64_t weight; /* under ABI_SAMPLE_WEIGHT_STRUCT, its first member: the latency */
    struct abi_values values;
    struct abi_words callchain; /* innermost first, with ABI_CONTEXT_ markers */
    uint64_t regs_abi;          /* enum abi_regs_abi; NONE in a kernel thread */
    uint64_t regs_mask;         /* which registers `regs` holds, lowest bit first */
    struct abi_words regs;      /* the user's */
    const uint8_t *stack;       /* the user's, from the stack pointer up */
    size_t stack_size;          /* only the part that the kernel could fill */
    const uint8_t *raw;         /* NULL without ABI_SAMPLE_RAW */
    uint32_t raw_size;
    /* How much was passed over. */
    uint64_t branch_count;
    uint64_t aux_size;
};

/* MMAP and MMAP2. */
struct abi_mmap {
    int32_t pid; /* -1 for the kernel and its modules */
    int32_t tid;
    uint64_t start;
    uint64_t length;
    uint64_t file_offset;
    const char *path;
    bool executable;
    const uint8_t *build_id; /* NULL if the record has none */
    size_t build_id_size;
    uint32_t major; /* these four are 0 in MMAP, and where there is a build ID */
    uint32_t minor;
    uint64_t inode;
    uint64_t inode_generation;
};

struct abi_comm {
    int32_t pid;
    int32_t tid;
    const char *name;
    bool exec; /* never set before Linux 3.16 */
};

/* FORK and EXIT. */
struct abi_task {
    int32_t pid;
    int32_t parent_pid;
    int32_t tid;
    int32_t parent_tid;
    uint64_t time;
};

/* LOST and LOST_SAMPLES. */
struct abi_lost {
    uint64_t id; /* for LOST_SAMPLES, the stamp's */
    uint64_t count;
};

/* THROTTLE and UNTHROTTLE. */
struct abi_throttle {
    uint64_t time;
    uint64_t id;
    uint64_t stream_id;
};

struct abi_ksymbol {
    uint64_t address;
    uint32_t length;
    uint16_t type;
    uint16_t flags; /* enum abi_ksymbol_flag */
    const char *name;
};

struct abi_read {
    int32_t pid;
    int32_t tid;
    struct abi_values values;
};

/* CALLCHAIN_DEFERRED: the user's part of the earlier callchains that end in this cookie. */
struct abi_deferred {
    uint64_t cookie;
    struct abi_words callchain;
};

struct abi_record {
    struct abi_header header;
    struct abi_stamp stamp;
    union { /* chosen by header.type; other types have only a header and a stamp */
        struct abi_sample sample;
        struct abi_mmap mmap;
        struct abi_comm comm;
        struct abi_task task;
        struct abi_lost lost;
        struct abi_throttle throttle;
        struct abi_ksymbol ksymbol;
        struct abi_read read;
        struct abi_deferred deferred;
    };
};

/*
 * Decodes the record that starts at `bytes`, of which `size` can be read. False if it is too short
 * for what the layout says it holds; then only record->header means anything.
 */
bool abi_record_decode(const struct abi_layout *layout, const void *bytes, size_t size,
                       struct abi_record *record);

#endif
