/* The processes and threads of a run, as they are at the record in hand. */
#ifndef INGEST_TASKS_H
#define INGEST_TASKS_H

#include "ingest/address_space.h"
#include "ingest/id_table.h"
#include "ingest/increments.h"
#include "ingest/proc.h"

/* Samples can follow a thread's EXIT record, so the latest to exit are kept. */
#define LINGERING_THREADS 512
#define COMM_SIZE 64

struct process {
    int32_t pid;
    size_t threads;      /* lingering ones included */
    size_t live_threads; /* without those */
    struct address_space *space;
    int64_t started_ns; /* since 1970; 0 if unknown */
    struct jit_map *jit_map;
    bool in_exec;         /* its user registers may still be those of the old program */
    bool incomplete;      /* records of its mappings may have been lost */
    uint64_t losses_seen; /* how many LOST records came before its program started */
    /* What /proc said while it was incomplete. It holds for samples after `snapshot_time`. */
    struct proc_snapshot *snapshot;
    uint64_t snapshot_time;
};

struct thread {
    int32_t tid;
    struct process *process;
    char comm[COMM_SIZE];
    uint32_t id;          /* the writer's; 0 until it is sampled under this name */
    uint64_t exit_number; /* 0 while it lives */
    struct increments increments;
};

/* Zero it, then set spaces.binaries. */
struct tasks {
    struct address_spaces spaces;
    struct id_table threads;
    struct id_table processes;
    int32_t lingering[LINGERING_THREADS];
    uint64_t exits;
    uint64_t seen;
    uint64_t losses; /* LOST records so far */
    bool incomplete; /* a process first met from now on may have lost records */
};

void tasks_free(struct tasks *tasks);

/* Finds or adds it. Any pointer to another thread or process may become invalid. */
struct thread *tasks_thread(struct tasks *tasks, int32_t pid, int32_t tid);

/* Gives the new thread. A new process gets its parent's mappings if it `inherits`. */
struct thread *tasks_fork(struct tasks *tasks, const struct abi_task *fork, bool inherits);

struct thread *tasks_comm(struct tasks *tasks, const struct abi_comm *comm);
void tasks_exit(struct tasks *tasks, const struct abi_task *exit);

/* Drops a process's mappings, or every mapping and thread name, as no longer to be believed. */
void tasks_distrust_process(struct tasks *tasks, struct process *process);
void tasks_distrust_all(struct tasks *tasks);

/* For when the writer has forgotten its IDs. */
void tasks_forget_ids(struct tasks *tasks);

#endif
