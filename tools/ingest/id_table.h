/* Things that go by a process or thread ID. A zeroed table is empty. */
#ifndef INGEST_ID_TABLE_H
#define INGEST_ID_TABLE_H

#include "base/array.h"
#include "base/hash.h"

struct id_entry {
    int32_t id;
    void *thing;
};

struct id_table {
    ARRAY(struct id_entry) entries; /* in no order */
    struct hash_index index;
};

/* NULL if the ID is not there. */
void *id_table_find(const struct id_table *table, int32_t id);

/* The ID must not be there yet. */
void id_table_add(struct id_table *table, int32_t id, void *thing);

/* The last entry takes the place of the one removed. */
void id_table_remove(struct id_table *table, int32_t id);

void id_table_free(struct id_table *table);

#endif
