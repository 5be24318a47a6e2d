/*
 * An image is what a mapping shows: one build of one file, the vDSO, or memory of another kind.
 * Processes share them. This is the side of `struct binaries` that only ingest itself uses.
 */
#ifndef INGEST_IMAGE_H
#define INGEST_IMAGE_H

#include "abi/record.h"
#include "ingest/binaries.h"
#include "symbols/binary.h"
#include "symbols/build_id.h"

enum image_kind {
    IMAGE_FILE,
    IMAGE_VDSO,
    IMAGE_ANONYMOUS, /* where JIT compilers put their code */
    IMAGE_SPECIAL,   /* [vsyscall] and the like: never named */
    IMAGE_KERNEL,    /* the kernel or a module, as a perf.data file describes them */
    IMAGE_KSYMBOL    /* one function that the kernel made: `path` is its name, "" once it is gone */
};

enum image_state {
    IMAGE_UNTRIED, /* or closed again, to spare descriptors */
    IMAGE_OPEN,
    IMAGE_MISSING,      /* no readable ELF file was found */
    IMAGE_OTHER_BUILD,  /* the file at its path is not the one that was mapped */
    IMAGE_JUST_WRITTEN, /* it may or may not be */
    IMAGE_NO_BUILD_ID   /* nothing was recorded that could identify it */
};

struct image {
    enum image_kind kind;
    enum image_state state;
    char *path;
    bool is_memfd;
    char build_id[BUILD_ID_TEXT_SIZE]; /* as recorded, or else that of `binary` */
    struct binary *binary;
    uint64_t serial; /* never reused, and renewed whenever a new attempt might give other names */

    /* The evidence, and where to look while recording. */
    bool has_own_build_id; /* from its mapping record; otherwise it goes by device and inode */
    uint32_t major;
    uint32_t minor;
    uint64_t inode;
    uint64_t inode_generation;
    int64_t mapped_ns; /* this and the next two are since 1970 */
    int64_t opened_ns;
    int64_t unchanged_ns; /* when the file was last seen as it was opened */
    bool overwritten;     /* since then */
    int32_t pid;          /* of the latest mapping */
    uint64_t start;
    uint64_t end;

    /* For binaries.c. */
    uint32_t hash;
    uint32_t position;
    size_t users;
    uint64_t last_used;
};

const struct binaries_options *binaries_options(const struct binaries *binaries);

/* From binaries_declare_build_id; "" if there is none. */
const char *binaries_declared_build_id(const struct binaries *binaries, const char *path);

/*
 * The image that a mapping shows, with one more user. `mapped_ns` is when it was mapped, since
 * 1970. While recording, this opens the file.
 */
struct image *image_acquire(struct binaries *binaries, enum image_kind kind,
                            const struct abi_mmap *mapping, int64_t mapped_ns);

static inline void image_share(struct image *image)
{
    image->users++;
}

/* Some runtimes map their code twice through a memfd, which then is no ELF file. */
static inline bool image_holds_jit_code(const struct image *image)
{
    return image->kind == IMAGE_ANONYMOUS ||
           (image->is_memfd && !image->binary && !*image->build_id);
}

void image_release(struct binaries *binaries, struct image *image);

/* The file that may name it, or NULL. It stays open while a few dozen others are asked for. */
struct binary *image_binary(struct binaries *binaries, struct image *image);

/* The running kernel's table, kept from one run to the next. */
struct kallsyms *binaries_running_kernel(struct binaries *binaries);

#endif
