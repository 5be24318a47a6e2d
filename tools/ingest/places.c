#include "ingest/places.h"

#include "support/memory.h"

#define CACHE_SLOTS ((size_t)1 << 16)
#define MAX_CACHED_LOCATIONS ((size_t)1 << 20)
#define JIT_PATH "[jit]"

/* Places are cached by image and offset, so that they serve every process that maps the image. */
struct known_place {
    uint64_t owner; /* 0 in an empty slot */
    uint64_t offset;
    uint32_t first; /* in places.locations */
    uint16_t count;
};

/* An address in a module, and what is known of it. */
struct finding {
    struct tally_module module; /* none without a path */
    uint64_t offset;
    const struct source_frame *frames;
    size_t frame_count;
    struct source_frame only_frame; /* if `frames` is NULL */
};

static bool add_location(struct tally_writer *writer, struct tally_location location, uint32_t *id)
{
    enum tally_status status = tally_writer_location(writer, &location, id);
    if (status == TALLY_OVER_LIMIT) {
        location.function = location.file = NULL;
        status = tally_writer_location(writer, &location, id);
    }
    return status == TALLY_OK;
}

static bool write_finding(struct places *places, struct finding *finding, struct link link,
                          struct place *place)
{
    struct tally_location location = {.size = sizeof location, .offset = finding->offset};
    finding->module.size = sizeof finding->module;
    if (finding->module.path &&
        tally_writer_module(places->writer, &finding->module, &location.module) != TALLY_OK)
        return false;

    const struct source_frame *frames = finding->frames ? finding->frames : &finding->only_frame;
    size_t count = finding->frames ? finding->frame_count : 1;
    must(array_resize(&places->passing, count));
    for (size_t i = 0; i < count; i++) {
        location.function = frames[i].function;
        location.file = frames[i].file;
        location.line = frames[i].line;
        location.flags = (link.flags & LINK_RETURN ? TALLY_LOCATION_RETURN : 0) |
                         (i ? TALLY_LOCATION_INLINED : 0);
        if (!add_location(places->writer, location, &places->passing.items[i]))
            return false;
    }
    place->locations = places->passing.items;
    place->count = count;
    return true;
}

static struct finding find_in_kernel(struct places *places, struct link link)
{
    struct kernel_place found = kernel_find(places->kernel, link.address - link_step_back(link));
    return (struct finding){
        .module = {.path = found.module, .build_id = found.build_id, .kind = TALLY_MODULE_KERNEL},
        .offset = link.address,
        .only_frame.function = found.function};
}

static struct finding find_in_image(struct places *places, struct image *image, uint64_t offset,
                                    struct link link)
{
    struct binary *binary = image_binary(places->binaries, image);
    struct finding finding = {.offset = offset};
    finding.module = (struct tally_module){.path = image->path,
                                           .build_id = image->build_id,
                                           .kind = image->kind == IMAGE_FILE   ? TALLY_MODULE_FILE
                                                   : image->kind == IMAGE_VDSO ? TALLY_MODULE_VDSO
                                                                               : TALLY_MODULE_OTHER,
                                           .offset_kind = TALLY_OFFSET_FILE};
    uint64_t address;
    if (binary && binary_has_code(binary) &&
        binary_address(binary, offset - link_step_back(link), &address)) {
        finding.module.offset_kind = TALLY_OFFSET_ELF;
        finding.offset = address + link_step_back(link);
        if (places->lines)
            finding.frame_count = binary_frames(binary, address, &finding.frames);
        else
            finding.only_frame.function = binary_function(binary, address);
    }
    remarks_check_image(places->remarks, image);
    return finding;
}

static struct finding find_in_jit(const struct process *process, struct link link, uint64_t time)
{
    struct finding finding = {.module = {.path = JIT_PATH, .kind = TALLY_MODULE_JIT},
                              .offset = link.address};
    if (process->jit_map)
        finding.only_frame.function =
            jit_map_find(process->jit_map, link.address - link_step_back(link), time);
    return finding;
}

static void remember(struct places *places, struct known_place *slot, struct known_place key,
                     const struct place *place)
{
    if (places->locations.count > MAX_CACHED_LOCATIONS)
        places_forget(places);
    *slot = key;
    slot->first = (uint32_t)places->locations.count;
    slot->count = (uint16_t)place->count;
    for (size_t i = 0; i < place->count; i++)
        must(array_push(&places->locations, place->locations[i]));
}

/* `mapping` is NULL in the kernel. */
static bool find_cached(struct places *places, const struct mapping *mapping, struct link link,
                        struct place *place)
{
    uint64_t owner = mapping ? mapping->image->serial : places->kernel->changes;
    struct known_place key = {.owner = owner << 8 | link.flags, .offset = link.address};
    if (mapping)
        key.offset = mapping_offset(mapping, link.address);
    if (!places->cache)
        places->cache = must_alloc(CACHE_SLOTS, sizeof *places->cache);
    struct known_place *slot = &places->cache[hash_pair(key.owner, key.offset) % CACHE_SLOTS];
    if (slot->owner == key.owner && slot->offset == key.offset) {
        place->locations = places->locations.items + slot->first;
        place->count = slot->count;
        return true;
    }
    struct finding finding = mapping ? find_in_image(places, mapping->image, key.offset, link)
                                     : find_in_kernel(places, link);
    if (!write_finding(places, &finding, link, place))
        return false;
    remember(places, slot, key, place);
    return true;
}

bool places_find(struct places *places, const struct process *process, struct link link,
                 uint64_t jit_time, struct place *place)
{
    *place = (struct place){.mapped = true, .lasting = true};
    if (link.flags & LINK_KERNEL)
        return find_cached(places, NULL, link, place);

    struct finding finding = {.offset = link.address};
    if (link.flags & LINK_USER) {
        const struct mapping *mapping =
            address_space_find(process->space, link.address - link_step_back(link));
        if (mapping && !image_holds_jit_code(mapping->image))
            return find_cached(places, mapping, link, place);
        place->mapped = mapping;
        place->lasting = false;
        if (mapping)
            finding = find_in_jit(process, link, jit_time);
    }
    return write_finding(places, &finding, link, place);
}

void places_forget(struct places *places)
{
    if (places->cache)
        memset(places->cache, 0, CACHE_SLOTS * sizeof *places->cache);
    places->locations.count = 0;
}

void places_free(struct places *places)
{
    free(places->cache);
    array_free(&places->locations);
    array_free(&places->passing);
}
