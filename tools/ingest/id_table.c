#include "ingest/id_table.h"

#include "support/memory.h"

static uint32_t hash_id(int32_t id)
{
    return (uint32_t)hash_mix(0, (uint32_t)id);
}

static bool find_position(const struct id_table *table, int32_t id, uint32_t *at)
{
    struct hash_probe probe = hash_index_probe(&table->index, hash_id(id));
    while (hash_probe_next(&probe, at))
        if (table->entries.items[*at].id == id)
            return true;
    return false;
}

void *id_table_find(const struct id_table *table, int32_t id)
{
    uint32_t at;
    return find_position(table, id, &at) ? table->entries.items[at].thing : NULL;
}

void id_table_add(struct id_table *table, int32_t id, void *thing)
{
    must(hash_index_add(&table->index, hash_id(id), (uint32_t)table->entries.count));
    must(array_push(&table->entries, (struct id_entry){id, thing}));
}

void id_table_remove(struct id_table *table, int32_t id)
{
    uint32_t at;
    if (!find_position(table, id, &at))
        return;
    hash_index_remove(&table->index, hash_id(id), at);
    uint32_t last = (uint32_t)--table->entries.count;
    if (at == last)
        return;
    struct id_entry moved = table->entries.items[at] = table->entries.items[last];
    hash_index_remove(&table->index, hash_id(moved.id), last);
    must(hash_index_add(&table->index, hash_id(moved.id), at));
}

void id_table_free(struct id_table *table)
{
    array_free(&table->entries);
    hash_index_free(&table->index);
}
