#include "lib/made_up_sysfs.h"

#include "support/memory.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

static const char *const FILES[][2] = {
    {"plain/cpu/type", "4"},
    {"plain/cpu/format/event", "config:0-7,32-35"},
    {"plain/cpu/format/umask", "config:8-15"},
    {"plain/cpu/format/inv", "config:23"},
    {"plain/cpu/format/cmask", "config:24-31"},
    {"plain/cpu/format/ldlat", "config1:0-15"},
    {"plain/cpu/format/future", "config9:0-3"},
    {"plain/cpu/events/cpu-cycles", "event=0x3c"},
    {"plain/cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3"},
    {"plain/cpu/events/per-unit", "event=0x10,umask=?"},
    {"plain/software/type", "1"},
    {"plain/power/type", "11"},
    {"plain/power/cpumask", "0,8"},
    {"plain/power/format/event", "config:0-7"},
    {"plain/power/events/energy-pkg", "event=0x02"},
    {"plain/power/events/energy-pkg.unit", "Joules"},
    {"plain/power/events/energy-pkg.scale", "2.5e-1"},
    {"plain/uncore_imc_0/type", "20"},
    {"plain/uncore_imc_1/type", "21"},
    {"plain/uncore_imc_free_running_0/type", "22"},
    {"hybrid/cpu_atom/type", "10"},
    {"hybrid/cpu_atom/cpus", "4-7"},
    {"hybrid/cpu_atom/format/event", "config:0-7"},
    {"hybrid/cpu_atom/events/mem-stores", "event=0xd0"},
    {"hybrid/cpu_core/type", "4"},
    {"hybrid/cpu_core/cpus", "0-3"},
    {"hybrid/cpu_core/format/event", "config:0-7"},
    {"hybrid/cpu_core/events/mem-stores", "event=0xcd"},
    {"hybrid/cpu_core/events/slots", "event=0x04"},
    {"arm/armv8_cortex_a55/type", "8"},
    {"arm/armv8_cortex_a55/cpus", "0-3"},
    {"arm/armv8_cortex_a76/type", "9"},
    {"arm/armv8_cortex_a76/cpus", "4-5"},
    {"tracing/events/enable", "0"},
    {"tracing/events/sched/enable", "0"},
    {"tracing/events/sched/sched_switch/id", "300"},
    {"tracing/events/sched/sched_wakeup/id", "301"},
    {"tracing/events/r8169/r8169_poll/id", "400"},
    {"tracing/events/syscalls/sys_enter_read/id", "500"},
    {"tracing/events/probe_app/tick/id", "600"},
    {"tracing/uprobe_events", "p:probe_app/tick /bin/app:0x0000000000001139"}};

static char *top;

static void make_tree(void)
{
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        char *path = must_format("%s/%s", top, FILES[i][0]);
        for (char *slash = path + strlen(top); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(path, 0700);
        }
        FILE *file = must_have(fopen(path, "w"));
        must(fprintf(file, "%s\n", FILES[i][1]) > 0 && fclose(file) == 0);
        free(path);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(void)
{
    nftw(top, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const struct event_roots *made_up_sysfs(void)
{
    static const char *const FOLDERS[MACHINE_COUNT][2] = {
        [MACHINE_PLAIN] = {"plain", "tracing"},
        [MACHINE_HYBRID] = {"hybrid", "tracing"},
        [MACHINE_NO_PMU] = {"nothing", "nothing"},
        [MACHINE_BIG_LITTLE] = {"arm", "tracing"}};
    static struct event_roots roots[MACHINE_COUNT];
    if (top)
        return roots;
    const char *temporary = getenv("TMPDIR");
    top = must_have(mkdtemp(must_format("%s/tally-test-XXXXXX", temporary ? temporary : "/tmp")));
    must(atexit(remove_tree) == 0);
    make_tree();
    for (size_t i = 0; i < MACHINE_COUNT; i++)
        roots[i] = (struct event_roots){must_format("%s/%s", top, FOLDERS[i][0]),
                                        must_format("%s/%s", top, FOLDERS[i][1])};
    return roots;
}
