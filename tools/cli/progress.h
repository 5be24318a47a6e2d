/*
 * One line on standard error that replaces itself. It appears only on a terminal, and only once the
 * work has lasted half a second. Messages, output to a terminal and exiting erase it.
 */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base/buffer.h"

/* Cheap enough to call for every chunk: it draws at most ten times a second. */
void progress_show(const char *format, ...) PRINTF_LIKE(1, 2);

void progress_clear(void);

#endif
