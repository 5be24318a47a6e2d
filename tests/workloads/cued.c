/*
 * cued FIFO [THREADS [PAGES [GROW [FORK]]]]: something to attach to. It starts 2 threads, prints
 * "ready" and waits until FIFO is written to. Then each thread makes 1,000 page faults in
 * touch_on_cue, and it prints how many threads there were. With GROW, it starts that many more
 * while it waits, one every half millisecond. If FORK is 1, those are child processes instead.
 */
#include "workload.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/wait.h>

enum { MAX_THREADS = 1024, STACK_BYTES = 256 * 1024 };

static pthread_rwlock_t cue = PTHREAD_RWLOCK_INITIALIZER;
static pthread_t threads[MAX_THREADS];
static long thread_count;
static long page_count;

NAMED void touch_on_cue(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

NAMED void *await_cue(void *unused)
{
    struct pages pages = fresh_pages(page_count);
    pthread_rwlock_rdlock(&cue);
    touch_on_cue(&pages);
    return unused;
}

static void start_thread(void)
{
    pthread_attr_t small;
    if (thread_count == MAX_THREADS || pthread_attr_init(&small) ||
        pthread_attr_setstacksize(&small, STACK_BYTES) ||
        pthread_create(&threads[thread_count++], &small, await_cue, NULL))
        fail("pthread_create");
}

/* Its cue is that the parent closes the pipe. */
static void start_child(const int gate[2])
{
    pid_t child = fork();
    if (child < 0)
        fail("fork");
    if (child == 0) {
        char nothing;
        struct pages pages = fresh_pages(page_count);
        if (close(gate[1]) == 0 && read(gate[0], &nothing, 1) == 0)
            touch_on_cue(&pages);
        _exit(0);
    }
}

int main(int argc, char **argv)
{
    /* Opened for writing too, so that it neither blocks nor reads as ended. */
    struct pollfd fifo = {open(argc > 1 ? argv[1] : "", O_RDWR), POLLIN, 0};
    int gate[2];
    if (fifo.fd < 0 || pipe(gate))
        fail("cued FIFO");
    page_count = argument_or(argc, argv, 3, 1000);
    pthread_rwlock_wrlock(&cue);
    for (long left = argument_or(argc, argv, 2, 2); left > 0; left--)
        start_thread();
    puts("ready");
    fflush(stdout);

    const struct timespec pause = {0, 500000};
    for (long left = argument_or(argc, argv, 4, 0); !ppoll(&fifo, 1, left ? &pause : NULL, NULL);
         left--) {
        if (argument_or(argc, argv, 5, 0))
            start_child(gate);
        else
            start_thread();
    }
    close(gate[1]);
    while (wait(NULL) > 0)
        continue;
    pthread_rwlock_unlock(&cue);
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", thread_count);
    return 0;
}
