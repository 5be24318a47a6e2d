#include "ingest/tasks.h"

#include "support/memory.h"

#include <stdio.h>

static void drop_jit_map(struct process *process)
{
    jit_map_close(process->jit_map);
    process->jit_map = NULL;
}

static void drop_program(struct tasks *tasks, struct process *process)
{
    address_space_release(&tasks->spaces, &process->space);
    drop_jit_map(process);
}

static void drop_snapshot(struct process *process)
{
    proc_snapshot_free(process->snapshot);
    process->snapshot = NULL;
}

/* An earlier process with the PID lasts as long as its threads, but can no longer be found. */
static struct process *add_process(struct tasks *tasks, int32_t pid)
{
    struct process *process = must_alloc(1, sizeof *process);
    process->pid = pid;
    process->incomplete = tasks->incomplete;
    process->losses_seen = tasks->losses;
    id_table_remove(&tasks->processes, pid);
    id_table_add(&tasks->processes, pid, process);
    return process;
}

static void release_process(struct tasks *tasks, struct process *process)
{
    if (--process->threads)
        return;
    if (id_table_find(&tasks->processes, process->pid) == process)
        id_table_remove(&tasks->processes, process->pid);
    drop_program(tasks, process);
    drop_snapshot(process);
    free(process);
}

static void count_alive(struct thread *thread)
{
    thread->exit_number = 0;
    thread->process->live_threads++;
}

static void drop_thread(struct tasks *tasks, struct thread *thread)
{
    if (!thread->exit_number)
        thread->process->live_threads--;
    id_table_remove(&tasks->threads, thread->tid);
    release_process(tasks, thread->process);
    increments_free(&thread->increments);
    free(thread);
}

static void rename_thread(struct thread *thread, const char *comm)
{
    snprintf(thread->comm, sizeof thread->comm, "%.*s", COMM_SIZE - 1, comm);
    thread->id = 0;
}

static struct thread *add_thread(struct tasks *tasks, struct process *process, int32_t tid)
{
    process->threads++;
    struct thread *namesake = id_table_find(&tasks->threads, tid);
    if (namesake)
        drop_thread(tasks, namesake);
    struct thread *thread = must_alloc(1, sizeof *thread);
    thread->tid = tid;
    thread->process = process;
    if (tid == 0 && process->pid == 0)
        rename_thread(thread, "swapper");
    id_table_add(&tasks->threads, tid, thread);
    count_alive(thread);
    tasks->seen += tid >= 0; /* the kernel gives -1 for a task that has been reaped */
    return thread;
}

static struct process *find_or_add_process(struct tasks *tasks, int32_t pid)
{
    struct process *process = id_table_find(&tasks->processes, pid);
    return process ? process : add_process(tasks, pid);
}

struct thread *tasks_thread(struct tasks *tasks, int32_t pid, int32_t tid)
{
    struct thread *thread = id_table_find(&tasks->threads, tid);
    if (thread && thread->process->pid == pid)
        return thread;
    return add_thread(tasks, find_or_add_process(tasks, pid), tid);
}

struct thread *tasks_fork(struct tasks *tasks, const struct abi_task *fork, bool inherits)
{
    char comm[COMM_SIZE] = "";
    const struct thread *parent = id_table_find(&tasks->threads, fork->parent_tid);
    if (parent && parent->process->pid == fork->parent_pid)
        memcpy(comm, parent->comm, sizeof comm);

    struct process *process;
    if (fork->pid == fork->tid && fork->pid != fork->parent_pid) {
        const struct process *origin = id_table_find(&tasks->processes, fork->parent_pid);
        process = add_process(tasks, fork->pid);
        if (origin && inherits) {
            process->space = address_space_share(origin->space);
            process->incomplete = origin->incomplete;
            process->losses_seen = origin->losses_seen;
        }
    } else {
        process = find_or_add_process(tasks, fork->pid);
    }
    struct thread *thread = add_thread(tasks, process, fork->tid);
    if (*comm && inherits)
        rename_thread(thread, comm);
    return thread;
}

static void linger(struct tasks *tasks, struct thread *thread)
{
    if (!--thread->process->live_threads)
        drop_jit_map(thread->process);
    thread->exit_number = ++tasks->exits;
    int32_t *slot = &tasks->lingering[thread->exit_number % LINGERING_THREADS];
    struct thread *oldest = id_table_find(&tasks->threads, *slot);
    *slot = thread->tid;
    if (oldest && oldest->exit_number && oldest->exit_number + LINGERING_THREADS == tasks->exits)
        drop_thread(tasks, oldest);
}

/* A thread that calls exec takes over the main thread's ID, and its own gets no EXIT record. */
static void keep_only(struct tasks *tasks, struct thread *survivor)
{
    if (survivor->exit_number)
        count_alive(survivor);
    for (size_t i = tasks->threads.entries.count; i-- && survivor->process->live_threads > 1;) {
        struct thread *other = tasks->threads.entries.items[i].thing;
        if (other != survivor && other->process == survivor->process && !other->exit_number)
            drop_thread(tasks, other);
    }
}

struct thread *tasks_comm(struct tasks *tasks, const struct abi_comm *comm)
{
    struct thread *thread = tasks_thread(tasks, comm->pid, comm->tid);
    rename_thread(thread, comm->name);
    if (comm->exec) {
        struct process *process = thread->process;
        keep_only(tasks, thread);
        drop_program(tasks, process);
        drop_snapshot(process);
        process->in_exec = true;
        process->incomplete = false;
        process->losses_seen = tasks->losses;
    }
    return thread;
}

void tasks_exit(struct tasks *tasks, const struct abi_task *exit)
{
    struct thread *thread = tasks_thread(tasks, exit->pid, exit->tid);
    if (!thread->exit_number)
        linger(tasks, thread);
}

void tasks_distrust_process(struct tasks *tasks, struct process *process)
{
    drop_program(tasks, process);
    drop_snapshot(process);
    process->incomplete = true;
    process->losses_seen = tasks->losses;
}

void tasks_distrust_all(struct tasks *tasks)
{
    tasks->incomplete = true;
    for (size_t i = 0; i < tasks->threads.entries.count; i++) {
        struct thread *thread = tasks->threads.entries.items[i].thing;
        tasks_distrust_process(tasks, thread->process);
        if (thread->tid != 0)
            rename_thread(thread, "");
    }
}

void tasks_forget_ids(struct tasks *tasks)
{
    for (size_t i = 0; i < tasks->threads.entries.count; i++) {
        struct thread *thread = tasks->threads.entries.items[i].thing;
        thread->id = 0;
    }
}

void tasks_free(struct tasks *tasks)
{
    while (tasks->threads.entries.count)
        drop_thread(tasks, tasks->threads.entries.items[tasks->threads.entries.count - 1].thing);
    id_table_free(&tasks->threads);
    id_table_free(&tasks->processes);
}
