/* One perf.data file to one run. */
#ifndef IMPORT_PERF_DATA_H
#define IMPORT_PERF_DATA_H

#include "import/job.h"

/* False if the job has failed. */
bool perf_data_import(struct job *job, const struct source *sources, size_t count);

#endif
