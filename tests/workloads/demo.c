/*
 * What `make demo` records: 4,000 page faults in one function, 2,000 in another, and some in each
 * of 40 processes that are too short to be sampled at a period of 100.
 */
#include "workload.h"

#include <sys/wait.h>

NAMED void load_table(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

NAMED void build_index(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

NAMED void run_worker(void)
{
    pid_t child = fork();
    if (child == 0) {
        struct pages pages = fresh_pages(50);
        touch(&pages);
        _exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) != child)
        fail("worker");
}

int main(void)
{
    struct pages table = fresh_pages(4000);
    struct pages index = fresh_pages(2000);
    load_table(&table);
    build_index(&index);
    for (int worker = 0; worker < 40; worker++)
        run_worker();
    return 0;
}
