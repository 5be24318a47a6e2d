/*
 * Unwinds a child at every one of its instructions, and compares with the calls that it was seen to
 * make. Sampling would reach code that runs once, such as lazy binding, only by luck.
 */
#include "base/array.h"
#include "lib/own_code.h"
#include "lib/stepper.h"
#include "lib/tap.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define SHOWN_FAULTS 5
#define KEPT __attribute__((noinline))

static volatile long sink;

/* The program calls these nowhere else, so the dynamic loader binds them here. */
KEPT static void bind_lazily(void)
{
    sink += getppid();
    sink += getpgrp();
}

static int compare_bytes(const void *left, const void *right)
{
    return *(const char *)left - *(const char *)right;
}

KEPT static void call_the_library(void)
{
    struct timespec now;
    sink += clock_gettime(CLOCK_MONOTONIC, &now);
    sink += clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    char text[40];
    int length = snprintf(text, sizeof text, "%lx %s", sink, "to be sorted");
    sink += strtol(text, NULL, 16) > 0;
    qsort(text, (size_t)length, 1, compare_bytes);
}

KEPT static void realign_and_grow(void)
{
    _Alignas(64) volatile char aligned[64];
    volatile char *more = __builtin_alloca((size_t)(sink & 15) + 16);
    aligned[0] = more[0] = 1;
    sink += getpid() + aligned[0] + more[0];
}

static void handler(int number)
{
    sink += number + getuid();
}

KEPT static void take_a_signal(void)
{
    struct sigaction action = {.sa_handler = handler};
    sink += sigaction(SIGUSR1, &action, NULL);
    sink += kill(getpid(), SIGUSR1);
}

struct verdict {
    unsigned steps, wrong, unfinished;
};

/* Frames past the stepped function are compared with those found at its first instruction. */
static bool has_true_frames(const struct own_stack *found, const struct stepper *stepper,
                            const struct own_stack *at_start)
{
    size_t depth = stepper->call_count + at_start->count - 1;
    if (found->count > depth || (found->end == UNWIND_FINISHED && found->count < depth))
        return false;
    for (size_t i = 1; i < found->count; i++) {
        uint64_t caller = i <= stepper->call_count
                              ? stepper->calls[stepper->call_count - i].returns_to
                              : at_start->frames[i - stepper->call_count + 1].address;
        if (found->frames[i].address != caller)
            return false;
    }
    return true;
}

static struct own_stack unwind(const struct stepper *stepper)
{
    static uint8_t stack[32768];
    size_t size = stepper_read(stepper, stepper->sp, stack, sizeof stack);
    return own_code_unwind(stepper->registers, stack, size, OWN_STACK_DEPTH);
}

static struct verdict follow(struct stepper *stepper)
{
    struct verdict verdict = {0};
    struct own_stack at_start = unwind(stepper);
    do {
        struct own_stack found = unwind(stepper);
        verdict.steps++;
        if (!has_true_frames(&found, stepper, &at_start)) {
            if (verdict.wrong++ < SHOWN_FAULTS)
                own_code_describe("a wrong stack at", stepper->pc);
        } else if (found.end != UNWIND_FINISHED && verdict.unfinished++ < SHOWN_FAULTS) {
            own_code_describe("an unfinished stack at", stepper->pc);
        }
    } while (stepper_step(stepper));
    return verdict;
}

static void test_every_instruction(const char *name, void (*function)(void))
{
    struct stepper stepper;
    if (stepper_start(&stepper, function)) {
        struct verdict verdict = follow(&stepper);
        ok(stepper.call_count == 0, "%s is followed to its end, in %u steps", name, verdict.steps);
        is_number(verdict.wrong, 0, "at none is a caller wrong");
        is_number(verdict.unfinished, 0, "or missing");
    } else {
        skip("a child cannot be traced here");
    }
    stepper_end(&stepper);
}

int main(void)
{
    if (unwind_host_arch() == UNWIND_ARCH_NONE) {
        skip("this architecture cannot be unwound");
        return done_testing();
    }
    own_code_open();
    test_every_instruction("lazy binding", bind_lazily);
    test_every_instruction("the C library, with the vDSO and a callback", call_the_library);
    test_every_instruction("a realigned frame that grows", realign_and_grow);
    test_every_instruction("a signal", take_a_signal);
    own_code_close();
    return done_testing();
}
