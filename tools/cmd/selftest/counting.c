/* Checks of the events that the kernel counts by itself. */
#include "cmd/selftest/trial.h"

#include "support/clock.h"
#include "support/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIMES 1000
#define SLEEPS 20
#define MOVES 10
#define SPIN_NS 20000000
#define TASK_FAULTS 50 /* at most, while a new task and its parent find their feet */

static const struct counter_options PLAIN = {0};

static enum verdict expect_count(struct trial *trial, int counter, uint64_t expected)
{
    counter_stop(counter);
    return trial_expect(trial, "counted", counter_read(counter).value, expected, expected);
}

static enum verdict check_faults(struct trial *trial, uint64_t config)
{
    bool is_major = config == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
    const char *event = config == PERF_COUNT_SW_PAGE_FAULTS ? "page-faults:u"
                        : is_major                          ? "major-faults:u"
                                                            : "minor-faults:u";
    int counter = trial_open(trial, event, PLAIN);
    if (counter < 0)
        return SKIPPED;
    volatile char *pages = trial_fresh_pages(trial, TIMES);
    counter_start(counter);
    touch_pages(pages, TIMES);
    return expect_count(trial, counter, is_major ? 0 : TIMES);
}

static enum verdict check_kernel_faults(struct trial *trial, uint64_t in_kernel)
{
    int counter = trial_open(trial, in_kernel ? "page-faults:k" : "page-faults:u", PLAIN);
    if (counter < 0)
        return SKIPPED;
    volatile char *pages = trial_fresh_pages(trial, TIMES);
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    counter_start(counter);
    /* The kernel writes the answer, so it is the kernel that touches each page. */
    for (size_t page = 0; page < TIMES; page++)
        syscall(SYS_getcpu, pages + page * page_size, NULL, NULL);
    return expect_count(trial, counter, in_kernel ? TIMES : 0);
}

static uint64_t switches_so_far(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
}

static enum verdict check_switches(struct trial *trial, uint64_t sleeps)
{
    int counter = trial_open(trial, "context-switches", PLAIN);
    if (counter < 0)
        return SKIPPED;
    uint64_t outer = switches_so_far();
    counter_start(counter);
    uint64_t inner = switches_so_far();
    for (uint64_t i = 0; i < sleeps; i++)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    inner = switches_so_far() - inner;
    counter_stop(counter);
    outer = switches_so_far() - outer;
    return trial_expect(trial, "counted", counter_read(counter).value, inner, outer);
}

static enum verdict check_migrations(struct trial *trial, uint64_t moves)
{
    int counter = trial_open(trial, "cpu-migrations", PLAIN);
    if (counter < 0)
        return SKIPPED;
    int cpus[2];
    size_t found = 0;
    for (int cpu = 0; found < COUNT_OF(cpus) && cpu < CPU_SETSIZE; cpu++)
        if (trial_move(trial, cpu))
            cpus[found++] = cpu;
    if (found < COUNT_OF(cpus))
        return trial_skip(trial, "there is only one CPU to run on");
    counter_start(counter);
    for (uint64_t move = 0; move < moves; move++)
        trial_move(trial, cpus[move % 2]);
    return expect_count(trial, counter, moves);
}

static int open_breakpoint(struct trial *trial, uintptr_t address, const char *access)
{
    char *event = must_format("mem:0x%" PRIxPTR ":%s:u", address, access);
    int counter = trial_open(trial, event, PLAIN);
    free(event);
    return counter;
}

static enum verdict check_data_breakpoint(struct trial *trial, uint64_t writes)
{
    volatile uint32_t *watched = (volatile uint32_t *)trial_fresh_pages(trial, 1);
    *watched = 0; /* a write that faults is made twice */
    int counter = open_breakpoint(trial, (uintptr_t)watched, "w");
    if (counter < 0)
        return SKIPPED;
    counter_start(counter);
    for (uint64_t i = 0; i < writes; i++)
        *watched = *watched + 1;
    return expect_count(trial, counter, writes);
}

static void landmark(void)
{
    __asm__ volatile("nop");
}

static enum verdict check_code_breakpoint(struct trial *trial, uint64_t calls)
{
    void (*volatile call)(void) = landmark;
    int counter = open_breakpoint(trial, (uintptr_t)call, "x");
    if (counter < 0)
        return SKIPPED;
    counter_start(counter);
    for (uint64_t i = 0; i < calls; i++)
        call();
    return expect_count(trial, counter, calls);
}

static enum verdict check_tracepoint(struct trial *trial, uint64_t calls)
{
    int counter = trial_open(trial, "syscalls:sys_enter_getppid:u", PLAIN);
    if (counter < 0)
        return SKIPPED;
    counter_start(counter);
    for (uint64_t i = 0; i < calls; i++)
        syscall(SYS_getppid);
    return expect_count(trial, counter, calls);
}

/* These clocks run on through interrupts and a hypervisor's pauses, which CPU time leaves out. */
static enum verdict check_clock(struct trial *trial, uint64_t config)
{
    bool is_task = config == PERF_COUNT_SW_TASK_CLOCK;
    int counter = trial_open(trial, is_task ? "task-clock:u" : "cpu-clock:u", PLAIN);
    if (counter < 0)
        return SKIPPED;
    uint64_t awake = (uint64_t)clock_now_ns(CLOCK_MONOTONIC);
    counter_start(counter);
    spin(SPIN_NS);
    awake = (uint64_t)clock_now_ns(CLOCK_MONOTONIC) - awake;
    nanosleep(&(struct timespec){.tv_nsec = SPIN_NS}, NULL);
    counter_stop(counter);
    return trial_expect(trial, "nanoseconds", counter_read(counter).value, SPIN_NS - SPIN_NS / 10,
                        awake + SPIN_NS / 10);
}

struct errand {
    int counter;
    volatile char *pages;
};

/* The new task starts the counter itself, so that the cost of making it is left out. */
static void *run_errand(void *context)
{
    const struct errand *errand = context;
    counter_start(errand->counter);
    touch_pages(errand->pages, TIMES);
    counter_stop(errand->counter);
    return NULL;
}

static int run_in_thread(struct errand *errand)
{
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run_errand, errand);
    return error ? error : pthread_join(thread, NULL);
}

static int run_in_child(struct errand *errand)
{
    pid_t child = fork();
    if (child == 0) {
        run_errand(errand);
        _exit(0);
    }
    /* If SIGCHLD is ignored, this fails, but not before the child has ended. */
    if (child > 0)
        waitpid(child, NULL, 0);
    return child < 0 ? errno : 0;
}

enum relative { THREAD, CHILD, DISOWNED_CHILD };

static enum verdict check_inheritance(struct trial *trial, uint64_t relative)
{
    struct counter_options options = {.inherit = relative != DISOWNED_CHILD};
    struct errand errand = {trial_open(trial, "page-faults:u", options),
                            trial_fresh_pages(trial, TIMES)};
    if (errand.counter < 0)
        return SKIPPED;
    int error = relative == THREAD ? run_in_thread(&errand) : run_in_child(&errand);
    if (error)
        return trial_skip(trial, "cannot start a task: %s", strerror(error));
    uint64_t least = options.inherit ? TIMES : 0;
    return trial_expect(trial, "counted", counter_read(errand.counter).value, least,
                        least + TASK_FAULTS);
}

const struct check COUNTING_CHECKS[] = {
    {"touching 1,000 fresh pages makes 1,000 page faults", check_faults, PERF_COUNT_SW_PAGE_FAULTS},
    {"page faults on fresh pages are all minor", check_faults, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"no page fault on a fresh page is major", check_faults, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"page faults that the kernel takes count under :k", check_kernel_faults, true},
    {"page faults that the kernel takes do not count under :u", check_kernel_faults, false},
    {"context switches agree with getrusage", check_switches, SLEEPS},
    {"10 moves between two CPUs are 10 migrations", check_migrations, MOVES},
    {"a breakpoint on data counts 1,000 writes and no reads", check_data_breakpoint, TIMES},
    {"a breakpoint on code counts 1,000 calls", check_code_breakpoint, TIMES},
    {"a tracepoint counts 1,000 system calls", check_tracepoint, TIMES},
    {"task-clock counts 20 ms of work and not 20 ms of sleep", check_clock,
     PERF_COUNT_SW_TASK_CLOCK},
    {"cpu-clock counts 20 ms of work and not 20 ms of sleep", check_clock, PERF_COUNT_SW_CPU_CLOCK},
    {"an inherited counter includes a new thread", check_inheritance, THREAD},
    {"an inherited counter includes a child process", check_inheritance, CHILD},
    {"a counter that is not inherited leaves a child out", check_inheritance, DISOWNED_CHILD},
    {0}};
