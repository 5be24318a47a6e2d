/* The public functions that need neither a reader nor a writer. */
#include "codec/records.h"

#include <stdlib.h>

const char *tally_version(void)
{
    return TALLY_VERSION;
}

const char *tally_pair_find(const struct tally_pair *pairs, size_t count, const char *key)
{
    for (size_t at = 0; at < count; at++)
        if (strcmp(or_empty(pairs[at].key), or_empty(key)) == 0)
            return or_empty(pairs[at].value);
    return NULL;
}

size_t tally_run_counted_members(const struct tally_run *run, size_t event)
{
    if (event >= run->event_count)
        return 0;
    const struct tally_event *leader = run->events[event];
    if (!(leader->fields & TALLY_FIELD_COUNTS) || leader->flags & TALLY_EVENT_GROUP_MEMBER)
        return 0;
    size_t end = event + 1;
    while (end < run->event_count && run->events[end]->flags & TALLY_EVENT_GROUP_MEMBER)
        end++;
    return end - event - 1;
}

void tally_run_id_format(const uint8_t id[TALLY_RUN_ID_SIZE], char text[TALLY_RUN_ID_TEXT_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    for (size_t at = 0; at < TALLY_RUN_ID_SIZE; at++) {
        if (at == 4 || at == 6 || at == 8 || at == 10)
            *text++ = '-';
        *text++ = digits[id[at] >> 4];
        *text++ = digits[id[at] & 15];
    }
    *text = 0;
}

struct run_copy {
    struct tally_run run; /* first, so that its address is the copy's */
    struct arena arena;
};

struct tally_run *tally_run_copy(const struct tally_run *run)
{
    struct run_copy *copy = calloc(1, sizeof *copy);
    if (!copy)
        return NULL;
    struct failure failure;
    struct buffer bytes = {0};
    bool copied = description_encode(run, &bytes, &failure) &&
                  description_decode(cursor_over(bytes.bytes, bytes.size), &copy->run, &copy->arena,
                                     &failure);
    buffer_free(&bytes);
    if (copied)
        return &copy->run;
    tally_run_free(&copy->run);
    return NULL;
}

void tally_run_free(struct tally_run *copy)
{
    if (copy)
        arena_free(&((struct run_copy *)copy)->arena);
    free(copy);
}
