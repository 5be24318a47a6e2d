/* Checks of the CPU's own counters, on a loop whose every instruction is known. */
#include "cmd/selftest/trial.h"

#include "live/pmu.h"
#include "support/clock.h"

#define TURNS UINT64_C(1000000)
#define INSTRUCTIONS_PER_TURN 2
#define INTERRUPTS 20 /* at most, in a loop: on x86 each can add an instruction and a branch */
#define CYCLE_PERIOD 1000000
#define MULTIPLEX_NS 200000000
#define MULTIPLEX_TOLERANCE 20 /* one part in this many: a real CPU's speed varies */
#define MAX_COUNTERS 128

#if defined(__x86_64__) || defined(__aarch64__)
#define HAS_LOOP true
#else
#define HAS_LOOP false
#endif

/* Each turn is a subtraction and a branch. `turns` is not 0. */
__attribute__((noinline)) static void loop(uint64_t turns)
{
#if defined(__x86_64__)
    __asm__ volatile("1: dec %0\n jnz 1b" : "+r"(turns) : : "cc");
#elif defined(__aarch64__)
    __asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(turns) : : "cc");
#else
    (void)turns;
#endif
}

static int open_for_loop(struct trial *trial, const char *event, uint64_t period)
{
    if (HAS_LOOP)
        return trial_open(trial, event, (struct counter_options){.period = period});
    trial_skip(trial, "the exact loop is written only for x86-64 and arm64");
    return -1;
}

__attribute__((noinline)) static uint64_t count_loop(int counter, uint64_t turns)
{
    uint64_t before = counter_read(counter).value;
    counter_start(counter);
    loop(turns);
    counter_stop(counter);
    return counter_read(counter).value - before;
}

static enum verdict skip_as_shared(struct trial *trial)
{
    return trial_skip(trial, "another program is using the counters");
}

static bool always_ran(int counter)
{
    struct reading reading = counter_read(counter);
    return reading.running_ns == reading.enabled_ns;
}

/* The difference between a long loop and a short one leaves out starting and stopping. */
static enum verdict check_loop(struct trial *trial, uint64_t per_turn)
{
    int counter = open_for_loop(trial, per_turn == 1 ? "branches:u" : "instructions:u", 0);
    if (counter < 0)
        return SKIPPED;
    count_loop(counter, 1); /* binds the library's functions */
    uint64_t overhead = count_loop(counter, 1);
    uint64_t counted = count_loop(counter, 1 + TURNS) - overhead;
    if (!always_ran(counter))
        return skip_as_shared(trial);
    return trial_expect(trial, "counted", counted, TURNS * per_turn, TURNS * per_turn + INTERRUPTS);
}

static enum verdict check_cycle_samples(struct trial *trial, uint64_t turns)
{
    int counter = open_for_loop(trial, "cycles:u", CYCLE_PERIOD);
    const struct perf_event_mmap_page *ring = counter < 0 ? NULL : trial_ring(trial, counter, 8);
    if (!ring)
        return SKIPPED;
    uint64_t cycles = count_loop(counter, turns);
    if (!always_ran(counter))
        return skip_as_shared(trial);
    if (ring_count(ring, PERF_RECORD_THROTTLE))
        return trial_skip(trial, "throttled: kernel.perf_event_max_sample_rate is very low");
    /* Some CPUs fold several subtractions into a cycle; none needs ten cycles for a turn. */
    if (trial_expect(trial, "cycles", cycles, turns / 8, turns * 10) == FAILED)
        return FAILED;
    /* An overflow that skids into the kernel makes no sample. */
    uint64_t periods = cycles / CYCLE_PERIOD;
    return trial_expect(trial, "samples", ring_count(ring, PERF_RECORD_SAMPLE), periods - 1,
                        periods);
}

/* Opens counters of instructions: `times` as many as the PMU has room for. Gives 0 to skip. */
static size_t open_many(struct trial *trial, size_t times, int counters[MAX_COUNTERS])
{
    counters[0] = open_for_loop(trial, "instructions:u", 0);
    if (counters[0] < 0)
        return 0;
    struct pmu_list pmus;
    pmu_list_measure(&pmus);
    size_t count = 0;
    int cpu = sched_getcpu();
    for (size_t i = 0; i < pmus.count; i++) {
        const struct pmu *pmu = &pmus.items[i];
        if (pmu->general && (pmus.count == 1 || cpu_list_has(&pmu->cpus, cpu)))
            count = times * (pmu->general + !!(pmu->fixed_for & PMU_FIXED_INSTRUCTIONS) -
                             (pmu->watchdog && !(pmu->fixed_for & PMU_FIXED_CYCLES)));
    }
    pmu_list_free(&pmus);
    if (!count || count > MAX_COUNTERS) {
        trial_skip(trial, "the number of counters could not be found");
        return 0;
    }
    for (size_t i = 1; i < count; i++)
        if ((counters[i] = open_for_loop(trial, "instructions:u", 0)) < 0)
            return 0;
    return count;
}

/* Gives the number of instructions, leaving out the few between loops. */
static uint64_t count_many(const int *counters, size_t count, uint64_t ns)
{
    uint64_t instructions = 0;
    uint64_t end = (uint64_t)clock_now_ns(CLOCK_THREAD_CPUTIME_ID) + ns;
    for (size_t i = 0; i < count; i++)
        counter_start(counters[i]);
    do {
        loop(TURNS);
        instructions += TURNS * INSTRUCTIONS_PER_TURN;
    } while ((uint64_t)clock_now_ns(CLOCK_THREAD_CPUTIME_ID) < end);
    for (size_t i = 0; i < count; i++)
        counter_stop(counters[i]);
    return instructions;
}

static enum verdict check_capacity(struct trial *trial, uint64_t times)
{
    int counters[MAX_COUNTERS];
    size_t count = open_many(trial, times, counters);
    if (!count)
        return SKIPPED;
    count_many(counters, count, MULTIPLEX_NS / 10);
    size_t unshared = 0;
    for (size_t i = 0; i < count; i++)
        unshared += always_ran(counters[i]);
    enum verdict verdict = trial_expect(trial, "always running", unshared, count, count);
    if (verdict == FAILED)
        buffer_add_text(&trial->remark, "; is another program using counters?");
    return verdict;
}

static enum verdict check_scaling(struct trial *trial, uint64_t times)
{
    int counters[MAX_COUNTERS];
    size_t count = open_many(trial, times, counters);
    if (!count)
        return SKIPPED;
    uint64_t truth = count_many(counters, count, MULTIPLEX_NS);
    uint64_t worst = truth;
    size_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        struct reading reading = counter_read(counters[i]);
        double scale = (double)reading.enabled_ns / (double)(reading.running_ns | 1);
        uint64_t estimate = (uint64_t)((double)reading.value * scale);
        if (llabs((long long)(estimate - truth)) > llabs((long long)(worst - truth)))
            worst = estimate;
        shared += !always_ran(counters[i]);
    }
    if (trial_expect(trial, "multiplexed", shared, count, count) == FAILED)
        return FAILED;
    return trial_expect(trial, "worst estimate", worst, truth - truth / MULTIPLEX_TOLERANCE,
                        truth + truth / MULTIPLEX_TOLERANCE);
}

const struct check HARDWARE_CHECKS[] = {
    {"a million turns of a two-instruction loop are 2,000,000 instructions", check_loop,
     INSTRUCTIONS_PER_TURN},
    {"a million turns of a loop are 1,000,000 branches", check_loop, 1},
    {"cycles make one sample per period", check_cycle_samples, 20 * TURNS},
    {"as many events as there are counters do not multiplex", check_capacity, 1},
    {"twice as many events multiplex, and scale to within 5% of the truth", check_scaling, 2},
    {0}};
