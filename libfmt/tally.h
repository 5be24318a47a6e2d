/*
 * libtally: write and read tally recordings. spec/format.md gives the bytes.
 *
 * A file is a series of runs. A run has a description (struct tally_run), then samples and
 * checkpoints, then an outcome. Samples refer to threads and stacks by ID. They keep the order in
 * which they were written: that should be time order, but a late one keeps its true time.
 *
 * Rules that hold everywhere:
 *  - The library never prints, exits or aborts, and has no global state. A handle belongs to one
 *    thread at a time; separate handles are independent.
 *  - Strings are NUL-terminated bytes in no stated encoding. Treat those you read as untrusted.
 *    You may pass NULL for ""; the library never hands out a NULL string.
 *  - No other pointer may be NULL, unless a comment says so or it is an array with a count of 0.
 *  - A callback must return, and must not use the handle that called it. Its failure is final, so
 *    it should try again after EINTR itself.
 *  - Times are nanoseconds since the run's start, unless a comment says otherwise.
 *  - Structs grow at their tail in later releases. In one that you fill in, zero it, then set
 *    `size` to its sizeof. Those the library hands out are reached by pointer, never by index.
 *    You may pass such a pointer to a writer as it is. But if you copy the struct itself, set the
 *    copy's `size` to your own sizeof: a later library's would reach past the end of your copy.
 *  - Enums and flag sets gain values too: pass over those you do not know.
 *  - The library copies what you pass before the call returns.
 */
#ifndef TALLY_H
#define TALLY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TALLY_VERSION "1.0.0"
#define TALLY_FORMAT_VERSION 1

/* The release of the library that is linked, in the form of TALLY_VERSION. */
const char *tally_version(void);

/* ---- Limits of the format. Writer and reader both answer TALLY_OVER_LIMIT past them. ---- */

#define TALLY_MAX_EVENTS 1024    /* in a run */
#define TALLY_MAX_STRING 1048575 /* bytes, without the NUL */
#define TALLY_MAX_DEPTH 4096     /* frames in a stack, inline frames included */
#define TALLY_MAX_NOTES 1024     /* in a run */

/*
 * A run's description, its outcome, and its notes together may each take 4 MiB. The writer also
 * refuses a stack whose frames' functions, files, module paths and build IDs add up to over 8 MiB.
 */

/* ---- Statuses ---- */

enum tally_status {
    TALLY_OK = 0,
    TALLY_END = 1,             /* the reader has reached the end of its input */
    TALLY_IO_ERROR = 2,        /* your callback failed */
    TALLY_NO_MEMORY = 3,       /* an allocation failed */
    TALLY_NOT_A_RECORDING = 4, /* the message says what the input seems to be */
    TALLY_UNSUPPORTED = 5,     /* sound, but needs a later release */
    TALLY_OVER_LIMIT = 6,      /* past a limit of the format */
    TALLY_MISUSE = 7,          /* a call out of order, or with a bad argument */
    TALLY_DAMAGED = 8,         /* only in a TALLY_ITEM_PROBLEM: bytes are wrong or missing */
    TALLY_INCOMPLETE = 9       /* only in a TALLY_ITEM_PROBLEM: a run stops before its end */
};

struct tally_error {
    enum tally_status status;
    int system_error;    /* the callback's errno value for TALLY_IO_ERROR, else 0 */
    uint64_t offset;     /* in bytes, from where this handle began */
    uint64_t length;     /* of the bytes passed over, for a problem; else 0 */
    const char *message; /* one line for people, ASCII but for strerror's part; it may change */
};

/* ---- A run's description ---- */

/* This struct alone will never grow, so it comes in plain arrays. */
struct tally_pair {
    const char *key;
    const char *value;
};

/* The value of the first pair with this key, or NULL. */
const char *tally_pair_find(const struct tally_pair *pairs, size_t count, const char *key);

/* Keys of a run's facts. An absent key means unknown. spec/format.md lists them all. */
#define TALLY_FACT_PRODUCER "producer"
#define TALLY_FACT_HOST "host"
#define TALLY_FACT_KERNEL "kernel"
#define TALLY_FACT_ARCH "arch"
#define TALLY_FACT_CPU_MODEL "cpu_model"
#define TALLY_FACT_CPU_COUNT "cpu_count"
#define TALLY_FACT_GOVERNOR "governor"
#define TALLY_FACT_LOAD "load"
#define TALLY_FACT_PROGRAM "program"
#define TALLY_FACT_PROGRAM_BUILD_ID "program_build_id"

/* Bits of tally_attr.flags are numbered as perf_event_attr's bit-fields are declared. */
#define TALLY_ATTR_INHERIT (UINT64_C(1) << 1)
#define TALLY_ATTR_PINNED (UINT64_C(1) << 2)
#define TALLY_ATTR_EXCLUDE_USER (UINT64_C(1) << 4)
#define TALLY_ATTR_EXCLUDE_KERNEL (UINT64_C(1) << 5)
#define TALLY_ATTR_EXCLUDE_HV (UINT64_C(1) << 6)
#define TALLY_ATTR_FREQ (UINT64_C(1) << 10)

/* perf_event_attr, field by field, with the meanings that perf_event_open(2) gives them. */
struct tally_attr {
    size_t size;
    uint64_t type;
    uint64_t config;
    uint64_t config1; /* or bp_addr */
    uint64_t config2; /* or bp_len */
    uint64_t config3;
    uint64_t sample_period; /* or sample_freq, under TALLY_ATTR_FREQ */
    uint64_t sample_type;
    uint64_t read_format;
    uint64_t flags;
    uint64_t wakeup;
    uint64_t bp_type;
    uint64_t branch_sample_type;
    uint64_t sample_regs_user;
    uint64_t sample_stack_user;
    uint64_t clockid;
    uint64_t sample_regs_intr;
    uint64_t sample_max_stack;
};

/* The parts of a sample. A set of them says what is recorded, known or wanted. */
enum tally_field {
    TALLY_FIELD_TIME = 1 << 0,
    TALLY_FIELD_THREAD = 1 << 1,
    TALLY_FIELD_CPU = 1 << 2,
    TALLY_FIELD_PERIOD = 1 << 3,
    TALLY_FIELD_STACK = 1 << 4, /* at least the sampled location, with or without callers */
    TALLY_FIELD_ADDRESS = 1 << 5,
    TALLY_FIELD_DATA_ADDRESS = 1 << 6,
    TALLY_FIELD_WEIGHT = 1 << 7,
    TALLY_FIELD_COUNTS = 1 << 8, /* increments of the other events in the group */
    TALLY_FIELD_ALL = (1 << 9) - 1
};

enum tally_event_flag {
    TALLY_EVENT_SAMPLED = 1 << 0,       /* else only counted */
    TALLY_EVENT_NOT_SUPPORTED = 1 << 1, /* asked for, but the machine could not count it */
    TALLY_EVENT_FROM_RUSAGE = 1 << 2,   /* the value comes from getrusage, not from a counter */
    TALLY_EVENT_GROUP_MEMBER = 1 << 3   /* in the group of the nearest earlier non-member */
};

struct tally_event {
    size_t size;
    const char *name;
    const char *unit;                   /* "ns" for clocks, "" for a plain count */
    const char *pmu;                    /* its name in sysfs */
    double scale;                       /* a count times this is in `unit`; 0 stands for 1 */
    uint32_t flags;                     /* enum tally_event_flag */
    uint32_t fields;                    /* enum tally_field: what its samples can hold */
    const struct tally_attr *requested; /* what the user asked for; NULL if unknown */
    const struct tally_attr *granted;   /* what the kernel accepted; NULL if unknown or refused */
    const struct tally_pair *facts;
    size_t fact_count;
};

enum tally_origin {
    TALLY_ORIGIN_OTHER = 0,
    TALLY_ORIGIN_RECORDED = 1,
    TALLY_ORIGIN_PERF_DATA = 2,
    TALLY_ORIGIN_PERF_STAT = 3
};

#define TALLY_RUN_ID_SIZE 16
#define TALLY_RUN_ID_TEXT_SIZE 37

struct tally_run {
    size_t size;
    uint8_t id[TALLY_RUN_ID_SIZE]; /* random; all zeros if unknown, as after damage */
    int64_t started_ns;            /* since 1970 UTC; 0 if unknown */
    uint64_t clock_origin_ns;      /* the samples' own clock at the run's start */
    uint64_t time_resolution_ns;   /* above 1, sample times are rounded down to its multiples */
    uint32_t origin;               /* enum tally_origin */
    const char *const *command;    /* the arguments, program first */
    size_t command_count;
    const struct tally_pair *labels; /* the user's own */
    size_t label_count;
    const struct tally_pair *facts; /* about the machine and the recorder */
    size_t fact_count;
    const struct tally_event *const *events; /* everything else names an event by index here */
    size_t event_count;
};

/*
 * How many counts a sample of this event holds: those of the events right after it. That is the
 * size of the rest of its group if it leads one and has TALLY_FIELD_COUNTS, and else 0.
 */
size_t tally_run_counted_members(const struct tally_run *run, size_t event);

/* Writes a run ID in the form of a UUID. */
void tally_run_id_format(const uint8_t id[TALLY_RUN_ID_SIZE], char text[TALLY_RUN_ID_TEXT_SIZE]);

/* A deep copy that lives until tally_run_free. NULL if memory is short or the run is not valid. */
struct tally_run *tally_run_copy(const struct tally_run *run);

/* Frees a result of tally_run_copy, even if you have changed its fields. Takes NULL. */
void tally_run_free(struct tally_run *copy);

/* ---- Dictionaries: what samples refer to. ID 0 always means "none". ---- */

enum tally_module_kind {
    TALLY_MODULE_OTHER = 0,  /* anonymous or special memory */
    TALLY_MODULE_FILE = 1,   /* a program or shared library */
    TALLY_MODULE_KERNEL = 2, /* the kernel, or one of its modules */
    TALLY_MODULE_VDSO = 3,
    TALLY_MODULE_JIT = 4
};

/* What the offsets of a module's locations mean. */
enum tally_offset_kind {
    TALLY_OFFSET_RUNTIME = 0, /* the address at run time */
    TALLY_OFFSET_ELF = 1,     /* the ELF virtual address, as addr2line takes it */
    TALLY_OFFSET_FILE = 2     /* the position in the file, which could not be read */
};

struct tally_module {
    size_t size;
    const char *path;
    const char *build_id; /* lower-case hex; "" if unknown */
    uint32_t kind;        /* enum tally_module_kind */
    uint32_t offset_kind; /* enum tally_offset_kind */
};

enum tally_location_flag {
    TALLY_LOCATION_RETURN = 1 << 0,    /* a return address: the names are those of offset - 1 */
    TALLY_LOCATION_INLINED = 1 << 1,   /* inlined into its parent frame, which has its offset */
    TALLY_LOCATION_TRUNCATED = 1 << 2, /* no code: the root of a stack whose callers are missing */
    TALLY_LOCATION_DAMAGED = 1 << 3    /* no code: stands for frames that damage took */
};

/* One frame. Inlined calls are frames of their own, below the function that holds their code. */
struct tally_location {
    size_t size;
    uint64_t offset;      /* in the module; the run-time address if there is no module */
    const char *function; /* mangled; "" if unknown */
    const char *file;     /* "" if unknown */
    uint32_t line;        /* 0 if unknown */
    uint32_t module;
    uint32_t flags;       /* enum tally_location_flag */
    uint32_t function_id; /* the writer ignores it; in a segment, equal IDs have equal names */
};

/* A stack is its innermost frame and the stack of that frame's callers. Only the reader's. */
struct tally_stack {
    uint32_t parent; /* always below this stack's own ID; 0 at the root */
    uint32_t location;
    uint32_t depth; /* 1 at the root */
};

enum tally_thread_flag { TALLY_THREAD_DAMAGED = 1 << 0 /* stands for one that damage took */ };

/* A thread under one name. After an exec or a rename it is another entry. */
struct tally_thread {
    size_t size;
    const char *comm; /* "" if unknown */
    int32_t pid;      /* -1 if unknown */
    int32_t tid;      /* -1 if unknown */
    uint32_t flags;   /* enum tally_thread_flag */
};

/* ---- Samples ---- */

/*
 * Just the `fields` of its event are stored, and 0 is a value like any other: a sample from an
 * unknown CPU needs TALLY_FIELD_CPU in `missing`, or it reads as one from CPU 0.
 */
struct tally_sample {
    size_t size;
    uint32_t event;
    uint32_t missing; /* enum tally_field: those of its event's fields that this sample lacks */
    int64_t time_ns;
    uint32_t thread;
    uint32_t stack;
    uint32_t cpu;
    uint64_t period;  /* the number of events that it stands for */
    uint64_t address; /* of the instruction, at run time */
    uint64_t data_address;
    uint64_t weight;
    const uint64_t *counts; /* under TALLY_FIELD_COUNTS: see tally_run_counted_members */
};

/* How many samples of one event, and the sum of their periods. Sums wrap at 2^64. */
struct tally_sum {
    uint64_t samples;
    uint64_t sampled;
};

/*
 * A batch of samples, a column at a time: row i of each array is one sample. A column that you did
 * not want is NULL. A value that a row lacks is 0, and its bit in `known` is clear.
 */
struct tally_samples {
    size_t count;
    const uint32_t *event;
    const uint32_t *known; /* enum tally_field: recorded for this row, and wanted */
    const int64_t *time_ns;
    const uint32_t *thread;
    const uint32_t *cpu;
    const uint64_t *period;
    const uint32_t *stack;
    const uint64_t *address;
    const uint64_t *data_address;
    const uint64_t *weight;
    const uint64_t *const *counts; /* [member event][row]; counts[e] is NULL for other events */
    /* Per event, what was recorded before row 0, even if damage has since taken some of it. */
    const struct tally_sum *const *before;
};

/* ---- Checkpoints: raw counter readings, cumulative since the run's start ---- */

enum tally_reading_field {
    TALLY_READING_VALUE = 1 << 0,
    TALLY_READING_REFERENCE = 1 << 1,
    TALLY_READING_RUNNING = 1 << 2,
    TALLY_READING_TWIN = 1 << 3, /* twin_value and twin_running_ns */
    TALLY_READING_TASKS = 1 << 4,
    TALLY_READING_CPUS = 1 << 5,
    TALLY_READING_LOST = 1 << 6,
    TALLY_READING_THROTTLES = 1 << 7,
    TALLY_READING_DROPPED = 1 << 8 /* dropped_samples and dropped_sampled */
};

enum tally_reading_flag {
    TALLY_READING_LOWER_BOUND = 1 << 0, /* the counter missed part of the run */
    TALLY_READING_ESTIMATE = 1 << 1,    /* another tool has scaled, averaged or rounded `value` */
    TALLY_READING_LOSS_INEXACT = 1 << 2 /* lost_samples may hold other records, or miss some */
};

/*
 * `value` is not yet a total: if running_ns is below reference_ns, the counter saw only that part
 * of the run. spec/ledger.md has the rules. A value given without these times is taken as exact.
 */
struct tally_reading {
    size_t size;
    uint32_t known;        /* enum tally_reading_field; the other fields must be 0 */
    uint32_t flags;        /* enum tally_reading_flag */
    uint64_t value;        /* of the counter; for a sampled event, of the sampler */
    uint64_t reference_ns; /* how long it would have run with a counter to itself */
    uint64_t running_ns;   /* how long it ran */
    uint64_t twin_value;   /* of a second counter that never samples, so is never throttled */
    uint64_t twin_running_ns;
    uint64_t tasks;           /* threads counted so far */
    uint64_t cpus;            /* CPUs that it has run on so far */
    uint64_t lost_samples;    /* that the kernel could not deliver */
    uint64_t throttles;       /* times that the kernel paused sampling */
    uint64_t dropped_samples; /* delivered, but the recorder had no room; not in lost_samples */
    uint64_t dropped_sampled; /* the sum of their periods */
    /* The samples recorded so far, and their periods. The writer counts them and ignores these. */
    uint64_t samples;
    uint64_t sampled;
};

enum tally_checkpoint_flag { TALLY_CHECKPOINT_FINAL = 1 << 0 /* the counters had stopped */ };

/* The writer takes NULL for a reading, or for all. The reader gives one whose `known` is 0. */
struct tally_checkpoint {
    size_t size;
    int64_t time_ns;
    uint64_t lost_records;                       /* lost, and of no known event: mappings, say */
    const struct tally_reading *const *readings; /* one per event */
    uint32_t flags;                              /* enum tally_checkpoint_flag */
};

/* ---- How a run ended ---- */

enum tally_run_status {
    TALLY_RUN_COMPLETE = 0,
    TALLY_RUN_FAILED = 1,     /* recorded whole, but exit_code is not 0 */
    TALLY_RUN_INCOMPLETE = 2, /* the recording stops before the run did */
    TALLY_RUN_DAMAGED = 3     /* part of it could not be read */
};

enum tally_outcome_field {
    TALLY_OUTCOME_EXIT = 1 << 0, /* exit_code and signal */
    TALLY_OUTCOME_WALL = 1 << 1,
    TALLY_OUTCOME_CPU = 1 << 2, /* user_ns and system_ns */
    TALLY_OUTCOME_MAX_RSS = 1 << 3,
    TALLY_OUTCOME_FAULTS = 1 << 4,
    TALLY_OUTCOME_SWITCHES = 1 << 5
};

struct tally_outcome {
    size_t size;
    uint32_t status;    /* enum tally_run_status; COMPLETE or FAILED follows from exit_code */
    uint32_t known;     /* enum tally_outcome_field; the other fields must be 0 */
    uint32_t exit_code; /* as a shell gives it: 128 + N after signal N */
    uint32_t signal;    /* that ended the workload, or 0 */
    uint64_t wall_ns;
    uint64_t user_ns;
    uint64_t system_ns;
    uint64_t max_rss_bytes;
    uint64_t minor_faults;
    uint64_t major_faults;
    uint64_t voluntary_switches;
    uint64_t involuntary_switches;
    const struct tally_pair *facts; /* those known only at the end */
    size_t fact_count;
};

/* ---- Writing ---- */

/* Writes all `size` bytes and returns 0, or returns an errno value. Each call is a whole chunk. */
typedef int tally_write_fn(void *context, const void *bytes, size_t size);

/* A tally_write_fn whose context is a FILE * in binary mode. It flushes each chunk. */
int tally_write_stdio(void *file, const void *bytes, size_t size);

/* A field left 0 takes its default. */
struct tally_writer_options {
    size_t size;
    uint32_t level;         /* zlib's, 1 to 9; 6 by default */
    uint32_t chunk_rows;    /* the most samples in a chunk, up to 65,536; 16,384 by default */
    uint64_t segment_bytes; /* a segment ends at this length, which bounds damage; 4 MiB */
};

struct tally_writer;

/*
 * Every function below returns TALLY_OK or a failure that tally_writer_error explains. After
 * TALLY_MISUSE or TALLY_OVER_LIMIT the call had no effect, even on *id, and you may go on. Any
 * other failure, and the limit of 2^32 chunks in a run, is returned by every later call; what was
 * written before it still reads, as an incomplete run.
 */

/* `options` may be NULL. On failure *writer is NULL, and the status is all there is. */
enum tally_status tally_writer_open(struct tally_writer **writer, tally_write_fn *write,
                                    void *context, const struct tally_writer_options *options);

/* Frees the writer and writes nothing: a run that was not ended stays incomplete. Takes NULL. */
void tally_writer_close(struct tally_writer *writer);

/* The last failure. It lives until the next call on this writer. */
const struct tally_error *tally_writer_error(const struct tally_writer *writer);

/* How many bytes have been written. */
uint64_t tally_writer_offset(const struct tally_writer *writer);

/*
 * Writes the description at once. Give each run a new random ID, unless you are copying it: the
 * commands take runs with one ID for copies, and `tally stat` counts them once.
 */
enum tally_status tally_writer_begin_run(struct tally_writer *writer, const struct tally_run *run);

/*
 * These give the ID of an entry, the same for equal entries. IDs last until the run ends or you
 * call tally_writer_forget; the numbers are then used again, so a stale one may name another entry.
 * A reader's IDs are not these. An entry reaches the file only when a sample uses it.
 * Build a stack from its root, whose parent is 0, down to the sampled location.
 */
enum tally_status tally_writer_module(struct tally_writer *writer,
                                      const struct tally_module *module, uint32_t *id);
enum tally_status tally_writer_location(struct tally_writer *writer,
                                        const struct tally_location *location, uint32_t *id);
enum tally_status tally_writer_stack(struct tally_writer *writer, uint32_t parent,
                                     uint32_t location, uint32_t *id);
enum tally_status tally_writer_thread(struct tally_writer *writer,
                                      const struct tally_thread *thread, uint32_t *id);

/*
 * The writer's memory grows with the entries that it holds. To bound it, ask between samples
 * whether it is crowded (non-zero), and if so drop every ID that you hold and call
 * tally_writer_forget. A writer that never forgets still writes a sound file.
 */
int tally_writer_is_crowded(const struct tally_writer *writer);
enum tally_status tally_writer_forget(struct tally_writer *writer);

/* Adds a sample. It is written when its chunk fills, or at a checkpoint, a flush or the end. */
enum tally_status tally_writer_sample(struct tally_writer *writer,
                                      const struct tally_sample *sample);

/* For copying a damaged run: counts samples that were recorded here but can no longer be read. */
enum tally_status tally_writer_skip_samples(struct tally_writer *writer, uint32_t event,
                                            uint64_t samples, uint64_t sampled);

/* Adds a remark for people, such as what had to be left out. `key` sorts it for programs. */
enum tally_status tally_writer_note(struct tally_writer *writer, const char *key, const char *text);

/* Writes all that is pending, then the readings. They describe the samples added so far. */
enum tally_status tally_writer_checkpoint(struct tally_writer *writer,
                                          const struct tally_checkpoint *checkpoint);

/* Writes all that is pending, and nothing if nothing is. */
enum tally_status tally_writer_flush(struct tally_writer *writer);

/* Writes all that is pending and ends the run. Another may then begin. */
enum tally_status tally_writer_end_run(struct tally_writer *writer,
                                       const struct tally_outcome *outcome);

/* ---- Reading: one pass, no seeking, bounded memory ---- */

/* Reads up to `size` bytes, sets *got (0 only at the end) and returns 0, or returns an errno. */
typedef int tally_read_fn(void *context, void *bytes, size_t size, size_t *got);

/* A tally_read_fn whose context is a FILE * in binary mode. On a pipe it waits for all `size`. */
int tally_read_stdio(void *file, void *bytes, size_t size, size_t *got);

/* All that is known of a run once it has been read, whatever fields were wanted. */
struct tally_summary {
    const struct tally_outcome *outcome;       /* never NULL; `known` is 0 if the end is missing */
    const struct tally_checkpoint *checkpoint; /* the last that could be read, or NULL */
    const struct tally_sum *const *recorded;   /* per event: the samples known to have been made */
    const struct tally_sum *const *readable;   /* per event: those that damage has spared */
    const struct tally_pair *notes;
    size_t note_count;
    uint64_t offset; /* of the run's first byte */
    uint64_t length;
    uint64_t segments;
    uint64_t chunks;
    uint64_t problems; /* met in these bytes; 0 in a clean copy of a damaged run */
};

/*
 * Each run gives RUN_BEGIN; then for each segment SEGMENT_BEGIN, SAMPLES and CHECKPOINTs in the
 * order written, and SEGMENT_END; then RUN_END. That holds for a cut or damaged run too.
 * A PROBLEM can come anywhere, also between runs.
 */
enum tally_item_kind {
    TALLY_ITEM_RUN_BEGIN = 1,
    TALLY_ITEM_SEGMENT_BEGIN = 2,
    TALLY_ITEM_SAMPLES = 3,
    TALLY_ITEM_CHECKPOINT = 4,
    TALLY_ITEM_SEGMENT_END = 5, /* the last chance to look up this segment's IDs */
    TALLY_ITEM_RUN_END = 6,
    TALLY_ITEM_PROBLEM = 7 /* something is missing; reading goes on after it */
};

/* An item and all it points to live until the next tally_reader_next, except `run`. */
struct tally_item {
    uint32_t kind;               /* enum tally_item_kind */
    uint64_t offset;             /* in the input */
    const struct tally_run *run; /* lives from RUN_BEGIN through RUN_END; NULL between runs */
    const struct tally_samples *samples;       /* for SAMPLES */
    const struct tally_checkpoint *checkpoint; /* for CHECKPOINT */
    const struct tally_summary *summary;       /* for RUN_END */
    const struct tally_error *problem;         /* for PROBLEM */
};

struct tally_reader;

/* Reads nothing yet. On failure *reader is NULL, and the status is all there is. */
enum tally_status tally_reader_open(struct tally_reader **reader, tally_read_fn *read,
                                    void *context);

/* Takes NULL. */
void tally_reader_close(struct tally_reader *reader);

/*
 * Chooses the fields (enum tally_field) to decode from the next segment on, so call it before
 * reading or on a RUN_BEGIN. The default is all; fewer are faster. With 0 there are no SAMPLES
 * items at all. Every byte's checksum is checked whatever you want.
 */
void tally_reader_want(struct tally_reader *reader, uint32_t fields);

/*
 * Gives TALLY_OK and the next item, or TALLY_END, or a failure that tally_reader_error explains
 * and that every later call returns. Damage is no failure: it comes as a PROBLEM item.
 * Without TALLY_OK, *item is NULL. After a failure, an open run gets no SEGMENT_END or RUN_END.
 */
enum tally_status tally_reader_next(struct tally_reader *reader, const struct tally_item **item);

/* The failure; its status is TALLY_OK while there is none. It lives as long as the reader. */
const struct tally_error *tally_reader_error(const struct tally_reader *reader);

/*
 * The current segment's entries, for IDs from 1 to the count; NULL for any other ID. They are read
 * if you want TALLY_FIELD_THREAD, _STACK or _ADDRESS. Every ID but 0 that the reader hands out can
 * be looked up: an entry that damage took comes back flagged as such. The structs live until the
 * next tally_reader_next, and their strings through SEGMENT_END.
 */
const struct tally_module *tally_reader_module(const struct tally_reader *reader, uint32_t id);
const struct tally_location *tally_reader_location(const struct tally_reader *reader, uint32_t id);
const struct tally_stack *tally_reader_stack(const struct tally_reader *reader, uint32_t id);
const struct tally_thread *tally_reader_thread(const struct tally_reader *reader, uint32_t id);

enum tally_dictionary {
    TALLY_DICTIONARY_FUNCTIONS = 0, /* bounds tally_location.function_id */
    TALLY_DICTIONARY_MODULES = 1,
    TALLY_DICTIONARY_LOCATIONS = 2,
    TALLY_DICTIONARY_STACKS = 3,
    TALLY_DICTIONARY_THREADS = 4
};

/* The highest ID so far in the current segment. It only grows until SEGMENT_END. */
uint32_t tally_reader_count(const struct tally_reader *reader, enum tally_dictionary dictionary);

#ifdef __cplusplus
}
#endif

#endif
