/* Sorting through scratch files gives every record once, in order, whatever the memory. */
#include "import/sorter.h"
#include "lib/seeded.h"
#include "lib/tap.h"

enum { RECORDS = 20000, DISTINCT_TIMES = 500, LONGEST = 65535 };

struct check {
    struct timed_record previous;
    uint64_t delivered;
    uint64_t misplaced;
    uint64_t changed;
};

static uint32_t size_of(uint32_t serial)
{
    return serial % 5000 ? 1 + serial % 61 : LONGEST;
}

static bool check_record(void *context, const struct timed_record *record)
{
    struct check *check = context;
    bool follows = record->time != check->previous.time ? record->time > check->previous.time
                                                        : record->tag > check->previous.tag;
    check->misplaced += check->delivered++ && !follows;
    const uint8_t *bytes = record->bytes;
    check->changed += record->size != size_of(record->tag) || bytes[0] != (uint8_t)record->tag ||
                      bytes[record->size - 1] != (uint8_t)record->tag;
    check->previous = *record;
    return true;
}

static bool sort(struct job *job, size_t memory, struct check *check)
{
    static uint8_t bytes[LONGEST];
    struct sorter *sorter = sorter_open(job, memory, check_record, check);
    uint64_t seed = 1;
    bool going = true;
    for (uint32_t serial = 0; serial < RECORDS && going; serial++) {
        memset(bytes, (uint8_t)serial, size_of(serial));
        going = sorter_add(sorter, &(struct timed_record){seeded_below(&seed, DISTINCT_TIMES),
                                                          serial, size_of(serial), bytes});
    }
    going = going && sorter_finish(sorter);
    sorter_close(sorter);
    return going;
}

int main(void)
{
    static const struct {
        size_t memory;
        const char *how;
    } CASES[] = {{64 << 20, "in memory"}, {1 << 20, "in one merge"}, {40000, "in several merges"}};
    const struct import_options options = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct job job = {&options};
        struct check check = {0};
        ok(sort(&job, CASES[i].memory, &check), "records are sorted %s", CASES[i].how);
        is_number(check.delivered, RECORDS, "all of them arrive");
        is_number(check.misplaced, 0, "times ascend, and equal times keep their order");
        is_number(check.changed, 0, "their bytes are unchanged");
    }

    struct job job = {&options};
    setenv("TMPDIR", "/no/such/folder", 1);
    ok(!sort(&job, 40000, &(struct check){0}), "without a scratch folder the sort fails");
    contains(job.result.failure, "set TMPDIR", "and the failure names the way out");
    free(job.result.failure);
    return done_testing();
}
