#include "ingest/stacks.h"

#include "support/memory.h"

#define STEP_SLOTS ((size_t)1 << 16)
#define MAX_TRUNK_BYTES ((size_t)8 << 20)

/* In this version of an address space, a link under `parent` leads to `stack`. */
struct known_step {
    uint64_t version;
    uint64_t address;
    uint32_t parent;
    uint32_t stack; /* 0 in an empty slot */
    uint8_t flags;  /* the link's */
};

struct trunk {
    uint32_t stack;
    uint32_t links; /* of the chain, that are believable */
};

/* A stack as it grows from the root. */
struct climb {
    const struct process *process;
    uint64_t jit_time;
    uint32_t stack;
    bool lasting; /* all its links will mean the same next time */
    bool mapped;  /* of the latest link */
};

static bool need_truncated_root(struct stacks *stacks)
{
    if (stacks->truncated)
        return true;
    struct tally_writer *writer = stacks->places.writer;
    struct tally_location mark = {.size = sizeof mark, .flags = TALLY_LOCATION_TRUNCATED};
    uint32_t location;
    return tally_writer_location(writer, &mark, &location) == TALLY_OK &&
           tally_writer_stack(writer, 0, location, &stacks->truncated) == TALLY_OK;
}

/* Past the format's depth, the stack starts again under the mark, so the inner frames survive. */
static bool add_frames(struct stacks *stacks, uint32_t parent, const struct place *place,
                       uint32_t *stack)
{
    enum tally_status status = TALLY_OK;
    *stack = parent;
    for (size_t i = 0; i < place->count && status == TALLY_OK; i++)
        status = tally_writer_stack(stacks->places.writer, *stack, place->locations[i], stack);
    if (status == TALLY_OVER_LIMIT && parent != stacks->truncated)
        return add_frames(stacks, stacks->truncated, place, stack);
    return status == TALLY_OK;
}

static bool add_link(struct stacks *stacks, struct climb *climb, struct link link)
{
    uint64_t version = climb->process->space ? climb->process->space->version : 0;
    uint32_t parent = climb->stack;
    uint64_t hash = hash_mix(hash_mix(version, link.address), parent);
    struct known_step *step = &stacks->steps[hash % STEP_SLOTS];
    if (step->stack && step->version == version && step->parent == parent &&
        step->address == link.address && step->flags == link.flags) {
        climb->stack = step->stack;
        climb->mapped = true;
        return true;
    }
    struct place place;
    if (!places_find(&stacks->places, climb->process, link, climb->jit_time, &place) ||
        !add_frames(stacks, parent, &place, &climb->stack))
        return false;
    climb->mapped = place.mapped;
    climb->lasting &= place.lasting;
    if (place.lasting)
        *step =
            (struct known_step){version, link.address, parent, climb->stack, (uint8_t)link.flags};
    return true;
}

static void forget_trunks(struct stacks *stacks)
{
    interner_free(&stacks->trunk_keys);
    array_free(&stacks->trunks);
}

/* The chain, with all else that its trunk depends on in place of the first link. */
static size_t make_key(struct stacks *stacks, const struct address_space *space,
                       const struct chain *chain)
{
    size_t size = chain->links.count * sizeof *chain->links.items;
    must(array_reserve(&stacks->key, chain->links.count));
    memcpy(stacks->key.items, chain->links.items, size);
    stacks->key.items[0] = (struct link){space ? space->revision : 0, chain->truncated};
    return size;
}

static bool find_trunk(struct stacks *stacks, struct climb *climb, const struct chain *chain,
                       struct trunk *trunk)
{
    const struct address_space *space = climb->process->space;
    size_t key_size = make_key(stacks, space, chain);
    uint32_t number;
    if (interner_find(&stacks->trunk_keys, stacks->key.items, key_size, &number)) {
        *trunk = stacks->trunks.items[number];
        return true;
    }

    size_t links =
        callers_count_believable(&stacks->callers, stacks->places.binaries, space, chain);
    climb->stack = chain->truncated || links < chain->links.count ? stacks->truncated : 0;
    for (size_t i = links - 1; i; i--)
        if (!add_link(stacks, climb, chain->links.items[i]))
            return false;
    *trunk = (struct trunk){climb->stack, (uint32_t)links};
    if (climb->lasting) {
        if (stacks->trunk_keys.arena.bytes > MAX_TRUNK_BYTES)
            forget_trunks(stacks);
        must(interner_add(&stacks->trunk_keys, stacks->key.items, key_size, &number));
        must(array_push(&stacks->trunks, *trunk));
    }
    return true;
}

static bool prepare(struct stacks *stacks)
{
    if (stacks->kernel_changes != stacks->places.kernel->changes) {
        stacks->kernel_changes = stacks->places.kernel->changes;
        stacks_forget(stacks);
    }
    if (!stacks->steps)
        stacks->steps = must_alloc(STEP_SLOTS, sizeof *stacks->steps);
    return need_truncated_root(stacks);
}

bool stacks_build(struct stacks *stacks, const struct process *process, const struct chain *chain,
                  uint64_t jit_time, struct built_stack *built)
{
    struct climb climb = {process, jit_time, .lasting = true};
    struct trunk trunk;
    if (!prepare(stacks) || !find_trunk(stacks, &climb, chain, &trunk))
        return false;
    climb.stack = trunk.stack;
    if (!add_link(stacks, &climb, chain->links.items[0]))
        return false;
    *built = (struct built_stack){.id = climb.stack,
                                  .links = trunk.links,
                                  .truncated = chain->truncated || trunk.links < chain->links.count,
                                  .mapped = climb.mapped};
    return true;
}

void stacks_forget(struct stacks *stacks)
{
    free(stacks->steps);
    stacks->steps = NULL;
    forget_trunks(stacks);
    stacks->truncated = 0;
    places_forget(&stacks->places);
}

void stacks_free(struct stacks *stacks)
{
    free(stacks->steps);
    forget_trunks(stacks);
    array_free(&stacks->key);
    callers_free(&stacks->callers);
    places_free(&stacks->places);
}
