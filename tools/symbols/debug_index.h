/* The ELF files below some folders, by build ID. binary.h makes and frees an index. */
#ifndef SYMBOLS_DEBUG_INDEX_H
#define SYMBOLS_DEBUG_INDEX_H

#include "symbols/binary.h"

/*
 * The next path with this build ID, or NULL. *position starts at 0. The first call on an index
 * goes through the folders of `search`.
 */
const char *debug_index_next(struct debug_index *index, const struct debug_search *search,
                             const char *build_id, size_t *position);

#endif
