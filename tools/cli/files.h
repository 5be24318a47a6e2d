/* Small file operations that the rest of cli/ shares. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* 0 or an errno value. It carries on after short writes and signals. */
int file_write_all(int descriptor, const void *bytes, size_t size);

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_is_open_as(const struct stat *file, int descriptor);

enum file_start {
    FILE_STARTS_OTHERWISE,
    FILE_STARTS_TOO_SHORT, /* empty, or a recording torn within its first bytes */
    FILE_STARTS_AS_RECORDING
};

enum file_start file_start(int descriptor);

/* The path after following symbolic links at its end, existing or not. The caller frees it. */
char *file_follow_links(const char *path);

/* The folder of a path with its final slash, or "./". The caller frees it. */
char *file_folder(const char *path);

/* The program that a shell would run under this name, or NULL. The caller frees it. */
char *file_find_program(const char *name);

/* Makes the data durable. 0 or an errno value; a file that cannot be synced, such as a pipe, is 0.
 */
int file_sync(int descriptor);

/* Makes the file's name durable, where the folder can be read. 0 or an errno value. */
int file_sync_folder(const char *path);

/* Makes a signal's cause fail the system call instead, here but not in programs started later. */
void file_survive_signal(int number);

/* The columns of the terminal, or 0 if the descriptor is not one. */
size_t file_terminal_columns(int descriptor);

bool terminal_is_dumb(void);

#endif
