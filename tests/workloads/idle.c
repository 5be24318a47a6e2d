/* idle [SECONDS]: wakes ten times a second for 2 ms of work, as a quiet server might. */
#include "workload.h"

NAMED void serve(void)
{
    KEEP_FRAME();
    spin_for(2000000);
}

int main(int argc, char **argv)
{
    const struct timespec pause = {.tv_nsec = 98000000};
    for (long turns = argument_or(argc, argv, 1, 1) * 10; turns > 0; turns--) {
        serve();
        nanosleep(&pause, NULL);
    }
    return 0;
}
