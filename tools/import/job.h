/* What both importers share: the writer, remarks for people, and how the import went. */
#ifndef IMPORT_JOB_H
#define IMPORT_JOB_H

#include "base/arena.h"
#include "base/array.h"
#include "import/import.h"

/* Keys and values, copied. A zeroed list is empty. */
struct fact_list {
    ARRAY(struct tally_pair) pairs;
    struct arena arena;
};

/* Does nothing for an empty value, or a key that is there already. `key` must last. */
void fact_list_add(struct fact_list *list, const char *key, const char *format, ...)
    PRINTF_LIKE(3, 4);
void fact_list_free(struct fact_list *list);

struct job {
    const struct import_options *options;
    struct import_result result;
    struct fact_list notes;     /* for the run that ends next */
    struct fact_list remarked;  /* those already told, which later runs need not repeat */
    enum tally_run_status harm; /* to the run that ends next; TALLY_RUN_COMPLETE for none */
};

void job_free(struct job *job);

/* Keeps the first cause. Always gives false, so that a caller can return it. */
bool job_fail(struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether a call on the writer went well. If not, the job has failed. */
bool job_wrote(struct job *job, enum tally_status status);

/* Tells the user, once for each key, and keeps the text among the run's notes. */
void job_note(struct job *job, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same, for what makes the run TALLY_RUN_INCOMPLETE or TALLY_RUN_DAMAGED. */
void job_harm(struct job *job, enum tally_run_status harm, const char *key, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Only tells the user. */
void job_remark(struct job *job, const char *text);

void job_progress(struct job *job, const char *step, uint64_t done, uint64_t total);

/* Adds the size, the ID and the labels. */
bool job_begin_run(struct job *job, struct tally_run *run);

/* Adds the notes, the size and the status. */
bool job_end_run(struct job *job, struct tally_outcome *outcome);

#endif
