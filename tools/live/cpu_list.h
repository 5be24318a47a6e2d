/* Sets of CPUs, in the notation of sysfs and taskset: "0-3,8". */
#ifndef LIVE_CPU_LIST_H
#define LIVE_CPU_LIST_H

#include "base/array.h"
#include "base/buffer.h"

#define CPU_LIST_LIMIT 8192 /* every CPU's number is below this */

/* Ascending, without repeats. A zeroed list is empty. */
struct cpu_list {
    int *items;
    size_t count;
    size_t capacity;
};

/* Replaces the list. "" gives an empty one. False, and an empty list, if the text is malformed. */
bool cpu_list_parse(struct cpu_list *list, const char *text);

bool cpu_list_has(const struct cpu_list *list, int cpu);
void cpu_list_copy(struct cpu_list *copy, const struct cpu_list *list);
void cpu_list_format(const struct cpu_list *list, struct buffer *text);
void cpu_list_free(struct cpu_list *list);

#endif
