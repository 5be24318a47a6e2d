/*
 * From a dictionary's IDs in the file to those that the reader hands out. The two are the same
 * until damage takes some entries; the reader's IDs then close up, so that no memory is spent on
 * what is lost. A zeroed map is empty.
 */
#ifndef READER_ID_MAP_H
#define READER_ID_MAP_H

#include "base/array.h"

#include <stdint.h>

#define ID_LOST UINT32_MAX

struct id_range {
    uint32_t first_in_file;
    uint32_t first;
    uint32_t count;
};

struct id_map {
    uint32_t same_up_to;           /* these IDs need no translation */
    ARRAY(struct id_range) ranges; /* the later ones */
};

/* False when memory is short. Call with rising IDs. */
bool id_map_add(struct id_map *map, uint32_t id_in_file, uint32_t id);

uint32_t id_map_search(const struct id_map *map, uint64_t id_in_file);

/* 0 for 0, and ID_LOST for an ID that is not in the map. */
static inline uint32_t id_map_find(const struct id_map *map, uint64_t id_in_file)
{
    return id_in_file <= map->same_up_to ? (uint32_t)id_in_file : id_map_search(map, id_in_file);
}

#endif
