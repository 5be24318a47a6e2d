/*
 * `perf record --off-cpu` makes up samples of the time that threads slept. Some of their fields are
 * stand-ins, which must not pass for measurements.
 */
#ifndef IMPORT_PERF_OFF_CPU_H
#define IMPORT_PERF_OFF_CPU_H

#include "import/perf_file.h"

/* Ask once the events have their names. */
bool perf_event_is_off_cpu(const struct perf_event *event);

/* Puts the true thread, period and stack of such a sample in place. False if they are cut short. */
bool perf_off_cpu_unwrap(const struct perf_file *file, struct abi_record *record);

#endif
