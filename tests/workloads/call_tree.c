/*
 * call_tree [MILLISECONDS]: burns CPU time under 4,095 distinct call paths, each 16 or 17 frames
 * deep, depending on the C library. Path k is taken in proportion to 1/k, so a few are hot.
 */
#include "workload.h"

enum { LEVELS = 12, PATHS = 1 << LEVELS, ROUNDS = 4000 };

typedef void step_fn(unsigned path, unsigned level);
static step_fn *const steps[LEVELS][2];
static volatile unsigned sink;

NAMED void work(unsigned path)
{
    KEEP_FRAME();
    for (unsigned round = 0; round < ROUNDS; round++)
        sink = sink * 31 + path;
}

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

int main(int argc, char **argv)
{
    long long until = thread_ns() + argument_or(argc, argv, 1, 200) * 1000000LL;
    unsigned long long state = 1;
    while (thread_ns() < until)
        for (int turn = 0; turn < 1000; turn++)
            descend(next_path(&state));
    return 0;
}
