/*
 * call_tree [MILLISECONDS]: burns CPU time under 4,095 distinct call paths, each 16 or 17 frames
 * deep, depending on the C library. Path k is taken in proportion to 1/k, so a few are hot.
 *
 * call_tree paths N: takes N paths, and prints how many nanoseconds that took.
 * call_tree faults N: takes N paths, each ending in a page fault in place of the burning.
 */
#include "workload.h"

#include <string.h>

enum { LEVELS = 12, PATHS = 1 << LEVELS, ROUNDS = 4000, PAGES = 256 };

typedef void step_fn(unsigned path, unsigned level);
static step_fn *const steps[LEVELS][2];
static volatile unsigned sink;
static struct pages pages;

NAMED void burn(unsigned path)
{
    KEEP_FRAME();
    for (unsigned round = 0; round < ROUNDS; round++)
        sink = sink * 31 + path;
}

/* Unlike burn, this waits only for its own multiplications, so its speed is steady. */
NAMED void burn_steadily(unsigned path)
{
    KEEP_FRAME();
    for (unsigned round = 0; round < ROUNDS / 4; round++) {
        path *= path;
        path *= path;
        path *= path;
        path *= path;
        __asm__ volatile("" : "+r"(path));
    }
}

NAMED void fault(unsigned path)
{
    static long next;
    pages.start[next * pages.size] = (char)path;
    next = (next + 1) % PAGES;
    if (!next && madvise((void *)pages.start, (size_t)(PAGES * pages.size), MADV_DONTNEED))
        fail("madvise");
}

static void (*work)(unsigned path) = burn;

#define STEP(name) \
    NAMED void name(unsigned path, unsigned level) \
    { \
        if (level + 1 < LEVELS) \
            steps[level + 1][path >> (level + 1) & 1](path, level + 1); \
        else \
            work(path); \
        sink++; \
    }
#define LEVEL(number) STEP(left_##number) STEP(right_##number)
#define PAIR(number) {left_##number, right_##number},
#define EACH_LEVEL(use) \
    use(0) use(1) use(2) use(3) use(4) use(5) use(6) use(7) use(8) use(9) use(10) use(11)

EACH_LEVEL(LEVEL)
static step_fn *const steps[LEVELS][2] = {EACH_LEVEL(PAIR)};

/* Each doubling of the rank is equally likely, which is close to 1/k. */
static unsigned next_path(unsigned long long *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    unsigned octave = (unsigned)(*state >> 48) % LEVELS;
    unsigned rank = 1U << octave | ((unsigned)(*state >> 24) & ((1U << octave) - 1));
    return rank * 2654435761U % PATHS;
}

NAMED void descend(unsigned path)
{
    steps[0][path & 1](path, 0);
}

INLINED long long wall_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
    unsigned long long state = 1;
    if (argc < 3) {
        long long until = thread_ns() + argument_or(argc, argv, 1, 200) * 1000000LL;
        while (thread_ns() < until)
            for (int turn = 0; turn < 1000; turn++)
                descend(next_path(&state));
        return 0;
    }
    work = burn_steadily;
    if (strcmp(argv[1], "faults") == 0) {
        pages = fresh_pages(PAGES);
        work = fault;
    }
    long long start = wall_ns();
    for (long left = argument_or(argc, argv, 2, 0); left > 0; left--)
        descend(next_path(&state));
    return printf("%lld\n", wall_ns() - start) < 0;
}
