/*
 * Turns what perf wrote into runs: perf.data files, and the output of `perf stat -x`.
 * spec/import.md says what is kept. Nothing here prints, or exits for any cause but lack of memory.
 */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "import/source.h"
#include "ingest/binaries.h"
#include "tally.h"

enum import_status {
    IMPORT_DONE,
    IMPORT_SALVAGED, /* the input is cut or damaged; what could be read has been written */
    IMPORT_FAILED    /* what has been written is not worth keeping */
};

struct import_options {
    struct tally_writer *writer; /* between runs */
    const struct tally_pair *labels;
    size_t label_count;
    struct binaries_options binaries;
    bool lines;         /* store source lines and inline frames */
    size_t sort_memory; /* bytes of records to hold while ordering them; 0 for the default */

    /* Each of these may be NULL. */
    void (*new_run_id)(uint8_t id[TALLY_RUN_ID_SIZE]);
    void (*remark)(void *context, const char *text); /* it holds untrusted names */
    void (*progress)(void *context, const char *step, uint64_t done, uint64_t total);
    void *context;
};

struct import_result {
    enum import_status status;
    char *failure; /* why, for the caller to free; NULL unless it failed */
    uint64_t runs;
    uint64_t samples;
};

/*
 * Tells the two kinds apart by content. There is one source, except for a `perf record --threads`
 * folder: its `data` file, then every `data.N`.
 */
struct import_result import_sources(const struct source *sources, size_t count,
                                    const struct import_options *options);

/* Why input that starts with these bytes cannot be imported, or NULL if it may be. */
const char *import_refusal(const uint8_t *start, size_t size);

#endif
