#include "live/cpu_list.h"

#include "support/memory.h"

static bool take_cpu(const char **at, int *cpu)
{
    const char *start = *at;
    for (*cpu = 0; **at >= '0' && **at <= '9' && *cpu < CPU_LIST_LIMIT; ++*at)
        *cpu = *cpu * 10 + (**at - '0');
    return *at != start && *cpu < CPU_LIST_LIMIT;
}

bool cpu_list_parse(struct cpu_list *list, const char *text)
{
    bool named[CPU_LIST_LIMIT] = {false};
    list->count = 0;
    for (const char *at = text; *at && strcmp(at, "\n") != 0;) {
        int first;
        if ((at != text && *at++ != ',') || !take_cpu(&at, &first))
            return false;
        int last = first;
        if (*at == '-') {
            at++;
            if (!take_cpu(&at, &last) || last < first)
                return false;
        }
        while (first <= last)
            named[first++] = true;
    }
    for (int cpu = 0; cpu < CPU_LIST_LIMIT; cpu++)
        if (named[cpu])
            must(array_push(list, cpu));
    return true;
}

bool cpu_list_has(const struct cpu_list *list, int cpu)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == cpu)
            return true;
    return false;
}

void cpu_list_copy(struct cpu_list *copy, const struct cpu_list *list)
{
    *copy = (struct cpu_list){0};
    for (size_t i = 0; i < list->count; i++)
        must(array_push(copy, list->items[i]));
}

void cpu_list_format(const struct cpu_list *list, struct buffer *text)
{
    for (size_t first = 0; first < list->count;) {
        size_t last = first;
        while (last + 1 < list->count && list->items[last + 1] == list->items[last] + 1)
            last++;
        buffer_printf(text, "%s%d", first ? "," : "", list->items[first]);
        if (last > first)
            buffer_printf(text, "-%d", list->items[last]);
        first = last + 1;
    }
}

void cpu_list_free(struct cpu_list *list)
{
    array_free(list);
}
