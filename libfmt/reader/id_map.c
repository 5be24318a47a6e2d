#include "reader/id_map.h"

bool id_map_add(struct id_map *map, uint32_t id_in_file, uint32_t id)
{
    if (id == id_in_file && id == map->same_up_to + 1) {
        map->same_up_to = id;
        return true;
    }
    if (map->ranges.count) {
        struct id_range *last = &map->ranges.items[map->ranges.count - 1];
        if (id_in_file == last->first_in_file + last->count && id == last->first + last->count) {
            last->count++;
            return true;
        }
    }
    return array_push(&map->ranges, (struct id_range){id_in_file, id, 1});
}

uint32_t id_map_search(const struct id_map *map, uint64_t id_in_file)
{
    size_t low = 0;
    size_t high = map->ranges.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        struct id_range range = map->ranges.items[middle];
        if (id_in_file < range.first_in_file)
            high = middle;
        else if (id_in_file - range.first_in_file >= range.count)
            low = middle + 1;
        else
            return range.first + (uint32_t)(id_in_file - range.first_in_file);
    }
    return ID_LOST;
}
