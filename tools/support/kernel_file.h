/* Reading the small files of /proc and /sys. Each path is given as by printf. */
#ifndef SUPPORT_KERNEL_FILE_H
#define SUPPORT_KERNEL_FILE_H

#include "base/buffer.h"

/* Replaces the buffer's contents with the file's, and gives them as text. NULL and errno. */
char *kernel_file_read(struct buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The file's first line, which the caller frees. NULL and errno. */
char *kernel_file_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* False, and errno, unless the file holds a decimal number. *number is then left as it was. */
bool kernel_file_number(int64_t *number, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether the file can be read and holds `part`. */
bool kernel_file_holds(const char *part, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
