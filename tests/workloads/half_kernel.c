/* half_kernel [MS]: 400 ms of CPU time, half in user mode (in_user), half in system calls. */
#include "workload.h"

#include <fcntl.h>

NAMED void in_user(long long ns)
{
    spin_for(ns);
}

NAMED void in_kernel(long long ns)
{
    static char zeros[1 << 20];
    int source = open("/dev/zero", O_RDONLY);
    if (source < 0)
        fail("/dev/zero");
    for (long long end = thread_ns() + ns; thread_ns() < end;)
        if (read(source, zeros, sizeof zeros) < 0)
            fail("/dev/zero");
    close(source);
}

int main(int argc, char **argv)
{
    long long half = argument_or(argc, argv, 1, 400) * 500000LL;
    in_user(half);
    in_kernel(half);
    return 0;
}
