#include "ingest/proc.h"

#include "support/clock.h"
#include "support/kernel_file.h"
#include "support/memory.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAT_FIELD_STATE 3
#define STAT_FIELD_START_TIME 22

/* All of /proc/PID/task/TID/NAME, which the caller frees; "" if it cannot be read. */
static char *read_task_file(int32_t pid, int32_t tid, const char *name)
{
    struct buffer text = {0};
    if (!kernel_file_read(&text, "/proc/%" PRId32 "/task/%" PRId32 "/%s", pid, tid, name))
        text.size = 0;
    return must_have(buffer_text(&text));
}

/* Passes the number and the separator after it. */
static uint64_t take_number(char **text, int base)
{
    uint64_t value = strtoull(*text, text, base);
    *text += **text != '\0';
    return value;
}

/* A line is "START-END PERMISSIONS OFFSET MAJOR:MINOR INODE   PATH". */
static void add_mapping(struct proc_snapshot *snapshot, int32_t pid, char *line)
{
    struct abi_mmap mapping = {.pid = pid, .tid = pid, .executable = true};
    mapping.start = take_number(&line, 16);
    mapping.length = take_number(&line, 16) - mapping.start;
    if (strlen(line) < strlen("r-xp ") || line[2] != 'x')
        return;
    line += strlen("r-xp ");
    mapping.file_offset = take_number(&line, 16);
    mapping.major = (uint32_t)take_number(&line, 16);
    mapping.minor = (uint32_t)take_number(&line, 16);
    mapping.inode = take_number(&line, 10);
    line += strspn(line, " ");
    mapping.path = must_have(arena_copy(&snapshot->strings, line, strlen(line)));
    must(array_push(&snapshot->mappings, mapping));
}

static void add_thread(struct proc_snapshot *snapshot, int32_t pid, int32_t tid)
{
    char *text = read_task_file(pid, tid, "comm");
    if (*text) {
        const char *name = must_have(arena_copy(&snapshot->strings, text, strlen(text) - 1));
        must(array_push(&snapshot->threads, (struct abi_comm){pid, tid, name, false}));
    }
    free(text);
}

static void add_mappings(struct proc_snapshot *snapshot, int32_t pid, int32_t tid)
{
    char *text = read_task_file(pid, tid, "maps");
    char *rest = text;
    for (char *line; (line = strsep(&rest, "\n"));)
        add_mapping(snapshot, pid, line);
    free(text);
}

struct proc_snapshot *proc_snapshot_take(int32_t pid)
{
    char *path = must_format("/proc/%" PRId32 "/task", pid);
    DIR *tasks = opendir(path);
    free(path);
    if (!tasks)
        return NULL;
    struct proc_snapshot *snapshot = must_alloc(1, sizeof *snapshot);
    snapshot->taken_ns = clock_now_ns(CLOCK_REALTIME);
    for (const struct dirent *entry; (entry = readdir(tasks));)
        if (entry->d_name[0] != '.')
            add_thread(snapshot, pid, (int32_t)strtol(entry->d_name, NULL, 10));
    closedir(tasks);
    /* A main thread that has exited shows no mappings, though the others run on. */
    for (size_t i = 0; i < snapshot->threads.count && !snapshot->mappings.count; i++)
        add_mappings(snapshot, pid, snapshot->threads.items[i].tid);
    return snapshot;
}

void proc_snapshot_free(struct proc_snapshot *snapshot)
{
    if (!snapshot)
        return;
    array_free(&snapshot->mappings);
    array_free(&snapshot->threads);
    arena_free(&snapshot->strings);
    free(snapshot);
}

static int64_t read_start_ns(int32_t pid)
{
    char *text = read_task_file(pid, pid, "stat");
    const char *field = strrchr(text, ')');
    for (int number = STAT_FIELD_STATE; field && number <= STAT_FIELD_START_TIME; number++)
        field = strchr(field + 1, ' ');
    int64_t tick_ns = 1000000000 / sysconf(_SC_CLK_TCK);
    int64_t started_ns = field ? clock_boot_ns() + strtoll(field, NULL, 10) * tick_ns : 0;
    free(text);
    return started_ns;
}

/* The last number on a line of /proc/PID/status. */
static long status_number(const char *status, const char *heading, long otherwise)
{
    const char *line = strstr(status, heading);
    if (!line)
        return otherwise;
    const char *last = memrchr(line, '\t', 1 + strcspn(line + 1, "\n"));
    return last ? strtol(last, NULL, 10) : otherwise;
}

static bool has_other_tmp(const char *its_tmp)
{
    struct stat its;
    struct stat ours;
    return stat(its_tmp, &its) == 0 &&
           (stat("/tmp", &ours) != 0 || its.st_dev != ours.st_dev || its.st_ino != ours.st_ino);
}

struct jit_map *proc_open_jit_map(int32_t pid, int64_t started_ns)
{
    char *status = read_task_file(pid, pid, "status");
    char *its_tmp = must_format("/proc/%" PRId32 "/root/tmp", pid);
    /* The plain path is better where it will do, since it outlasts the process. */
    char *path = must_format("%s/perf-%ld.map", has_other_tmp(its_tmp) ? its_tmp : "/tmp",
                             status_number(status, "\nNSpid:", pid));
    uid_t owner = (uid_t)status_number(status, "\nUid:", (long)geteuid());
    struct jit_map *map = jit_map_open(path, owner, started_ns ? started_ns : read_start_ns(pid));
    free(path);
    free(its_tmp);
    free(status);
    return map;
}
