/* Memory that never moves and is freed all at once. A zeroed arena is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_block *newest;
    size_t bytes; /* handed out so far */
};

/* Zeroed, and aligned for any integer, double or pointer. NULL when memory is short. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);

/* A copy with a NUL after it, aligned in the same way. NULL when memory is short. */
char *arena_copy(struct arena *arena, const void *bytes, size_t size);

/* Leaves the arena empty and usable. */
void arena_free(struct arena *arena);

#endif
