/*
 * The names that a JIT compiler appends to /tmp/perf-PID.map, as lines of "START SIZE NAME".
 *
 * Code addresses get reused and the lines carry no time. So this notes when it first saw each
 * line, and gives a name only if no other name could have held the address when it was sampled.
 */
#ifndef SYMBOLS_JIT_MAP_H
#define SYMBOLS_JIT_MAP_H

#include <stdint.h>
#include <sys/types.h>

#define JIT_TIME_UNKNOWN 0

struct jit_map;

/*
 * Reads nothing yet, and the file need not exist yet. It is believed only if it belongs to root,
 * to this user or to `owner`, and was written since the process began at `started_ns` (since 1970;
 * 0 if unknown): an older one was left by an earlier process with that PID.
 */
struct jit_map *jit_map_open(const char *path, uid_t owner, int64_t started_ns);

/* Takes NULL. */
void jit_map_close(struct jit_map *map);

/*
 * The name at `address` for a sample taken at `monotonic_ns` on CLOCK_MONOTONIC, or NULL. It lives
 * until the next call. Reads the file's new lines if the sample is later than the last reading;
 * with JIT_TIME_UNKNOWN it reads the file once. The answer varies with time: do not cache it.
 */
const char *jit_map_find(struct jit_map *map, uint64_t address, uint64_t monotonic_ns);

#endif
