/* Names as they stand in a folded stack. */
#ifndef CLI_FOLDED_NAME_H
#define CLI_FOLDED_NAME_H

#include "base/buffer.h"

/*
 * Adds one frame's name visibly, with ':' for ';'. If it ends in a space and a number, which
 * flamegraph.pl would take for a weight, that space becomes '_'.
 */
void folded_name_add(struct buffer *to, const char *name);

#endif
