/* Which file may name a mapping. The mappings are this test's own, as /proc gives them. */
#include "ingest/image.h"
#include "ingest/proc.h"
#include "lib/feed.h"
#include "lib/tap.h"
#include "support/clock.h"
#include "support/memory.h"
#include "symbols/binary.h"

#include <unistd.h>

#define PID 10
#define SAMPLED ((uint64_t)(uintptr_t)&feed_hit)
#define NAMED ";feed_hit"

static const uint8_t OTHER_ID[20] = {1, 2, 3};

struct own_id {
    uint8_t bytes[64];
    size_t size;
};

static struct own_id read_own_id(const char *path)
{
    struct own_id id = {0};
    struct binary *binary = binary_open(path, NULL);
    for (const char *hex = binary ? binary_build_id(binary) : ""; *hex; hex += 2)
        id.bytes[id.size++] = (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    binary_close(binary);
    return id;
}

/* With a NULL note, the sample must be named; otherwise it must not, and the run must say why. */
static void check(struct feed *feed, struct abi_mmap mapping, const char *note, const char *name)
{
    mapping.pid = PID;
    feed_mapping(feed, mapping);
    feed_hit(feed, PID, PID, SAMPLED);
    feed_end(feed);
    bool named = strcmp(feed->samples.items[0].line, NAMED) == 0;
    ok(note ? !named && strstr(must_have(buffer_text(&feed->note_keys)), note) : named, "%s", name);
    feed_free(feed);
    *feed = (struct feed){.options = feed->options};
    feed_begin(feed);
}

static struct abi_mmap with_id(struct abi_mmap mapping, const uint8_t *id, size_t size)
{
    mapping.build_id = id;
    mapping.build_id_size = size;
    return mapping;
}

static void test_imported(struct abi_mmap own, const struct own_id *id)
{
    struct feed feed = {0};
    feed_begin(&feed);
    check(&feed, with_id(own, id->bytes, id->size), NULL, "a matching build ID gives names");
    check(&feed, with_id(own, OTHER_ID, 20), "names.other_build", "another gives none");
    check(&feed, own, "names.no_build_id", "nor does a path alone");
    binaries_declare_build_id(feed.binaries, own.path, id->bytes, id->size);
    check(&feed, own, NULL, "the file's table can supply the ID");
    binaries_declare_build_id(feed.binaries, own.path, id->bytes, id->size);
    binaries_declare_build_id(feed.binaries, own.path, OTHER_ID, 20);
    check(&feed, own, "names.no_build_id", "unless it has two for the path");
    feed_free(&feed);

    feed = (struct feed){.options.trust_paths = true};
    feed_begin(&feed);
    check(&feed, own, NULL, "a trusted path needs no build ID");
    check(&feed, with_id(own, OTHER_ID, 20), "names.other_build", "but never overrules one");
    feed_free(&feed);
}

static void test_live(struct abi_mmap own)
{
    struct feed feed = {.options.live = true};
    feed_begin(&feed);
    check(&feed, own, NULL, "while recording, the device and inode will do");
    own.inode++;
    check(&feed, own, "names.other_build", "but the path will not");

    ok(ingest_read_process(feed.ingest, getpid()), "a running process can be read from /proc");
    feed_hit(&feed, getpid(), getpid(), SAMPLED);
    feed_end(&feed);
    next_is(&feed, "ingest_binaries" NAMED, "with its name and its mappings");
    feed_free(&feed);
}

static enum image_state state_when_mapped(struct abi_mmap own, int32_t pid, int64_t after_write_ns)
{
    struct stat status;
    if (stat(own.path, &status) != 0)
        return IMAGE_MISSING;
    own.pid = pid;
    struct binaries *binaries = binaries_open(&(struct binaries_options){.live = true});
    int64_t mapped_ns = timespec_ns(status.st_ctim) + after_write_ns;
    enum image_state state = image_acquire(binaries, IMAGE_FILE, &own, mapped_ns)->state;
    binaries_close(binaries);
    return state;
}

static void test_file_times(struct abi_mmap own)
{
    const int32_t gone = INT32_MAX;
    const int64_t ms = 1000000;
    is_number(state_when_mapped(own, gone, -ms), IMAGE_OTHER_BUILD,
              "a file that was written after its mapping is another");
    is_number(state_when_mapped(own, gone, ms), IMAGE_JUST_WRITTEN,
              "one that is stamped within a tick before it may be another too");
    is_number(state_when_mapped(own, getpid(), ms), IMAGE_OPEN, "unless it is still mapped");
    is_number(state_when_mapped(own, gone, 3000 * ms), IMAGE_OPEN, "an older one is the same");
}

int main(void)
{
    struct proc_snapshot *snapshot = proc_snapshot_take(getpid());
    const struct abi_mmap *own = NULL;
    for (size_t i = 0; snapshot && i < snapshot->mappings.count; i++)
        if (SAMPLED - snapshot->mappings.items[i].start < snapshot->mappings.items[i].length)
            own = &snapshot->mappings.items[i];
    struct own_id id = own ? read_own_id(own->path) : (struct own_id){0};
    if (own && id.size) {
        test_imported(*own, &id);
        test_live(*own);
        test_file_times(*own);
    } else {
        skip("needs /proc, and a linker that writes build IDs");
    }
    proc_snapshot_free(snapshot);
    return done_testing();
}
