#include "live/pairs.h"

#include "base/array.h"
#include "support/memory.h"

void pairs_add(struct pairs *pairs, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct tally_pair pair = {must_copy(key), must_vformat(format, arguments)};
    va_end(arguments);
    must(array_push(pairs, pair));
}

void pairs_free(struct pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        free((void *)pairs->items[i].key);
        free((void *)pairs->items[i].value);
    }
    array_free(pairs);
}
