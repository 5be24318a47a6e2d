#include "symbols/debug_index.h"

#include "base/arena.h"
#include "support/memory.h"
#include "symbols/elf_file.h"

#include <dirent.h>

#define MAX_FOLDER_DEPTH 32

struct indexed_file {
    const char *build_id;
    const char *path;
};

struct debug_index {
    ARRAY(struct indexed_file) files;
    struct arena text;
    bool filled;
};

struct debug_index *debug_index_new(void)
{
    return must_alloc(1, sizeof(struct debug_index));
}

void debug_index_free(struct debug_index *index)
{
    if (!index)
        return;
    array_free(&index->files);
    arena_free(&index->text);
    free(index);
}

static const char *keep(struct debug_index *index, const char *text)
{
    return must_have(arena_copy(&index->text, text, strlen(text)));
}

static void add_file(struct debug_index *index, const char *path)
{
    struct elf_file *file = elf_file_open(path);
    if (file && file->build_id[0]) {
        struct indexed_file entry = {keep(index, file->build_id), keep(index, path)};
        must(array_push(&index->files, entry));
    }
    elf_file_close(file);
}

/* Follows no link to a folder and enters no other file system, which keeps it out of /proc. */
static void add_folder(struct debug_index *index, const char *folder, dev_t device, unsigned depth)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        char *path = must_format("%s/%s", folder, entry->d_name);
        struct stat status;
        if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
            add_file(index, path);
        else if (status.st_dev == device && depth < MAX_FOLDER_DEPTH)
            add_folder(index, path, device, depth + 1);
        free(path);
    }
    closedir(listing);
}

const char *debug_index_next(struct debug_index *index, const struct debug_search *search,
                             const char *build_id, size_t *position)
{
    for (size_t i = 0; !index->filled && i < search->folder_count; i++) {
        struct stat status;
        if (stat(search->folders[i], &status) == 0)
            add_folder(index, search->folders[i], status.st_dev, 0);
    }
    index->filled = true;
    while (*position < index->files.count) {
        const struct indexed_file *file = &index->files.items[(*position)++];
        if (build_id_matches(build_id, file->build_id))
            return file->path;
    }
    return NULL;
}
