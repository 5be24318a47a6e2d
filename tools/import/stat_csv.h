/* The output of `perf stat -x` to runs that hold only counts. */
#ifndef IMPORT_STAT_CSV_H
#define IMPORT_STAT_CSV_H

#include "import/job.h"

/* False if the job has failed. */
bool stat_csv_import(struct job *job, const struct source *source);

#endif
