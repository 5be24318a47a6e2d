#include "ingest/binaries.h"

#include "base/interner.h"
#include "ingest/image_file.h"
#include "support/clock.h"
#include "support/memory.h"
#include "symbols/debug_index.h"
#include "symbols/kallsyms.h"

#include <stdio.h>
#include <sys/resource.h>

/* A build maps the same compiler again and again, so images outlast their last user. */
#define IDLE_IMAGES 128
#define FEWEST_OPEN_FILES 64
#define MOST_OPEN_FILES 1024
#define MEMFD_PREFIX "/memfd:"
#define DELETED_SUFFIX " (deleted)"

struct declared_id {
    char text[BUILD_ID_TEXT_SIZE];
};

typedef ARRAY(struct image *) image_list;

struct binaries {
    struct binaries_options options;
    struct debug_search search;
    image_list images;
    struct hash_index index;
    /* These two are short, while a JIT's process may have an image for each method. */
    image_list idle;
    image_list open;
    size_t open_file_limit;
    uint64_t ticks; /* gives serials, and the order of use */
    struct interner declared_paths;
    ARRAY(struct declared_id) declared_ids;
    struct binary *preloaded;
    struct kallsyms *running_kernel;
};

struct binaries *binaries_open(const struct binaries_options *options)
{
    struct binaries *binaries = must_alloc(1, sizeof *binaries);
    binaries->options = *options;
    binaries->search = (struct debug_search){options->debug_dirs, options->debug_dir_count,
                                             .perf_cache = !options->live};
    binaries->search.index = debug_index_new();
    /* Each may bring a debug file, and counters need descriptors too. */
    struct rlimit files;
    rlim_t share = getrlimit(RLIMIT_NOFILE, &files) == 0 ? files.rlim_cur / 4 : 0;
    binaries->open_file_limit = share < FEWEST_OPEN_FILES ? FEWEST_OPEN_FILES
                                : share > MOST_OPEN_FILES ? MOST_OPEN_FILES
                                                          : (size_t)share;
    return binaries;
}

const struct binaries_options *binaries_options(const struct binaries *binaries)
{
    return &binaries->options;
}

static void take_out(image_list *list, const struct image *image)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == image)
            list->items[i] = list->items[--list->count];
}

static void close_file(struct binaries *binaries, struct image *image)
{
    if (!image->binary)
        return;
    binary_close(image->binary);
    image->binary = NULL;
    image->state = IMAGE_UNTRIED;
    take_out(&binaries->open, image);
}

static void drop_image(struct binaries *binaries, struct image *image)
{
    struct image *last = binaries->images.items[--binaries->images.count];
    hash_index_remove(&binaries->index, image->hash, image->position);
    if (last != image) {
        hash_index_remove(&binaries->index, last->hash, last->position);
        last->position = image->position;
        binaries->images.items[last->position] = last;
        must(hash_index_add(&binaries->index, last->hash, last->position));
    }
    close_file(binaries, image);
    free(image->path);
    free(image);
}

void binaries_close(struct binaries *binaries)
{
    if (!binaries)
        return;
    while (binaries->images.count)
        drop_image(binaries, binaries->images.items[binaries->images.count - 1]);
    array_free(&binaries->images);
    array_free(&binaries->idle);
    array_free(&binaries->open);
    hash_index_free(&binaries->index);
    interner_free(&binaries->declared_paths);
    array_free(&binaries->declared_ids);
    binary_close(binaries->preloaded);
    kallsyms_close(binaries->running_kernel);
    debug_index_free(binaries->search.index);
    free(binaries);
}

void binaries_declare_build_id(struct binaries *binaries, const char *path, const uint8_t *id,
                               size_t size)
{
    struct declared_id declared;
    build_id_format(id, size, declared.text);
    if (!*declared.text)
        return;
    uint32_t number;
    must(interner_add(&binaries->declared_paths, path, strlen(path), &number));
    if (number == binaries->declared_ids.count)
        must(array_push(&binaries->declared_ids, declared));
    else if (strcmp(binaries->declared_ids.items[number].text, declared.text) != 0)
        binaries->declared_ids.items[number].text[0] = '\0';
}

const char *binaries_declared_build_id(const struct binaries *binaries, const char *path)
{
    uint32_t number;
    if (!interner_find(&binaries->declared_paths, path, strlen(path), &number))
        return "";
    return binaries->declared_ids.items[number].text;
}

void binaries_preload(struct binaries *binaries, const char *path)
{
    char *real_path = realpath(path, NULL);
    binary_close(binaries->preloaded);
    binaries->preloaded = real_path ? binary_open(real_path, &binaries->search) : NULL;
    free(real_path);
}

struct kallsyms *binaries_running_kernel(struct binaries *binaries)
{
    if (!binaries->running_kernel)
        binaries->running_kernel = kallsyms_open(NULL);
    return binaries->running_kernel;
}

static struct image *least_recently_used(const image_list *list)
{
    struct image *oldest = list->items[0];
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i]->last_used < oldest->last_used)
            oldest = list->items[i];
    return oldest;
}

static void set_build_id(struct image *image, const char *build_id)
{
    snprintf(image->build_id, sizeof image->build_id, "%s", build_id);
}

static void open_file(struct binaries *binaries, struct image *image)
{
    if (binaries->open.count >= binaries->open_file_limit)
        close_file(binaries, least_recently_used(&binaries->open));

    image->opened_ns = image->unchanged_ns = clock_now_ns(CLOCK_REALTIME);
    if (!binaries->options.live) {
        if (!image->has_own_build_id)
            set_build_id(image, binaries_declared_build_id(binaries, image->path));
        image_open_recorded(image, &binaries->search, binaries->options.trust_paths);
    } else if (binaries->preloaded && image_is_of(image, binaries->preloaded)) {
        image->binary = binaries->preloaded;
        image->state = IMAGE_OPEN;
        binaries->preloaded = NULL;
    } else {
        image_open_live(image, &binaries->search);
    }
    if (!image->binary)
        return;
    must(array_push(&binaries->open, image));
    /* The file's own is whole, where perf's may be cut or padded. A trusted path proves none. */
    if (binaries->options.live || *image->build_id)
        set_build_id(image, binary_build_id(image->binary));
}

struct binary *image_binary(struct binaries *binaries, struct image *image)
{
    image->last_used = ++binaries->ticks;
    if (image->state == IMAGE_UNTRIED && (image->kind == IMAGE_FILE || image->kind == IMAGE_VDSO))
        open_file(binaries, image);
    return image->binary;
}

static bool is_same_file(const struct image *image, const struct image *wanted)
{
    if (image->kind != wanted->kind || image->has_own_build_id != wanted->has_own_build_id ||
        strcmp(image->path, wanted->path) != 0)
        return false;
    if (wanted->has_own_build_id)
        return build_id_matches(wanted->build_id, image->build_id);
    return image->major == wanted->major && image->minor == wanted->minor &&
           image->inode == wanted->inode && image->inode_generation == wanted->inode_generation;
}

/* Without a build ID, one inode can hold several programs in turn. */
static bool held_it_then(struct image *image, int64_t mapped_ns)
{
    if (image->kind != IMAGE_FILE || image->has_own_build_id)
        return true;
    if (mapped_ns == image->mapped_ns)
        return true;
    if (!image->binary)
        return false;
    if (!image->overwritten && mapped_ns > image->unchanged_ns)
        image_check_unchanged(image);
    /* If it was opened within a tick of a write, a second write may have left its times alone. */
    bool existed = was_surely_written_by(
        image->binary, mapped_ns > image->mapped_ns ? image->opened_ns : mapped_ns);
    return existed && (!image->overwritten || mapped_ns <= image->unchanged_ns);
}

static struct image *find_image(const struct binaries *binaries, const struct image *wanted)
{
    struct hash_probe probe = hash_index_probe(&binaries->index, wanted->hash);
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        struct image *image = binaries->images.items[at];
        if (is_same_file(image, wanted) &&
            (!binaries->options.live || held_it_then(image, wanted->mapped_ns)))
            return image;
    }
    return NULL;
}

static struct image describe(enum image_kind kind, const struct abi_mmap *mapping,
                             int64_t mapped_ns)
{
    struct image image = {.kind = kind, .mapped_ns = mapped_ns};
    image.path = must_copy(kind == IMAGE_ANONYMOUS ? "" : mapping->path);
    size_t length = strlen(image.path);
    size_t suffix = strlen(DELETED_SUFFIX);
    if (length > suffix && strcmp(image.path + length - suffix, DELETED_SUFFIX) == 0)
        image.path[length - suffix] = '\0';

    image.is_memfd = strncmp(image.path, MEMFD_PREFIX, strlen(MEMFD_PREFIX)) == 0;

    if (mapping->build_id)
        build_id_format(mapping->build_id, mapping->build_id_size, image.build_id);
    image.has_own_build_id = *image.build_id;
    if (kind == IMAGE_FILE) {
        image.major = mapping->major;
        image.minor = mapping->minor;
        image.inode = mapping->inode;
        image.inode_generation = mapping->inode_generation;
    }
    image.hash = hash_bytes(image.path, strlen(image.path));
    return image;
}

static struct image *add_image(struct binaries *binaries, const struct image *wanted)
{
    struct image *image = must_alloc(1, sizeof *image);
    *image = *wanted;
    image->serial = ++binaries->ticks;
    image->position = (uint32_t)binaries->images.count;
    must(array_push(&binaries->images, image));
    must(hash_index_add(&binaries->index, image->hash, image->position));
    return image;
}

struct image *image_acquire(struct binaries *binaries, enum image_kind kind,
                            const struct abi_mmap *mapping, int64_t mapped_ns)
{
    struct image wanted = describe(kind, mapping, mapped_ns);
    struct image *image = find_image(binaries, &wanted);
    if (image) {
        free(wanted.path);
        if (!image->users)
            take_out(&binaries->idle, image);
    } else {
        image = add_image(binaries, &wanted);
    }
    image_share(image);
    image->last_used = ++binaries->ticks;
    if (!binaries->options.live)
        return image;

    /* Another process may lead to a file that the last one did not, or to a fresh copy. */
    if (image->binary && image->has_own_build_id && binary_was_overwritten(image->binary))
        close_file(binaries, image);
    if (!image->binary && image->pid != mapping->pid) {
        image->state = IMAGE_UNTRIED;
        image->serial = ++binaries->ticks;
    }
    image->pid = mapping->pid;
    image->start = mapping->start;
    image->end = mapping->start + mapping->length;
    if (kind == IMAGE_FILE)
        image_binary(binaries, image);
    return image;
}

void image_release(struct binaries *binaries, struct image *image)
{
    if (--image->users)
        return;
    must(array_push(&binaries->idle, image));
    if (binaries->idle.count <= IDLE_IMAGES)
        return;
    struct image *oldest = least_recently_used(&binaries->idle);
    take_out(&binaries->idle, oldest);
    drop_image(binaries, oldest);
}
