/*
 * Decides which file may name a mapping, and keeps those files open. A wrong name is worse than
 * none, so a file is used only on evidence that it is the one that was mapped.
 */
#ifndef INGEST_BINARIES_H
#define INGEST_BINARIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct binaries_options {
    /*
     * The processes are running here and now. Files are opened when first mapped and must match
     * by build ID, or else by device and inode. The kernel, the vDSO and JIT maps are this
     * machine's. Otherwise only a matching build ID will do, for the kernel and the vDSO too.
     */
    bool live;
    bool trust_paths; /* where no build ID was recorded, believe the file at the path */
    const char *const *debug_dirs; /* searched by build ID, as ~/.debug and the system's are */
    size_t debug_dir_count;
    const char *kallsyms; /* a saved /proc/kallsyms to name the kernel from, or NULL */
};

struct binaries;

/* The options' strings must outlive it. Reads nothing yet. */
struct binaries *binaries_open(const struct binaries_options *options);

/* Close every ingest that uses it first. Takes NULL. */
void binaries_close(struct binaries *binaries);

/*
 * For the importer: an entry of a perf.data file's build ID table, `[kernel.kallsyms]` and `[vdso]`
 * included. It serves mappings of that path that carry no ID themselves and have not been sampled
 * yet. A path that is given two different IDs gets neither.
 */
void binaries_declare_build_id(struct binaries *binaries, const char *path, const uint8_t *id,
                               size_t size);

/* For the recorder: opens a program before it starts, in case it is deleted at once. */
void binaries_preload(struct binaries *binaries, const char *path);

#endif
