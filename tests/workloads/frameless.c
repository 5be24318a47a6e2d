/*
 * frameless [calls|signal|thread|deep [MILLISECONDS]]
 *
 * Built without frame pointers. All its time is spent below main > outer > aligned > middle >
 * leaf_work: in the inlined stir, in qsort and compare, in the PLT, the vDSO and the kernel.
 * With `signal` outer is called by a handler that interrupted raise in interrupt; with `thread`
 * by run_thread instead of main; with `deep` below 64 KB of stack.
 */
#include "workload.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

static volatile unsigned sink;
static long long duration_ns;

NAMED int compare(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

INLINED unsigned stir(unsigned value)
{
    for (int turn = 0; turn < 40; turn++)
        value = value * 1103515245 + (value >> 7) + sink;
    return value;
}

NAMED void leaf_work(unsigned *values, size_t count)
{
    struct timespec now;
    for (size_t i = 0; i < count; i++) {
        values[i] = stir(values[i] + (unsigned)i);
        clock_gettime(CLOCK_MONOTONIC, &now);
        for (int turn = 0; turn < 8; turn++)
            sink += (unsigned)getpagesize();
    }
    qsort(values, count, sizeof *values, compare);
    sink += values[0];
}

NAMED void middle(unsigned *values)
{
    for (long long end = thread_ns() + duration_ns; thread_ns() < end;)
        leaf_work(values, 100);
}

/* Realigning the stack and growing it at once makes the frame's rule an expression. */
NAMED void aligned(size_t size)
{
    _Alignas(64) unsigned values[100] = {0};
    volatile char *more = __builtin_alloca(size);
    more[0] = 1;
    middle(values);
    sink += (unsigned)more[0];
}

/* The kernel copies no stack for a sample whose stack pointer is in a page that is still unused. */
NAMED void use_stack_pages(void)
{
    volatile char room[16384];
    for (size_t i = 0; i < sizeof room; i += 1024)
        room[i] = 1;
    __asm__ volatile("" : : "r"(room) : "memory");
}

NAMED void outer(void)
{
    use_stack_pages();
    aligned(sink % 16 + 16);
    sink++;
}

NAMED void handler(int number)
{
    outer();
    sink += (unsigned)number;
}

NAMED void interrupt(void)
{
    struct sigaction action = {.sa_handler = handler};
    if (sigaction(SIGUSR1, &action, NULL) != 0 || raise(SIGUSR1) != 0)
        fail("signal");
}

NAMED void *run_thread(void *result)
{
    outer();
    sink++;
    return result;
}

NAMED void deep(void)
{
    volatile char room[65536];
    room[0] = 1;
    __asm__ volatile("" : : "r"(room) : "memory"); /* or clang keeps only that byte */
    outer();
    sink += (unsigned)room[0];
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "calls";
    duration_ns = argument_or(argc, argv, 2, 300) * 1000000LL;
    pthread_t thread;
    if (strcmp(mode, "signal") == 0)
        interrupt();
    else if (strcmp(mode, "deep") == 0)
        deep();
    else if (strcmp(mode, "thread") != 0)
        outer();
    else if (pthread_create(&thread, NULL, run_thread, NULL) != 0 ||
             pthread_join(thread, NULL) != 0)
        fail("thread");
    return 0;
}
