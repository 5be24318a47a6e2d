/* What /proc says of a running process. */
#ifndef INGEST_PROC_H
#define INGEST_PROC_H

#include "abi/record.h"
#include "base/arena.h"
#include "base/array.h"
#include "symbols/jit_map.h"

struct proc_snapshot {
    ARRAY(struct abi_mmap) mappings; /* the executable ones */
    ARRAY(struct abi_comm) threads;
    struct arena strings;
    int64_t taken_ns; /* since 1970 */
};

/* NULL if the process is gone. One that may not be inspected has threads but no mappings. */
struct proc_snapshot *proc_snapshot_take(int32_t pid);

/* Takes NULL. */
void proc_snapshot_free(struct proc_snapshot *snapshot);

/*
 * The map that the process writes, under the PID and in the /tmp that it sees itself.
 * `started_ns` is when it began, since 1970; with 0, /proc is asked.
 */
struct jit_map *proc_open_jit_map(int32_t pid, int64_t started_ns);

#endif
