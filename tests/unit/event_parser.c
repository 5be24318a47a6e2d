/* The event syntax, on made-up sysfs and tracefs trees. Codes are from the CPU vendors' manuals. */
#include "lib/made_up_sysfs.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "live/event_spec.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

/* Each event is shown as "NAME=TYPE:CONFIG", then whatever else is set; a member follows "+". */
static const char *const PLAIN[][3] = {
    {"generic names and aliases", "cycles,cpu-cycles,branch-misses,cs",
     "cycles=0:0, cpu-cycles=0:0, branch-misses=0:5, cs=1:3"},
    {"clocks, in nanoseconds", "task-clock,software/config=0/",
     "task-clock=1:1 1*ns, software/config=0/=1:0 1*ns"},
    {"cache names in all their spellings", "L1-dcache-load-misses,l1d-write,dTLB-misses,LLC",
     "L1-dcache-load-misses=3:10000, l1d-write=3:100, dTLB-misses=3:10003, LLC=3:2"},
    {"raw codes", "r1a8,r0xc0:u,cpu/r1a8/", "r1a8=4:1a8, r0xc0:u=4:c0 -k -h, cpu/r1a8/=4:1a8"},
    {"a PMU's fields", "cpu/event=0xa8,umask=1,inv,cmask=2/k",
     "cpu/event=0xa8,umask=1,inv,cmask=2/k=4:28001a8 -u -h"},
    {"a field in two places", "cpu/event=0x28f/", "cpu/event=0x28f/=4:20000008f"},
    {"a PMU's events, bare or refined", "mem-loads,cpu/ldlat=30,MEM-LOADS/",
     "mem-loads=4:1cd config1=3, cpu/ldlat=30,MEM-LOADS/=4:1cd config1=1e"},
    {"a generic name with a PMU's field", "cpu/cycles,cmask=1/", "cpu/cycles,cmask=1/=4:100003c"},
    {"an event with a parameter", "cpu/per-unit,umask=2/", "cpu/per-unit,umask=2/=4:210"},
    {"units, scales and the CPUs of a machine-wide PMU", "power/energy-pkg/",
     "power/energy-pkg/=11:2 0.25*Joules cpus=0,8 machine"},
    {"a family of PMUs", "imc/config=4/",
     "uncore_imc_0/config=4/=20:4, uncore_imc_1/config=4/=21:4"},
    {"tracepoints and patterns", "sched:*:k,r8169:r8169_poll",
     "sched:sched_switch:k=2:12c -u -h, sched:sched_wakeup:k=2:12d -u -h, r8169:r8169_poll=2:190"},
    {"breakpoints", "mem:0x1000,mem:4096/8:w:u,mem:0x10/1:r/period=5/",
     "mem:0x1000=5:0 config1=1000 config2=4 access=3, "
     "mem:4096/8:w:u=5:0 config1=1000 config2=8 access=2 -k -h, "
     "mem:0x10/1:r/period=5/=5:0 config1=10 config2=1 access=1 period=5"},
    {"modifiers", "cycles:uk,cycles:ppD", "cycles:uk=0:0 -h, cycles:ppD=0:0 precise=2 pinned"},
    {"periods, frequencies and names", "faults/period=100M/,cs/freq=99,name='a,b'/:k",
     "faults/period=100M/=1:2 period=100000000, a,b=1:3 -u -h freq=99"},
    {"groups, and spaces", " { cycles , cs } , faults ", "cycles=0:0 + cs=1:3, faults=1:2"},
    {"a group's modifiers", "{cycles,instructions:k}:uSD",
     "cycles:u=0:0 -k -h pinned reads + instructions:ku=0:1 -h"}};

static const char *const HYBRID[][3] = {
    {"a generic event for each kind of core", "instructions:u,cs",
     "cpu_core/instructions/u=0:400000001 -k -h cpus=0-3, "
     "cpu_atom/instructions/u=0:a00000001 -k -h cpus=4-7, cs=1:3"},
    {"a cache event with a period for each kind", "LLC-loads/period=9/",
     "cpu_core/LLC-loads,period=9/=3:400000002 period=9 cpus=0-3, "
     "cpu_atom/LLC-loads,period=9/=3:a00000002 period=9 cpus=4-7"},
    {"a raw code under each PMU's own type", "rc0",
     "cpu_core/rc0/=4:c0 cpus=0-3, cpu_atom/rc0/=10:c0 cpus=4-7"},
    {"one kind of core by name", "cpu_atom/cycles/", "cpu_atom/cycles/=0:a00000000 cpus=4-7"},
    {"a given name, kept apart by kind", "cycles/name=c/",
     "cpu_core/c/=0:400000000 cpus=0-3, cpu_atom/c/=0:a00000000 cpus=4-7"},
    {"a group for each kind, software members included", "{cycles,mem-stores,faults}:S",
     "cpu_core/cycles/=0:400000000 reads cpus=0-3 + cpu_core/mem-stores/=4:cd cpus=0-3 + "
     "cpu_core/faults/=1:2 cpus=0-3, cpu_atom/cycles/=0:a00000000 reads cpus=4-7 + "
     "cpu_atom/mem-stores/=10:d0 cpus=4-7 + cpu_atom/faults/=1:2 cpus=4-7"},
    {"a group only where all its events exist", "{slots,cycles}",
     "slots=4:4 cpus=0-3 + cpu_core/cycles/=0:400000000 cpus=0-3"},
    {"a software group once", "{cs,faults}", "cs=1:3 + faults=1:2"}};

static const char *const BIG_LITTLE[][3] = {
    {"a generic event that old kernels take too, kept to each kind's CPUs", "instructions",
     "armv8_cortex_a55/instructions/=0:1 cpus=0-3, armv8_cortex_a76/instructions/=0:1 cpus=4-5"}};

static const char *const MISTAKES[][2] = {
    {"cylces", "did you mean cycles?"},
    {"L1-dcache-load-mises", "did you mean L1-dcache-load-misses?"},
    {"L1-icache-stores", "unknown event"},
    {"L2-loads", "LLC-loads"},
    {"energy-pgk:u", "did you mean energy-pkg?"},
    {"sched_switch", "did you mean sched:sched_switch?"},
    {"shed:sched_wakeup", "did you mean sched:sched_wakeup?"},
    {"sched:enable", "unknown tracepoint"},
    {"sched:*/name=x/", "several tracepoints"},
    {"powre/energy-pkg/", "did you mean power?"},
    {"cpu/umsk=1/", "did you mean umask?"},
    {"cpu/umask=256/", "umask has 8 bits"},
    {"cpu/event=ten/", "takes a number"},
    {"cpu/future=1/", "cannot set"},
    {"cpu/per-unit/", "needs a value for umask"},
    {"cpu/mem-loads,per-unit/", "names two events"},
    {"cycles/umask=1/", "unknown term 'umask'"},
    {"cycles/period=0/", "whole number"},
    {"cycles/period=9223372036854775808/", "whole number"},
    {"cycles/period=1,freq=1/", "not both"},
    {"cycles/name/", "needs a value"},
    {"cycles:z", "unknown modifier"},
    {"cycles:pppp", "most precise"},
    {"{cycles,cs:D}", "pinned as a whole"},
    {"r12345678901234567", "unknown event"},
    {"mem:main", "needs an address"},
    {"mem:0x10:wx", "r, w or rw on data"},
    {"mem:0x10/0", "length"},
    {"", "an event's name"},
    {"cs,", "an event's name"},
    {"{cs", "'}'"},
    {"{cs,{faults}}", "an event's name"},
    {"cs faults", "a comma"},
    {"cpu/event=1", "closing '/'"}};

static void show(const struct event_spec *spec, struct buffer *text)
{
    const struct perf_event_attr *attr = &spec->attr;
    buffer_printf(text, "%s=%u:%" PRIx64, spec->name, attr->type, (uint64_t)attr->config);
    if (attr->config1)
        buffer_printf(text, " config1=%" PRIx64, (uint64_t)attr->config1);
    if (attr->config2)
        buffer_printf(text, " config2=%" PRIx64 " access=%u", (uint64_t)attr->config2,
                      attr->bp_type);
    buffer_printf(text, "%s%s%s", attr->exclude_user ? " -u" : "",
                  attr->exclude_kernel ? " -k" : "", attr->exclude_hv ? " -h" : "");
    if (attr->precise_ip)
        buffer_printf(text, " precise=%d", attr->precise_ip);
    buffer_printf(text, "%s%s", attr->pinned ? " pinned" : "", spec->sample_read ? " reads" : "");
    if (spec->period || spec->frequency)
        buffer_printf(text, " %s=%" PRIu64, spec->period ? "period" : "freq",
                      spec->period + spec->frequency);
    if (*spec->unit)
        buffer_printf(text, " %g*%s", spec->scale, spec->unit);
    buffer_add_text(text, spec->cpus.count ? " cpus=" : "");
    cpu_list_format(&spec->cpus, text);
    buffer_add_text(text, spec->machine_wide ? " machine" : "");
}

/* The events, or the error. The caller frees it. */
static char *parsed(const char *text, const struct event_roots *roots)
{
    struct event_list list = {0};
    struct buffer shown = {0};
    char *error;
    event_list_parse(&list, text, roots, &error);
    for (size_t i = 0; i < list.count; i++) {
        buffer_add_text(&shown, !i ? "" : list.items[i].is_member ? " + " : ", ");
        show(&list.items[i], &shown);
    }
    event_list_free(&list);
    return error ? error : buffer_text(&shown);
}

static void check_meanings(const char *const cases[][3], size_t count, const char *where,
                           const struct event_roots *roots)
{
    for (size_t i = 0; i < count; i++) {
        char *got = parsed(cases[i][1], roots);
        is_text(got, cases[i][2], "%s it reads %s", where, cases[i][0]);
        free(got);
    }
}

static void check_mistake(const char *text, const char *remark, const struct event_roots *roots)
{
    char *got = parsed(text, roots);
    contains(got, remark, "'%.40s' is refused with \"%s\"", text, remark);
    free(got);
}

static void check_lists(const struct event_roots *roots)
{
    struct event_list list = {0};
    char *error;
    event_list_parse(&list, "cs,context-switches,cs:k,sched:sched_switch,syscalls:*,probe_app:tick",
                     roots, &error);
    const struct event_spec *specs = list.items;
    ok(event_spec_same(&specs[0], &specs[1]) && !event_spec_same(&specs[0], &specs[2]),
       "an alias is the same event, and other modes are not");
    ok(event_spec_needs_kernel(&specs[0]) && event_spec_needs_kernel(&specs[3]) &&
           !event_spec_needs_kernel(&specs[4]) && !event_spec_needs_kernel(&specs[5]),
       "switches and tracepoints need kernel mode, except on system calls and uprobes");
    event_list_parse(&list, "cycles,nonsense", roots, &error);
    is_number(list.count, 6, "a list with a mistake adds nothing");
    free(error);
    event_list_free(&list);

    struct buffer many = {0};
    for (int i = 0; i < 1025; i++)
        buffer_add_text(&many, i ? ",cs" : "cs");
    check_mistake(buffer_text(&many), "more than 1024 events", roots);
    buffer_free(&many);
}

static void check_cpu_lists(void)
{
    struct cpu_list list = {0};
    struct buffer text = {0};
    cpu_list_parse(&list, "8,0-2,1-3,10\n");
    cpu_list_format(&list, &text);
    is_text(buffer_text(&text), "0-3,8,10", "a list of CPUs is sorted and merged");
    static const char *const BAD[] = {"1,", ",1", "3-1", "1-", "-1", "a", "0-8192", "99999999999"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        ok(!cpu_list_parse(&list, BAD[i]) && !list.count, "'%s' is no list of CPUs", BAD[i]);
    buffer_free(&text);
    cpu_list_free(&list);
}

/* Sound lists, spliced with pieces of one another and with stray bytes. */
static void check_mutations(const struct event_roots roots[2])
{
    uint64_t seed = 1;
    size_t accepted = 0;
    size_t unsound = 0;
    for (int round = 0; round < 4000; round++) {
        const char *base = PLAIN[seeded_below(&seed, COUNT_OF(PLAIN))][1];
        const char *donor = HYBRID[seeded_below(&seed, COUNT_OF(HYBRID))][1];
        int cut = (int)seeded_below(&seed, strlen(base) + 1);
        char stray[2] = {(char)(round % 3 ? "\0,{}/:='*"[seeded_below(&seed, 9)] : round / 3)};
        char *text =
            must_format("%.*s%s%s", cut, base, stray,
                        round % 2 ? base + cut : donor + seeded_below(&seed, strlen(donor)));
        struct event_list list = {0};
        char *error;
        bool is_list = event_list_parse(&list, text, &roots[round / 2 % 2], &error);
        accepted += is_list;
        unsound += is_list ? error || !list.count || list.items[0].is_member || !*list.items[0].name
                           : !error || !*error || list.count;
        event_list_free(&list);
        free(error);
        free(text);
    }
    ok(!unsound && accepted > 100, "each of 4,000 mangled lists gives either events or a reason");
}

int main(void)
{
    const struct event_roots *roots = made_up_sysfs();
    check_meanings(PLAIN, COUNT_OF(PLAIN), "on a plain CPU", &roots[MACHINE_PLAIN]);
    check_meanings(HYBRID, COUNT_OF(HYBRID), "on a hybrid CPU", &roots[MACHINE_HYBRID]);
    check_meanings(BIG_LITTLE, COUNT_OF(BIG_LITTLE), "on Arm's big.LITTLE",
                   &roots[MACHINE_BIG_LITTLE]);
    check_meanings(PLAIN, 1, "without a PMU", &roots[MACHINE_NO_PMU]);
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
        check_mistake(MISTAKES[i][0], MISTAKES[i][1], &roots[MACHINE_PLAIN]);
    check_mistake("{cpu_core/cycles/,cpu_atom/cycles/}", "mixes kinds of core",
                  &roots[MACHINE_HYBRID]);
    check_mistake("cpu/event=1/", "cpu_core", &roots[MACHINE_HYBRID]);
    check_mistake("cpu/event=2/", "no hardware counters", &roots[MACHINE_NO_PMU]);
    check_mistake("sched:sched_switch", "mount -t tracefs", &roots[MACHINE_NO_PMU]);
    check_lists(&roots[MACHINE_PLAIN]);
    check_cpu_lists();
    check_mutations(roots);
    return done_testing();
}
