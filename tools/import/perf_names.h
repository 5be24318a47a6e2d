/* Names for the events of a perf.data file that has none, as perf would spell them. */
#ifndef IMPORT_PERF_NAMES_H
#define IMPORT_PERF_NAMES_H

#include "import/perf_file.h"

/* The PMU that counts the event; NULL if the file does not say. */
const char *perf_pmu_name(const struct perf_file *file, const struct tally_attr *attr);

/* It lives as long as the file. */
const char *perf_name_from_attr(struct perf_file *file, const struct tally_attr *attr);

#endif
