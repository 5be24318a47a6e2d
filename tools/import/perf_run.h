/* The description of the run that a perf.data file becomes. */
#ifndef IMPORT_PERF_RUN_H
#define IMPORT_PERF_RUN_H

#include "import/perf_survey.h"

/* It has an event for each of the file's, in the same order, and lives as long as the file. */
struct tally_run perf_run_describe(struct perf_file *file, const struct perf_survey *survey);

#endif
