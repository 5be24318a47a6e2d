/* pages [FIRST [SECOND]]: 4,000 page faults in touch_first, then 2,000 in touch_second. */
#include "workload.h"

NAMED void touch_first(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

NAMED void touch_second(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

int main(int argc, char **argv)
{
    struct pages first = fresh_pages(argument_or(argc, argv, 1, 4000));
    struct pages second = fresh_pages(argument_or(argc, argv, 2, 2000));
    touch_first(&first);
    touch_second(&second);
    return 0;
}
