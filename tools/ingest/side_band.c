/* The records that say what processes there are and what they have mapped. */
#include "ingest/image_file.h"
#include "ingest/state.h"
#include "support/clock.h"
#include "support/memory.h"

#include <inttypes.h>
#include <unistd.h>

/* Since 1970; 0 if unknown. */
static int64_t wall_time(const struct ingest *ingest, const struct abi_stamp *stamp)
{
    if (ingest->live && !(ingest->has_clock && (stamp->known & ABI_SAMPLE_TIME)))
        return clock_now_ns(CLOCK_REALTIME);
    if (!ingest->wall_origin_ns || !stamp->time)
        return 0;
    return (int64_t)((uint64_t)ingest->wall_origin_ns + stamp->time -
                     ingest->options.run->clock_origin_ns);
}

static void open_jit_map(const struct ingest *ingest, struct process *process)
{
    if (ingest->live) {
        process->jit_map = proc_open_jit_map(process->pid, process->started_ns);
    } else if (binaries_options(ingest->options.binaries)->trust_paths) {
        char *path = must_format("/tmp/perf-%" PRId32 ".map", process->pid);
        process->jit_map = jit_map_open(path, geteuid(), process->started_ns);
        free(path);
    }
}

static void add_mapping(struct ingest *ingest, struct process *process,
                        const struct abi_mmap *source, int64_t mapped_ns)
{
    struct mapping mapping = {source->start, source->start + source->length, source->file_offset};
    if (mapping.end <= mapping.start)
        return;
    if (source->executable) {
        enum image_kind kind = image_kind_of(source->path);
        if (kind != IMAGE_FILE)
            mapping.offset = 0;
        /* A 32-bit program on a 64-bit machine has another vDSO under the same name. */
        if (kind == IMAGE_VDSO && ingest->has_wide_addresses && mapping.start <= UINT32_MAX)
            kind = IMAGE_SPECIAL;
        mapping.image = image_acquire(ingest->options.binaries, kind, source, mapped_ns);
        if (image_holds_jit_code(mapping.image) && !process->jit_map)
            open_jit_map(ingest, process);
    }
    address_space_map(&ingest->tasks.spaces, &process->space, mapping);
}

void ingest_thread(struct ingest *ingest, int32_t pid, int32_t tid, const char *comm)
{
    tasks_comm(&ingest->tasks, &(struct abi_comm){pid, tid, comm, false});
}

static void apply_snapshot(struct ingest *ingest, struct process *process,
                           const struct proc_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->mappings.count; i++)
        add_mapping(ingest, process, &snapshot->mappings.items[i], snapshot->taken_ns);
    for (size_t i = 0; i < snapshot->threads.count; i++) {
        const struct abi_comm *thread = &snapshot->threads.items[i];
        if (!*tasks_thread(&ingest->tasks, thread->pid, thread->tid)->comm)
            ingest_thread(ingest, thread->pid, thread->tid, thread->name);
    }
}

bool ingest_read_process(struct ingest *ingest, int32_t pid)
{
    struct proc_snapshot *snapshot = proc_snapshot_take(pid);
    bool found = snapshot && snapshot->threads.count;
    if (found) {
        int32_t tid = snapshot->threads.items[0].tid;
        apply_snapshot(ingest, tasks_thread(&ingest->tasks, pid, tid)->process, snapshot);
    }
    proc_snapshot_free(snapshot);
    return found;
}

void ingest_distrust_mappings(struct ingest *ingest, uint64_t until)
{
    tasks_distrust_all(&ingest->tasks);
    ingest->remarks.mappings_distrusted = true;
    if (until > ingest->distrust_until)
        ingest->distrust_until = until;
}

/* /proc tells of the present, which the samples reach only later: until then it is kept aside. */
void ingest_recover_process(struct ingest *ingest, struct process *process, uint64_t time)
{
    if (!ingest->live || !ingest->has_clock || time <= ingest->distrust_until)
        return;
    if (!process->snapshot) {
        process->snapshot = proc_snapshot_take(process->pid);
        process->snapshot_time = (uint64_t)clock_now_ns(ingest->clock);
        process->incomplete = process->snapshot;
    } else if (time > process->snapshot_time) {
        struct proc_snapshot *snapshot = process->snapshot;
        process->snapshot = NULL;
        process->incomplete = false;
        /* Mappings known by now came from records since the loss, which are newer still. */
        struct address_space *newer = process->space;
        process->space = NULL;
        apply_snapshot(ingest, process, snapshot);
        for (size_t i = 0; newer && i < newer->mappings.count; i++) {
            image_share(newer->mappings.items[i].image);
            address_space_map(&ingest->tasks.spaces, &process->space, newer->mappings.items[i]);
        }
        address_space_release(&ingest->tasks.spaces, &newer);
        proc_snapshot_free(snapshot);
    }
}

static bool is_mapping(const struct abi_record *record)
{
    return record->header.type == ABI_RECORD_MMAP || record->header.type == ABI_RECORD_MMAP2;
}

void ingest_preview(struct ingest *ingest, const struct abi_record *record)
{
    if (!ingest->live || !is_mapping(record) || !record->mmap.executable ||
        image_kind_of(record->mmap.path) != IMAGE_FILE)
        return;
    struct binaries *binaries = ingest->options.binaries;
    int64_t mapped_ns = wall_time(ingest, &record->stamp);
    image_release(binaries, image_acquire(binaries, IMAGE_FILE, &record->mmap, mapped_ns));
}

static void take_mapping(struct ingest *ingest, const struct abi_record *record)
{
    const struct abi_mmap *mapping = &record->mmap;
    unsigned mode = record->header.misc & ABI_MISC_CPUMODE_MASK;
    if (mode == ABI_MISC_GUEST_KERNEL || mode == ABI_MISC_GUEST_USER)
        return;
    if (mode == ABI_MISC_KERNEL || mapping->pid == -1) {
        kernel_map(&ingest->kernel, mapping);
        return;
    }
    struct thread *thread = tasks_thread(&ingest->tasks, mapping->pid, mapping->tid);
    add_mapping(ingest, thread->process, mapping, wall_time(ingest, &record->stamp));
}

static void take_fork(struct ingest *ingest, const struct abi_record *record)
{
    /* perf makes up FORK records for what was running already. */
    bool made_up = record->header.misc & ABI_MISC_FORK_EXEC;
    struct process *process = tasks_fork(&ingest->tasks, &record->task, !made_up)->process;
    if (record->task.pid != record->task.tid || made_up)
        return;
    process->started_ns = wall_time(ingest, &record->stamp);
}

void ingest_side_band(struct ingest *ingest, const struct abi_record *record)
{
    /* While records are being lost, one that got through may already have been overtaken. */
    bool believed = !ingest->distrust_until || record->stamp.time > ingest->distrust_until;
    switch (record->header.type) {
    case ABI_RECORD_MMAP:
    case ABI_RECORD_MMAP2:
        if (believed)
            take_mapping(ingest, record);
        break;
    case ABI_RECORD_COMM:
        if (believed)
            tasks_comm(&ingest->tasks, &record->comm);
        break;
    case ABI_RECORD_FORK:
        take_fork(ingest, record);
        break;
    case ABI_RECORD_EXIT:
        tasks_exit(&ingest->tasks, &record->task);
        break;
    case ABI_RECORD_KSYMBOL:
        kernel_add_symbol(&ingest->kernel, &record->ksymbol);
        break;
    default:
        break;
    }
}
