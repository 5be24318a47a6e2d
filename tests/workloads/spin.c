/*
 * spin [MS [THREADS]]: each of THREADS threads (default 1, the main one) uses 200 ms of CPU time:
 * 60% in spin_most, 30% in spin_some and 10% in spin_least, all called by work.
 */
#include "workload.h"

#include <pthread.h>

enum { MAX_THREADS = 256 };

NAMED void spin_most(long long ns)
{
    spin_for(ns * 6 / 10);
}

NAMED void spin_some(long long ns)
{
    spin_for(ns * 3 / 10);
}

NAMED void spin_least(long long ns)
{
    spin_for(ns / 10);
}

NAMED void *work(void *argument)
{
    const long long *ns = argument;
    spin_most(*ns);
    spin_some(*ns);
    spin_least(*ns);
    return NULL;
}

int main(int argc, char **argv)
{
    long long ns = argument_or(argc, argv, 1, 200) * 1000000LL;
    long count = argument_or(argc, argv, 2, 1);
    pthread_t threads[MAX_THREADS];
    if (count > MAX_THREADS)
        count = MAX_THREADS;
    for (long i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, &ns))
            fail("pthread_create");
    work(&ns);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
