#include "ingest/image_file.h"

#include "base/array.h"
#include "support/clock.h"
#include "support/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Some file systems keep whole seconds, and FAT only even ones. */
#define COARSEST_FILE_TIME_NS 2000000000

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

enum image_kind image_kind_of(const char *path)
{
    static const char *const anonymous[] = {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
                                            "[anon",  "[heap]",    "[stack"};
    if (!*path)
        return IMAGE_ANONYMOUS;
    for (size_t i = 0; i < COUNT_OF(anonymous); i++)
        if (starts_with(path, anonymous[i]))
            return IMAGE_ANONYMOUS;
    if (strcmp(path, "[vdso]") == 0)
        return IMAGE_VDSO;
    return *path == '[' ? IMAGE_SPECIAL : IMAGE_FILE;
}

/* On these, stat gives another device than the one that mappings are reported with. */
static bool has_virtual_devices(const char *path)
{
    struct statfs system;
    return statfs(path, &system) == 0 && ((uint32_t)system.f_type == OVERLAYFS_SUPER_MAGIC ||
                                          (uint32_t)system.f_type == BTRFS_SUPER_MAGIC);
}

/* Anyone can set the modification time, but the change time also moves when a file is deleted. */
static struct timespec last_written(const struct stat *status)
{
    return status->st_nlink ? status->st_ctim : status->st_mtim;
}

bool was_surely_written_by(const struct binary *binary, int64_t moment_ns)
{
    struct timespec stamp = last_written(binary_stat(binary));
    return timespec_ns(stamp) <=
           moment_ns - FILE_CLOCK_LAG_NS - (stamp.tv_nsec ? 0 : COARSEST_FILE_TIME_NS);
}

bool image_is_of(const struct image *image, const struct binary *binary)
{
    if (image->has_own_build_id)
        return build_id_matches(image->build_id, binary_build_id(binary));
    const struct stat *status = binary_stat(binary);
    bool same_device =
        major(status->st_dev) == image->major && minor(status->st_dev) == image->minor;
    /* A file written since it was mapped was overwritten, or has taken over a freed inode. */
    return image->inode && status->st_ino == image->inode &&
           timespec_ns(last_written(status)) <= image->mapped_ns &&
           (same_device || has_virtual_devices(binary_path(binary)));
}

static char *mapping_link(const struct image *image)
{
    return must_format("/proc/%" PRId32 "/map_files/%" PRIx64 "-%" PRIx64, image->pid, image->start,
                       image->end);
}

/*
 * A write just after the mapping can be stamped just before it. But while the mapping lasts, its
 * inode is not reused, and the file is what runs.
 */
static bool may_be_successor(const struct image *image, const struct binary *binary)
{
    if (image->has_own_build_id || was_surely_written_by(binary, image->mapped_ns))
        return false;
    char *link = mapping_link(image);
    char target[PATH_MAX] = "";
    bool is_mapped =
        readlink(link, target, sizeof target - 1) > 0 && starts_with(target, image->path);
    free(link);
    return !is_mapped;
}

static void adopt(struct image *image, struct binary *binary)
{
    image->binary = binary;
    image->state = IMAGE_OPEN;
}

static void find_by_build_id(struct image *image, const struct debug_search *search)
{
    bool other_build = false;
    struct binary *binary = binary_find(image->path, image->build_id, search, &other_build);
    if (binary)
        adopt(image, binary);
    else if (other_build)
        image->state = IMAGE_OTHER_BUILD;
}

void image_open_live(struct image *image, const struct debug_search *search)
{
    image->state = IMAGE_MISSING;
    if (image->kind == IMAGE_VDSO) {
        struct binary *vdso = binary_open_vdso(search);
        if (vdso)
            adopt(image, vdso);
        return;
    }

    /* map_files takes privilege; without it, a deleted program is still behind `exe`. */
    char *places[] = {
        must_copy(image->path),
        must_format("/proc/%" PRId32 "/root%s", image->pid, image->path),
        mapping_link(image),
        must_format("/proc/%" PRId32 "/exe", image->pid),
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct binary *binary = image->binary ? NULL : binary_open(places[i], search);
        bool fits = binary && image_is_of(image, binary);
        if (fits && !may_be_successor(image, binary)) {
            adopt(image, binary);
        } else if (binary) {
            if (fits || i == 0)
                image->state = fits ? IMAGE_JUST_WRITTEN : IMAGE_OTHER_BUILD;
            binary_close(binary);
        }
        free(places[i]);
    }
    if (!image->binary && image->has_own_build_id)
        find_by_build_id(image, search);
}

void image_open_recorded(struct image *image, const struct debug_search *search, bool trust_paths)
{
    bool identified = *image->build_id;
    image->state = identified || trust_paths ? IMAGE_MISSING : IMAGE_NO_BUILD_ID;

    struct binary *binary = NULL;
    if (image->kind == IMAGE_VDSO && identified)
        binary = binary_open_vdso(search);
    else if (image->kind == IMAGE_FILE && !identified && trust_paths)
        binary = binary_open(image->path, search);

    if (binary && (!identified || build_id_matches(image->build_id, binary_build_id(binary)))) {
        adopt(image, binary);
        return;
    }
    binary_close(binary);
    if (identified)
        find_by_build_id(image, search);
}

void image_check_unchanged(struct image *image)
{
    const struct stat *then = binary_stat(image->binary);
    int64_t checked_ns = clock_now_ns(CLOCK_REALTIME);
    struct stat now;
    bool still_there = stat(binary_path(image->binary), &now) == 0 && now.st_dev == then->st_dev &&
                       now.st_ino == then->st_ino;
    if (still_there && timespec_ns(now.st_ctim) != timespec_ns(then->st_ctim))
        image->overwritten = true;
    else
        image->unchanged_ns = checked_ns;
}
