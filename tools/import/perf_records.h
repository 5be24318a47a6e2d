/* The records of a perf.data file in the order written, with compressed ones unpacked in place. */
#ifndef IMPORT_PERF_RECORDS_H
#define IMPORT_PERF_RECORDS_H

#include "import/perf_file.h"

struct perf_record {
    struct abi_header header;
    const uint8_t *bytes;  /* all header.size of them, good until the callback returns */
    uint64_t payload_size; /* of the trace data that follows it, which is passed over */
};

/* Gives false only once the job has failed. */
typedef bool perf_record_fn(void *context, const struct perf_record *record);

/*
 * Visits every whole record. Where they stop making sense, it notes that as harm to the run and
 * passes over the rest of that source. False if the job has failed. `step` is for progress.
 */
bool perf_records_visit(struct perf_file *file, const char *step, perf_record_fn *visit,
                        void *context);

/* What follows a record's header. */
struct cursor perf_record_body(const struct perf_file *file, const struct perf_record *record);

#endif
