#include "ingest/increments.h"

#include "support/memory.h"

bool increments_advance(struct increments *increments, struct counter_key key,
                        const struct abi_values *values, uint64_t *members)
{
    uint32_t counter;
    must(interner_add(&increments->counters, &key, sizeof key, &counter));
    if (counter == increments->starts.count) {
        must(array_push(&increments->starts, increments->values.count));
        must(array_resize(&increments->values, increments->values.count + values->count - 1));
    }
    uint64_t *previous = increments->values.items + increments->starts.items[counter];
    bool ascending = true;
    for (size_t i = 0; i + 1 < values->count; i++) {
        uint64_t value = abi_values_at(values, i + 1).value;
        ascending &= value >= previous[i];
        members[i] = value - previous[i];
        previous[i] = value;
    }
    return ascending;
}

void increments_free(struct increments *increments)
{
    interner_free(&increments->counters);
    array_free(&increments->starts);
    array_free(&increments->values);
}
