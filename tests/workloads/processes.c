/*
 * processes [COUNT [PAGES]]: 2,000 short processes, one after another. Each makes 50 page faults in
 * touch_in_child and a few more to start and end. Prints the faults that getrusage saw in all.
 */
#include "workload.h"

#include <sys/resource.h>
#include <sys/wait.h>

NAMED void touch_in_child(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

static long faults_of(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

int main(int argc, char **argv)
{
    struct pages pages = fresh_pages(argument_or(argc, argv, 2, 50));
    for (long left = argument_or(argc, argv, 1, 2000); left > 0; left--) {
        pid_t child = fork();
        if (child == 0) {
            touch_in_child(&pages);
            _exit(0);
        }
        if (child < 0 || waitpid(child, NULL, 0) < 0)
            fail("fork");
    }
    printf("%ld\n", faults_of(RUSAGE_SELF) + faults_of(RUSAGE_CHILDREN));
    return 0;
}
