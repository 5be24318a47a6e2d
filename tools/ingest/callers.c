#include "ingest/callers.h"

#include "support/memory.h"
#include "symbols/call_site.h"

#define CACHE_SLOTS ((size_t)1 << 16)

struct known_caller {
    uint64_t serial; /* the image's; 0 in an empty slot */
    uint64_t offset;
    bool follows_call;
};

static bool follows_call(struct callers *callers, struct binaries *binaries, struct image *image,
                         uint64_t offset)
{
    if (!callers->cache)
        callers->cache = must_alloc(CACHE_SLOTS, sizeof *callers->cache);
    struct known_caller *slot = &callers->cache[hash_pair(image->serial, offset) % CACHE_SLOTS];
    if (slot->serial != image->serial || slot->offset != offset) {
        struct binary *binary = image_binary(binaries, image);
        uint64_t address;
        bool readable = binary && binary_address(binary, offset, &address);
        *slot = (struct known_caller){image->serial, offset,
                                      !readable || call_may_return_to(binary, address)};
    }
    return slot->follows_call;
}

size_t callers_count_believable(struct callers *callers, struct binaries *binaries,
                                const struct address_space *space, const struct chain *chain)
{
    for (size_t i = chain->first_user_link ? chain->first_user_link : 1; i < chain->links.count;
         i++) {
        struct link link = chain->links.items[i];
        if (!(link.flags & LINK_USER))
            continue;
        const struct mapping *mapping =
            address_space_find(space, link.address - link_step_back(link));
        if (!mapping)
            return i;
        if ((link.flags & LINK_RETURN) &&
            !follows_call(callers, binaries, mapping->image, mapping_offset(mapping, link.address)))
            return i;
    }
    return chain->links.count;
}

void callers_free(struct callers *callers)
{
    free(callers->cache);
}
