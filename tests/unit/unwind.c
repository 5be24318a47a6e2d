/* Unwinds this program where a timer interrupts it, and compares with the C library's backtrace. */
#include "symbols/unwind.h"
#include "base/array.h"
#include "lib/own_code.h"
#include "lib/seeded.h"
#include "lib/tap.h"

#include <execinfo.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#define SNAPSHOTS 60
#define DEPTH OWN_STACK_DEPTH

struct snapshot {
    uint64_t registers[33];
    uint8_t stack[16384];
    size_t stack_size;
    void *expected[DEPTH];
    int expected_count;
};

static struct snapshot snapshots[SNAPSHOTS];
static volatile sig_atomic_t taken;
static uintptr_t stack_top;

/* In the order of <asm/perf_regs.h>. Gives the stack pointer. */
static uintptr_t copy_registers(const mcontext_t *machine, uint64_t *registers)
{
#if defined __x86_64__
    static const int order[] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
                                REG_RBP, REG_RSP, REG_RIP, REG_R8,  REG_R9,  REG_R10,
                                REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        registers[i] = (uint64_t)machine->gregs[order[i]];
    return registers[7];
#elif defined __aarch64__
    memcpy(registers, machine->regs, sizeof machine->regs);
    registers[32] = machine->pc;
    return registers[31] = machine->sp;
#else
    (void)machine;
    return registers[0] = 0;
#endif
}

/* NOLINTBEGIN(bugprone-signal-handler,performance-no-int-to-ptr) */
__attribute__((no_sanitize("address"))) static void take_snapshot(int number, siginfo_t *info,
                                                                  void *context)
{
    (void)number, (void)info;
    if (taken == SNAPSHOTS)
        return;
    struct snapshot *snapshot = &snapshots[taken];
    uintptr_t sp = copy_registers(&((ucontext_t *)context)->uc_mcontext, snapshot->registers);
    for (size_t i = 0; i < sizeof snapshot->stack && sp + i < stack_top; i++)
        snapshot->stack[snapshot->stack_size++] = *(volatile uint8_t *)(sp + i);
    snapshot->expected_count = backtrace(snapshot->expected, DEPTH);
    taken++;
}
/* NOLINTEND(bugprone-signal-handler,performance-no-int-to-ptr) */

static int compare_slowly(const void *left, const void *right)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return *(const char *)left - *(const char *)right;
}

static void take_snapshots(void)
{
    void *warm_up;
    backtrace(&warm_up, 1); /* the first call loads a library */
    struct sigaction action = {.sa_sigaction = take_snapshot, .sa_flags = SA_SIGINFO};
    sigaction(SIGPROF, &action, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    char text[64];
    for (uint64_t seed = 1; taken < SNAPSHOTS;) {
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)seeded_below(&seed, 100);
        qsort(text, sizeof text, 1, compare_slowly);
    }
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
}

static struct own_stack unwind(const struct snapshot *snapshot, size_t stack_size, size_t capacity)
{
    return own_code_unwind(snapshot->registers, snapshot->stack, stack_size, capacity);
}

/* The backtrace begins with the handler's own frames, so the two are compared from the root. */
static bool agrees(const struct snapshot *snapshot, const struct own_stack *result)
{
    size_t skipped = (size_t)snapshot->expected_count - result->count;
    if (skipped < 2 || skipped > 3)
        return false;
    for (size_t i = 0; i < result->count; i++)
        if (result->frames[i].address != (uintptr_t)snapshot->expected[skipped + i] ||
            result->frames[i].is_return != (i > 0))
            return false;
    return true;
}

static bool begins_like(const struct own_stack *part, const struct own_stack *whole)
{
    for (size_t i = 0; i < part->count; i++)
        if (i >= whole->count || part->frames[i].address != whole->frames[i].address)
            return false;
    return true;
}

static void test_snapshots(void)
{
    unsigned finished = 0, right = 0, honest = 0, too_deep = 0, survived = 0;
    uint64_t seed = 7;
    for (struct snapshot *snapshot = snapshots; snapshot < snapshots + SNAPSHOTS; snapshot++) {
        struct own_stack whole = unwind(snapshot, snapshot->stack_size, DEPTH);
        finished += whole.end == UNWIND_FINISHED;
        /* arm64's PLT has no table, so there the C library gives up. */
        right += agrees(snapshot, &whole) || snapshot->expected_count <= 4;
        struct own_stack cut = unwind(snapshot, 24, DEPTH);
        honest += cut.end == UNWIND_SHORT_STACK && cut.count && begins_like(&cut, &whole);
        too_deep += unwind(snapshot, snapshot->stack_size, 2).end == UNWIND_TOO_DEEP;

        for (size_t i = 0; i < snapshot->stack_size; i++)
            snapshot->stack[i] = (uint8_t)seeded_next(&seed);
        survived += unwind(snapshot, snapshot->stack_size, DEPTH).end != UNWIND_FINISHED;
    }
    is_number(finished, SNAPSHOTS, "every stack is finished");
    is_number(right, SNAPSHOTS, "and has the frames that backtrace finds");
    is_number(honest, SNAPSHOTS, "a short copy gives the first frames, and says that it ran out");
    is_number(too_deep, SNAPSHOTS, "a stack deeper than the room for it says so");
    is_number(survived, SNAPSHOTS, "a stack of noise is never called finished");
}

int main(int argc, char **argv)
{
    (void)argc;
    stack_top = (uintptr_t)argv;
    is_number(unwind_register_mask(unwind_arch_named("x86_64")), 0xff01ff,
              "x86-64 is asked for its general registers and no segment");
    is_number(unwind_register_mask(unwind_arch_named("aarch64")), 0x1ffffffff,
              "arm64 is asked for x0 to x30, sp and pc");
    if (unwind_host_arch() == UNWIND_ARCH_NONE) {
        skip("this architecture cannot be unwound");
        return done_testing();
    }
    own_code_open();
    take_snapshots();
    test_snapshots();
    own_code_close();
    return done_testing();
}
