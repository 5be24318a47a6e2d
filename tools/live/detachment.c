#include "live/detachment.h"

#include "support/memory.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool take_execing(struct detachment *detachment, int32_t pid, struct execing_task *task)
{
    for (size_t i = 0; i < detachment->execing.count; i++) {
        if (detachment->execing.items[i].pid == pid) {
            *task = detachment->execing.items[i];
            detachment->execing.items[i] = detachment->execing.items[--detachment->execing.count];
            return true;
        }
    }
    return false;
}

void detachment_watch(struct detachment *detachment, const struct abi_record *record)
{
    struct execing_task task;
    if (record->header.type == PERF_RECORD_COMM && record->comm.exec) {
        take_execing(detachment, record->comm.pid, &task);
        task.pid = record->comm.pid;
        snprintf(task.comm, sizeof task.comm, "%s", record->comm.name);
        must(array_push(&detachment->execing, task));
    } else if (record->header.type == PERF_RECORD_MMAP2) {
        take_execing(detachment, record->mmap.pid, &task);
    } else if (record->header.type == PERF_RECORD_EXIT) {
        if (take_execing(detachment, record->task.tid, &task) && !detachment->count++)
            memcpy(detachment->first_comm, task.comm, sizeof task.comm);
    }
}

void detachment_free(struct detachment *detachment)
{
    array_free(&detachment->execing);
}

bool detachment_is_certain(const char *program)
{
    struct stat file;
    struct statvfs mount;
    if (stat(program, &file) || statvfs(program, &mount))
        return false;
    bool changes_identity = ((file.st_mode & S_ISUID) && file.st_uid != getuid()) ||
                            ((file.st_mode & S_ISGID) && file.st_gid != getgid());
    bool gains_capabilities = geteuid() && getxattr(program, "security.capability", NULL, 0) > 0;
    bool may_change = !(mount.f_flag & ST_NOSUID) && prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1;
    return ((changes_identity || gains_capabilities) && may_change) || access(program, R_OK) != 0;
}
