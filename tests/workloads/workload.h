/* What the workloads share. Helpers are inlined, so that their cost falls in the caller. */
#ifndef TESTS_WORKLOAD_H
#define TESTS_WORKLOAD_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define INLINED static inline __attribute__((always_inline))

/* A function that tests look for by name: never inlined, cloned or merged with an equal one. */
#ifdef __clang__
#define NAMED static __attribute__((noinline))
#else
#define NAMED static __attribute__((noipa))
#endif

/* Compilers give a leaf function no frame, and a frame-pointer walk then skips its caller. */
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)))

INLINED _Noreturn void fail(const char *what)
{
    perror(what);
    _exit(1);
}

INLINED long argument_or(int argc, char **argv, int index, long fallback)
{
    return index < argc ? strtol(argv[index], NULL, 10) : fallback;
}

struct pages {
    volatile char *start;
    long count;
    long size;
};

/* Memory in which the first write to each page makes exactly one fault. */
INLINED struct pages fresh_pages(long count)
{
    long size = sysconf(_SC_PAGESIZE);
    size_t length = (size_t)((count + 1) * size);
    void *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        fail("mmap");
    madvise(start, length, MADV_NOHUGEPAGE); /* fails only where there are no huge pages */
    return (struct pages){start, count, size};
}

INLINED void touch(const struct pages *pages)
{
    for (long page = 0; page < pages->count; page++)
        pages->start[page * pages->size] = 1;
}

/* The CPU time of this thread, which a busy machine does not stretch. */
INLINED long long thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Uses this much CPU time, nearly all of it in user mode. */
INLINED void spin_for(long long ns)
{
    for (long long end = thread_ns() + ns; thread_ns() < end;)
        for (volatile int turn = 0; turn < 100000; turn++)
            continue;
}

#endif
