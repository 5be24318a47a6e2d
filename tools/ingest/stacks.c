#include "ingest/stacks.h"

#include "support/memory.h"

#define STEP_SLOTS ((size_t)1 << 16)

/* In this version of an address space, a link under `parent` leads to rung.stack. */
struct known_step {
    uint64_t version;
    uint32_t parent;
    struct rung rung; /* its stack is 0 in an empty slot */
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

static bool is_link(const struct rung *rung, struct link link)
{
    return rung->address == link.address && rung->flags == link.flags;
}

/* Leaves in `recent` the callers that the chain shares with it. */
static void keep_shared_callers(struct recent_stack *recent, const struct chain *chain,
                                uint64_t version, uint32_t root)
{
    size_t count = chain->links.count;
    size_t limit = recent->rungs.count < count ? recent->rungs.count : count;
    if (recent->version != version || recent->root != root)
        limit = 0;
    size_t shared = 0;
    while (shared < limit &&
           is_link(&recent->rungs.items[shared], chain->links.items[count - 1 - shared]))
        shared++;
    recent->version = version;
    recent->root = root;
    recent->rungs.count = shared;
    must(array_reserve(&recent->rungs, count));
}

static struct known_step *step_slot(struct stacks *stacks, uint64_t version, uint32_t parent,
                                    struct link link)
{
    uint64_t hash = hash_mix(hash_mix(version, link.address), parent);
    return &stacks->steps[hash % STEP_SLOTS];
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

bool stacks_build(struct stacks *stacks, const struct thread *thread, const struct chain *chain,
                  uint64_t jit_time, struct built_stack *built)
{
    if (!prepare(stacks))
        return false;
    const struct process *process = thread->process;
    uint64_t version = process->space ? process->space->version : 0;
    struct recent_stack *recent = &stacks->recent[(uint32_t)thread->tid % RECENT_STACKS];
    struct rung rung = {.stack = chain->truncated ? stacks->truncated : 0};
    keep_shared_callers(recent, chain, version, rung.stack);
    if (recent->rungs.count)
        rung = recent->rungs.items[recent->rungs.count - 1];

    *built = (struct built_stack){
        .links = chain->links.count, .truncated = chain->truncated, .mapped = true};
    bool lasting = true;
    bool checked = false;
    for (size_t left = chain->links.count - recent->rungs.count; left;) {
        struct link link = chain->links.items[left - 1];
        struct known_step *step = step_slot(stacks, version, rung.stack, link);
        if (step->rung.stack && step->version == version && step->parent == rung.stack &&
            is_link(&step->rung, link)) {
            rung = step->rung;
        } else if (!checked) {
            /* Only believable links are cached, so the check can wait for the first miss. */
            checked = true;
            size_t believable = callers_count_believable(&stacks->callers, stacks->places.binaries,
                                                         process->space, chain, left);
            if (believable < left) {
                left = built->links = believable;
                built->truncated = true;
                rung.stack = stacks->truncated;
                lasting = false;
            }
            continue;
        } else {
            struct place place;
            uint32_t parent = rung.stack;
            if (!places_find(&stacks->places, process, link, jit_time, &place) ||
                !add_frames(stacks, parent, &place, &rung.stack))
                return false;
            rung = (struct rung){link.address, rung.stack, (uint16_t)link.flags, place.named};
            built->mapped = place.mapped;
            lasting &= place.lasting;
            if (place.lasting)
                *step = (struct known_step){version, parent, rung};
        }
        if (lasting)
            recent->rungs.items[recent->rungs.count++] = rung;
        left--;
    }
    built->id = rung.stack;
    built->named = rung.named;
    return true;
}

void stacks_forget(struct stacks *stacks)
{
    free(stacks->steps);
    stacks->steps = NULL;
    for (size_t i = 0; i < RECENT_STACKS; i++)
        stacks->recent[i].rungs.count = 0;
    stacks->truncated = 0;
    places_forget(&stacks->places);
}

void stacks_free(struct stacks *stacks)
{
    free(stacks->steps);
    for (size_t i = 0; i < RECENT_STACKS; i++)
        array_free(&stacks->recent[i].rungs);
    callers_free(&stacks->callers);
    places_free(&stacks->places);
}
