/* flood [FAULTS]: 200,000 page faults in flood_pages, as fast as they come and in little memory. */
#include "workload.h"

enum { BATCH = 250 };

NAMED void flood_pages(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

int main(int argc, char **argv)
{
    struct pages pages = fresh_pages(BATCH);
    for (long left = argument_or(argc, argv, 1, 200000); left > 0; left -= BATCH) {
        pages.count = left < BATCH ? left : BATCH;
        flood_pages(&pages);
        if (madvise((void *)pages.start, (size_t)(BATCH * pages.size), MADV_DONTNEED))
            fail("madvise");
    }
    return 0;
}
