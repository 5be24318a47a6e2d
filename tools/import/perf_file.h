/* What a perf.data file says of itself: its events and its machine. */
#ifndef IMPORT_PERF_FILE_H
#define IMPORT_PERF_FILE_H

#include "abi/record.h"
#include "base/interner.h"
#include "import/job.h"
#include "import/perf_format.h"

#define PERF_NO_EVENT UINT32_MAX

struct perf_event {
    struct tally_attr attr;
    struct abi_layout layout;
    const char *name; /* NULL until the file gives one */
    const char *unit;
    double scale;
    size_t id_count;
    bool is_member; /* of the group of the nearest earlier event that is not one */
};

struct perf_pmu {
    uint32_t type;
    const char *name;
};

struct perf_file {
    struct job *job;
    struct binaries *binaries;    /* which is told the build IDs */
    const struct source *sources; /* the first has the header; the others only records */
    size_t source_count;
    bool big_endian;
    bool is_pipe;   /* events and features come as records */
    bool is_folder; /* written by `perf record --threads` */
    bool is_stat;   /* written by `perf stat record` */
    bool is_cut;    /* the records stop before perf did, and the user has been told */
    uint64_t data_start;
    uint64_t data_end;

    ARRAY(struct perf_event) events;
    struct interner ids; /* the kernel's, one for each event and CPU or thread */
    ARRAY(uint32_t) event_of_id;

    struct fact_list facts;
    ARRAY(const char *) command;
    ARRAY(struct perf_pmu) pmus;
    uint64_t anchor_wall_ns; /* since 1970; 0 if unknown */
    uint64_t anchor_clock_ns;
    /* These refer to events, which a pipe may declare later. */
    struct buffer event_descriptions;
    struct buffer group_descriptions;
    struct buffer event_types;
    struct arena arena;
};

/* Here and below, false means that the job has failed. Set the first four members beforehand. */
bool perf_file_read_header(struct perf_file *file);

void perf_file_free(struct perf_file *file);

struct cursor perf_file_cursor(const struct perf_file *file, const void *bytes, size_t size);

/* Declares the next event. */
bool perf_file_add_event(struct perf_file *file, const struct tally_attr *attr);

/* Gives the newest event every ID that is left in the cursor. */
bool perf_file_add_ids(struct perf_file *file, struct cursor *ids);

/* These give PERF_NO_EVENT if the file does not say. */
uint32_t perf_file_event_of_id(const struct perf_file *file, uint64_t id);
uint32_t perf_file_event_of_record(const struct perf_file *file, const void *bytes, size_t size);

/* The layout to decode a record with. There must be an event. */
static inline const struct abi_layout *perf_file_layout(const struct perf_file *file,
                                                        uint32_t event)
{
    return &file->events.items[event == PERF_NO_EVENT ? 0 : event].layout;
}

#endif
