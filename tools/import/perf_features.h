/*
 * What a perf.data file holds beside its samples: the features at a file's end, and the records
 * that stand for them in a pipe. A feature that makes no sense is passed over, and noted as damage.
 */
#ifndef IMPORT_PERF_FEATURES_H
#define IMPORT_PERF_FEATURES_H

#include "import/perf_file.h"

bool perf_feature_is_wanted(uint64_t feature);
void perf_feature_take(struct perf_file *file, uint64_t feature, struct cursor contents);

/* Takes one entry of the table of build IDs, which is also a whole BUILD_ID record. */
void perf_build_id_take(struct perf_file *file, struct cursor *entry);

/* Takes what follows the header of an EVENT_UPDATE record. */
void perf_event_update_take(struct perf_file *file, struct cursor *update);

/* Once every event is declared: gives each the name and group that the file has for it, if any. */
void perf_features_describe_events(struct perf_file *file);

#endif
