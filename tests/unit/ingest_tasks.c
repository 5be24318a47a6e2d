/* Which process, name and mapping a sample is given, as tasks come and go. */
#include "ingest/state.h"
#include "ingest/tasks.h"
#include "lib/feed.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "support/memory.h"

#include <inttypes.h>

static void begin_with_shell(struct feed *feed)
{
    feed_begin(feed);
    feed_comm(feed, 10, 10, "sh", true);
    feed_map(feed, 10, 0x1000, 0x1000, "/none/sh");
}

static void test_fork_and_exec(void)
{
    struct feed feed = {0};
    begin_with_shell(&feed);
    feed_fork(&feed, 10, 11, 11);
    feed_hit(&feed, 11, 11, 0x1010);
    feed_map(&feed, 10, 0x1000, 0x1000, "/none/later");
    feed_hit(&feed, 11, 11, 0x1010);
    feed_comm(&feed, 11, 11, "cc", true);
    feed_hit(&feed, 11, 11, 0x1010);
    feed_map(&feed, 11, 0x1000, 0x1000, "/none/cc");
    feed_fork(&feed, 11, 11, 12);
    feed_hit(&feed, 11, 12, 0x1010);
    feed_comm(&feed, 11, 12, "worker", false);
    feed_hit(&feed, 11, 12, 0x1010);
    feed_hit(&feed, 11, 11, 0x1010);
    feed_exit(&feed, 11, 11);
    feed_hit(&feed, 11, 11, 0x1010);
    feed_comm(&feed, 11, 11, "as", true);
    is_number(feed.ingest->tasks.threads.entries.count, 2,
              "a thread that execs is the only one left");
    feed_exit(&feed, 11, 11);
    feed_fork(&feed, 10, 11, 11);
    feed_hit(&feed, 11, 11, 0x1010);
    struct tally_reading reading = {0};
    ingest_fill_reading(feed.ingest, 0, &reading);
    is_number(reading.tasks, 4, "a reused PID counts as another task");
    feed_end(&feed);
    next_is(&feed, "sh;sh+0x10", "a child has its parent's name and mappings");
    next_is(&feed, "sh;sh+0x10", "but not those that the parent makes later");
    next_is(&feed, "cc;0x1010", "exec clears them");
    next_is(&feed, "cc;cc+0x10", "a thread shares its process's");
    next_is(&feed, "worker;cc+0x10", "a new name keeps them");
    next_is(&feed, "cc;cc+0x10", "and names that thread alone");
    next_is(&feed, "cc;cc+0x10", "a sample after EXIT is still named");
    next_is(&feed, "sh;later+0x10", "a reused PID has nothing of its last owner");
    feed_free(&feed);
}

/* Each page remembers the latest mapping over it, which is all that the rules amount to. */
static void test_overlaps(void)
{
    enum { PAGES = 40, PROCESSES = 3, STEPS = 4000 };
    static const char *const paths[] = {"/none/a", "/none/b", "/none/c", "/none/d"};
    struct page {
        const char *path;
        uint64_t offset;
    } pages[PROCESSES][PAGES] = {0};
    ARRAY(char *) expected = {0};
    struct feed feed = {0};
    feed_begin(&feed);
    uint64_t seed = 1;
    for (int step = 0; step < STEPS; step++) {
        int32_t process = (int32_t)seeded_below(&seed, PROCESSES);
        uint64_t first = seeded_below(&seed, PAGES);
        uint64_t choice = seeded_below(&seed, 40);
        if (choice == 0) {
            int32_t parent = (process + 1) % PROCESSES;
            feed_fork(&feed, parent + 1, process + 1, process + 1);
            memcpy(pages[process], pages[parent], sizeof pages[process]);
        } else if (choice < 10) {
            uint64_t count = 1 + seeded_below(&seed, PAGES - first);
            struct abi_mmap mapping = {process + 1,
                                       .start = first << 12,
                                       .length = count << 12,
                                       .file_offset = seeded_below(&seed, 9) << 12,
                                       .path = paths[choice % COUNT_OF(paths)],
                                       .executable = choice > 1};
            feed_mapping(&feed, mapping);
            for (uint64_t i = 0; i < count; i++)
                pages[process][first + i] = (struct page){mapping.executable ? mapping.path : NULL,
                                                          mapping.file_offset + (i << 12)};
        } else {
            struct page page = pages[process][first];
            feed_hit(&feed, process + 1, process + 1, first << 12);
            must(array_push(&expected, page.path
                                           ? must_format(";%s+0x%" PRIx64,
                                                         page.path + strlen("/none/"), page.offset)
                                           : must_format(";0x%" PRIx64, first << 12)));
        }
    }
    feed_end(&feed);
    size_t right = 0;
    for (size_t i = 0; i < expected.count; i++) {
        right +=
            i < feed.samples.count && strcmp(feed.samples.items[i].line, expected.items[i]) == 0;
        free(expected.items[i]);
    }
    is_number(right, expected.count, "every sample gets the latest mapping over its address");
    array_free(&expected);
    feed_free(&feed);
}

static void test_distrust(void)
{
    struct feed feed = {0};
    begin_with_shell(&feed);
    feed_hit(&feed, 10, 10, 0x1010);
    ingest_distrust_mappings(feed.ingest, feed.time + 3500);
    feed_hit(&feed, 10, 10, 0x1010);
    feed_map(&feed, 10, 0x1000, 0x1000, "/none/overtaken");
    feed_hit(&feed, 10, 10, 0x1010);
    feed_comm(&feed, 10, 10, "cc", true);
    feed_map(&feed, 10, 0x1000, 0x1000, "/none/cc");
    feed_hit(&feed, 10, 10, 0x1010);
    feed_end(&feed);
    next_is(&feed, "sh;sh+0x10", "a sample before a loss is named");
    next_is(&feed, ";0x1010", "one after it gets no name that may be stale");
    next_is(&feed, ";0x1010", "nor that of a record that got through during the loss");
    next_is(&feed, "cc;cc+0x10", "later records are believed again");
    contains(buffer_text(&feed.note_keys), "names.lost_mappings", "the run says so");
    feed_free(&feed);
}

static void test_imported_losses(void)
{
    struct feed feed = {0};
    begin_with_shell(&feed);
    feed_fork(&feed, 10, 11, 11);
    feed_map(&feed, 11, 0x1000, 0x1000, "/none/plugin");
    feed_record(&feed, 0, (struct abi_record){{ABI_RECORD_LOST}, .lost.count = 7});
    feed_hit(&feed, 10, 10, 0x1010);
    feed_hit(&feed, 11, 11, 0x1010);
    feed_hit(&feed, 10, 10, 0x9010);
    feed_hit(&feed, 10, 10, 0x1010);
    is_number(ingest_tally(feed.ingest, 0)->lost, 7, "the loss is counted");
    feed_end(&feed);
    next_is(&feed, "sh;sh+0x10", "after a loss in a perf.data file, a settled process is named");
    next_is(&feed, "sh;0x1010", "one that reuses addresses is not");
    next_is(&feed, "sh;0x9010", "and a sample outside every mapping");
    next_is(&feed, "sh;0x1010", "shows that the rest are stale");
    feed_free(&feed);
}

static void test_bounded(void)
{
    struct tasks tasks = {.spaces.binaries = binaries_open(&(struct binaries_options){0})};
    tasks_comm(&tasks, &(struct abi_comm){1, 1, "make", true});
    for (int32_t pid = 2; pid < 20000; pid++) {
        tasks_fork(&tasks, &(struct abi_task){pid, 1, pid, 1}, true);
        tasks_exit(&tasks, &(struct abi_task){pid, 1, pid, 1});
    }
    ok(tasks.threads.entries.count <= LINGERING_THREADS + 1 &&
           tasks.processes.entries.count <= LINGERING_THREADS + 1,
       "tasks that have exited are let go");
    is_text(tasks_thread(&tasks, 1, 1)->comm, "make", "and one that lives is kept");
    tasks_free(&tasks);
    binaries_close(tasks.spaces.binaries);
}

int main(void)
{
    test_fork_and_exec();
    test_overlaps();
    test_distrust();
    test_imported_losses();
    test_bounded();
    return done_testing();
}
