#include "ingest/address_space.h"

#include "support/memory.h"
#include "support/search.h"

struct address_space *address_space_share(struct address_space *space)
{
    if (space)
        space->users++;
    return space;
}

void address_space_release(struct address_spaces *all, struct address_space **space)
{
    struct address_space *old = *space;
    *space = NULL;
    if (!old || --old->users)
        return;
    for (size_t i = 0; i < old->mappings.count; i++)
        image_release(all->binaries, old->mappings.items[i].image);
    array_free(&old->mappings);
    free(old);
}

static struct address_space *own_copy(struct address_spaces *all, struct address_space *shared)
{
    if (shared && shared->users == 1)
        return shared;
    struct address_space *copy = must_alloc(1, sizeof *copy);
    copy->users = 1;
    copy->version = ++all->versions;
    if (!shared)
        return copy;
    shared->users--;
    copy->reused = shared->reused;
    for (size_t i = 0; i < shared->mappings.count; i++) {
        must(array_push(&copy->mappings, shared->mappings.items[i]));
        image_share(shared->mappings.items[i].image);
    }
    return copy;
}

/* The position of the first mapping that ends after the address. */
static size_t first_beyond(const struct address_space *space, uint64_t address)
{
    return first_above(&space->mappings, struct mapping, end, address);
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
    if (!space)
        return NULL;
    size_t at = first_beyond(space, address);
    if (at == space->mappings.count || space->mappings.items[at].start > address)
        return NULL;
    return &space->mappings.items[at];
}

static bool overlaps(const struct address_space *space, size_t at, const struct mapping *mapping)
{
    return at < space->mappings.count && space->mappings.items[at].start < mapping->end;
}

static void retire(struct address_spaces *all, struct address_space *space,
                   const struct mapping *old, const struct mapping *successor)
{
    /* JIT compilers remap all the time, and what their addresses mean is never cached. */
    if (old->image->kind != IMAGE_ANONYMOUS) {
        space->version = ++all->versions;
        if (old->image->kind == IMAGE_FILE && successor->image &&
            strcmp(successor->image->path, old->image->path) != 0)
            space->reused = true;
    }
    image_release(all->binaries, old->image);
}

void address_space_map(struct address_spaces *all, struct address_space **space,
                       struct mapping mapping)
{
    size_t first = *space ? first_beyond(*space, mapping.start) : 0;
    if (!mapping.image && !(*space && overlaps(*space, first, &mapping)))
        return;
    struct address_space *own = *space = own_copy(all, *space);
    own->revision = ++all->versions;
    size_t beyond = first;
    while (overlaps(own, beyond, &mapping))
        beyond++;

    /* What sticks out on either side stays. */
    struct mapping pieces[3];
    size_t count = 0;
    if (first < beyond && own->mappings.items[first].start < mapping.start) {
        pieces[count] = own->mappings.items[first];
        pieces[count].end = mapping.start;
        image_share(pieces[count++].image);
    }
    if (mapping.image)
        pieces[count++] = mapping;
    if (first < beyond && own->mappings.items[beyond - 1].end > mapping.end) {
        pieces[count] = own->mappings.items[beyond - 1];
        pieces[count].offset += mapping.end - pieces[count].start;
        pieces[count].start = mapping.end;
        image_share(pieces[count++].image);
    }
    for (size_t i = first; i < beyond; i++)
        retire(all, own, &own->mappings.items[i], &mapping);

    size_t after = own->mappings.count - beyond;
    must(array_reserve(&own->mappings, own->mappings.count + 2));
    struct mapping *gap = own->mappings.items + first;
    memmove(gap + count, own->mappings.items + beyond, after * sizeof *gap);
    memcpy(gap, pieces, count * sizeof *gap);
    own->mappings.count = first + count + after;
}
