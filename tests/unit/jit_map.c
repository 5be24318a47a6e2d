#include "symbols/jit_map.h"
#include "lib/scratch_file.h"
#include "lib/tap.h"

#include <time.h>

static uint64_t time_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Later than all that came before, however coarse the clock. */
static uint64_t now(void)
{
    usleep(1000);
    return time_on(CLOCK_MONOTONIC);
}

static void put(const char *path, const char *mode, const char *text)
{
    scratch_write(path, mode, text, strlen(text));
}

/* Once the map has been read, later samples know which lines came before them. */
static const char *settled_name(struct jit_map *map, uint64_t address)
{
    jit_map_find(map, address, now());
    return jit_map_find(map, address, now());
}

static void test_growth(const char *path)
{
    unlink(path);
    struct jit_map *map = jit_map_open(path, getuid(), 0);
    is_text(jit_map_find(map, 0x1000, now()), NULL, "a map that does not exist yet names nothing");
    put(path, "w",
        "1000 20 JS:*first /a b.js:1:2\n0x0000000000002000 0x0000000000000010 int A.f()\n30");
    is_text(jit_map_find(map, 0x101f, now()), "JS:*first /a b.js:1:2", "node's form is read");
    is_text(jit_map_find(map, 0x2000, now()), "int A.f()", "the JVM's form is read");
    is_text(jit_map_find(map, 0x1020, now()), NULL, "a name ends with its code");
    put(path, "a", "00 10 hal");
    is_text(jit_map_find(map, 0x3000, now()), NULL, "half a line gives no name");
    put(path, "a", "ves\r\nnonsense\n\n7ff00 300000 huge\n");
    is_text(jit_map_find(map, 0x3000, now()), "halves", "until it is whole");
    is_text(jit_map_find(map, 0x37feff, now()), "huge", "large code is found to its last byte");
    jit_map_close(map);
}

static void test_reuse(const char *path)
{
    put(path, "w", "1000 100 old\n");
    struct jit_map *map = jit_map_open(path, getuid(), 0);
    settled_name(map, 0x1000);
    uint64_t before = now();
    jit_map_find(map, 0x1000, now());
    uint64_t meanwhile = now();
    put(path, "a", "1010 2000 new\n");
    is_text(settled_name(map, 0x1010), "new", "a reused address gets its new name");
    is_text(jit_map_find(map, 0x1010, before), "old", "an earlier sample keeps the old one");
    is_text(jit_map_find(map, 0x1010, meanwhile), NULL, "one that could be either gets none");
    is_text(jit_map_find(map, 0x1010, JIT_TIME_UNKNOWN), NULL, "nor does one of unknown time");
    is_text(jit_map_find(map, 0x1200, JIT_TIME_UNKNOWN), "new", "unless only one name ever fits");

    put(path, "w", "5000 10 written anew, and at greater length\n");
    is_text(settled_name(map, 0x1010), NULL, "a rewritten map drops its old names");
    is_text(settled_name(map, 0x5000), "written anew, and at greater length", "and gives the new");
    jit_map_close(map);
}

static void test_trust(const char *path)
{
    put(path, "w", "1000 100 of an earlier process\n");
    struct jit_map *map =
        jit_map_open(path, getuid(), (int64_t)time_on(CLOCK_REALTIME) + 1000000000);
    is_text(settled_name(map, 0x1000), NULL, "a map older than its process is not believed");
    jit_map_close(map);

    if (chown(path, 12345, (gid_t)-1) != 0) {
        skip("only root can give a file to another user");
        return;
    }
    map = jit_map_open(path, 54321, 0);
    is_text(settled_name(map, 0x1000), NULL, "nor is another user's");
    jit_map_close(map);
}

int main(void)
{
    char *path = scratch_path();
    test_growth(path);
    test_reuse(path);
    test_trust(path);
    scratch_remove(path);
    return done_testing();
}
