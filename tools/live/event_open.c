#include "live/event_open.h"

#include "live/event_files.h"

#include <errno.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef CAP_PERFMON
#define CAP_PERFMON 38
#endif

int event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
    /* The kernel writes its own size into an attr that it finds too big. */
    struct perf_event_attr copy = *attr;
    copy.size = sizeof copy;
    return (int)syscall(SYS_perf_event_open, &copy, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
}

int event_try(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
    struct perf_event_attr disabled = *attr;
    disabled.disabled = 1;
    int event = event_open(&disabled, pid, cpu, -1);
    if (event < 0)
        return errno;
    close(event);
    return 0;
}

static bool is_privileged(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{0}};
    if (syscall(SYS_capget, &header, sets) != 0)
        return false;
    uint64_t effective = sets[0].effective | (uint64_t)sets[1].effective << 32;
    if (!(effective & (UINT64_C(1) << CAP_PERFMON | UINT64_C(1) << CAP_SYS_ADMIN)))
        return false;
    /* Root of a user namespace has every capability, but none that perf events respect. */
    return access("/proc/self/uid_map", R_OK) != 0 ||
           kernel_file_holds("4294967295", "/proc/self/uid_map");
}

void event_access_read(struct event_access *access)
{
    int64_t paranoid = EVENT_PARANOID_UNKNOWN;
    int64_t rate = 0;
    kernel_file_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid");
    kernel_file_number(&rate, "/proc/sys/kernel/perf_event_max_sample_rate");
    struct perf_event_attr harmless = {.type = PERF_TYPE_SOFTWARE,
                                       .config = PERF_COUNT_SW_TASK_CLOCK,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
    *access = (struct event_access){.paranoid = (int)paranoid,
                                    .privileged = is_privileged(),
                                    .filtered = prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0,
                                    .call_error = event_try(&harmless, 0, -1),
                                    .max_sample_rate = (uint64_t)rate};
}
