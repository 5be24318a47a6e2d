#include "analysis/profile.h"

#include "analysis/profile_frames.h"
#include "support/memory.h"

#define THREAD_DETAILS (PROFILE_COMM | PROFILE_PID | PROFILE_TID)

/* Bins are many and hit at random, so waiting for memory would be most of a sample's cost. */
#define PREFETCH_ROWS 16
#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

/* The current segment's samples that share a stack, and a thread and CPU if those matter. */
struct bin {
    uint32_t thread;
    uint32_t cpu; /* plus 1; 0 if unknown */
    struct weight weight;
};

struct further_bin {
    uint32_t stack;
    struct bin bin;
};

/* Where a stack was last hung in the tree. */
struct placement {
    uint32_t under; /* the node above its outermost frame */
    uint32_t node;  /* 0 if it has not been */
};

struct profile_work {
    struct frame_finder finder;
    struct hash_index node_index;
    ARRAY(struct bin) bins; /* by stack ID, for the first thread and CPU seen with it */
    ARRAY(struct further_bin) further_bins;
    struct hash_index further_index;
    ARRAY(struct placement) placements; /* by stack ID */
    ARRAY(uint32_t) path;
};

void profile_init(struct profile *profile, struct names *names, unsigned detail)
{
    *profile = (struct profile){.names = names, .detail = detail};
    profile->work = must_alloc(1, sizeof *profile->work);
    frame_finder_init(&profile->work->finder, profile);
    frame_of_kind(&profile->work->finder, FRAME_ROOT);
    profile_clear(profile);
}

void profile_clear(struct profile *profile)
{
    hash_index_free(&profile->work->node_index);
    profile->nodes.count = 0;
    must(array_resize(&profile->nodes, 1));
    profile->total = (struct weight){0};
    profile->gaps = profile->without_period = profile->unnamed = profile->damaged = 0;
}

void profile_free(struct profile *profile)
{
    struct profile_work *work = profile->work;
    if (work) {
        frame_finder_free(&work->finder);
        hash_index_free(&work->node_index);
        hash_index_free(&work->further_index);
        array_free(&work->bins);
        array_free(&work->further_bins);
        array_free(&work->placements);
        array_free(&work->path);
        free(work);
    }
    array_free(&profile->frames);
    array_free(&profile->nodes);
    profile->work = NULL;
}

uint32_t profile_fields(unsigned detail)
{
    return TALLY_FIELD_PERIOD | (detail & PROFILE_NO_STACKS ? 0 : TALLY_FIELD_STACK) |
           (detail & THREAD_DETAILS ? TALLY_FIELD_THREAD : 0) |
           (detail & PROFILE_CPU ? TALLY_FIELD_CPU : 0);
}

static struct bin *further_bin(struct profile_work *work, uint32_t stack, uint32_t thread,
                               uint32_t cpu)
{
    uint32_t hash = hash_pair((uint64_t)stack << 32 | thread, cpu);
    struct hash_probe probe = hash_index_probe(&work->further_index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        struct further_bin *known = &work->further_bins.items[at];
        if (known->stack == stack && known->bin.thread == thread && known->bin.cpu == cpu)
            return &known->bin;
    }
    uint32_t number = (uint32_t)work->further_bins.count;
    must(array_push(&work->further_bins, (struct further_bin){stack, {thread, cpu}}) &&
         hash_index_add(&work->further_index, hash, number));
    return &work->further_bins.items[number].bin;
}

void profile_add_samples(struct profile *profile, const struct tally_samples *samples,
                         uint32_t event)
{
    struct profile_work *work = profile->work;
    const struct tally_samples batch = *samples; /* a copy, which no store to a bin can alias */
    const uint32_t *stacks = profile->detail & PROFILE_NO_STACKS ? NULL : batch.stack;
    const uint32_t *threads = profile->detail & THREAD_DETAILS ? batch.thread : NULL;
    const uint32_t *cpus = profile->detail & PROFILE_CPU ? batch.cpu : NULL;
    for (size_t row = 0; row < batch.count; row++) {
        size_t ahead = row + PREFETCH_ROWS;
        if (stacks && ahead < batch.count && stacks[ahead] < work->bins.count)
            PREFETCH(&work->bins.items[stacks[ahead]]);
        if (batch.event[row] != event)
            continue;
        uint32_t known = batch.known[row];
        uint32_t stack = stacks ? stacks[row] : 0, thread = threads ? threads[row] : 0;
        uint32_t cpu = cpus && known & TALLY_FIELD_CPU ? cpus[row] + 1 : 0;
        if (stack >= work->bins.count)
            must(array_resize(&work->bins, (size_t)stack + 1));
        struct bin *bin = &work->bins.items[stack];
        if (!bin->weight.samples)
            *bin = (struct bin){thread, cpu};
        else if (bin->thread != thread || bin->cpu != cpu)
            bin = further_bin(work, stack, thread, cpu);
        bin->weight.samples++;
        if (known & TALLY_FIELD_PERIOD) {
            uint64_t period = batch.period[row];
            bin->weight.sampled += period;
            bin->weight.squares += (double)period * (double)period;
        } else {
            profile->without_period++;
        }
    }
}

static uint32_t child_of(struct profile *profile, uint32_t parent, uint32_t frame)
{
    struct hash_index *index = &profile->work->node_index;
    uint32_t hash = hash_pair(parent, frame);
    struct hash_probe probe = hash_index_probe(index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);)
        if (profile->nodes.items[at].parent == parent && profile->nodes.items[at].frame == frame)
            return at;
    uint32_t node = (uint32_t)profile->nodes.count;
    must(array_push(&profile->nodes, (struct profile_node){parent, frame}) &&
         hash_index_add(index, hash, node));
    return node;
}

static const struct frame *frame_at(const struct profile *profile, uint32_t node)
{
    return &profile->frames.items[profile->nodes.items[node].frame];
}

/* Hangs the stack under a node, starting from the innermost caller that already hangs there. */
static uint32_t place_stack(struct profile *profile, const struct tally_reader *reader,
                            uint32_t under, uint32_t stack)
{
    struct profile_work *work = profile->work;
    struct placement *placements = work->placements.items;
    for (; stack && !(placements[stack].node && placements[stack].under == under);
         stack = tally_reader_stack(reader, stack)->parent)
        must(array_push(&work->path, stack));

    uint32_t node = stack ? placements[stack].node : under;
    while (work->path.count) {
        stack = work->path.items[--work->path.count];
        uint32_t location = tally_reader_stack(reader, stack)->location;
        uint32_t frame = frame_of_location(&work->finder, reader, location);
        bool joins_parent = profile->detail & PROFILE_NO_INLINED &&
                            profile->frames.items[frame].marks & FRAME_INLINED &&
                            frame_at(profile, node)->kind == FRAME_CODE;
        if (!joins_parent)
            node = child_of(profile, node, frame);
        placements[stack] = (struct placement){under, node};
    }
    return node;
}

static void place_bin(struct profile *profile, const struct tally_reader *reader, uint32_t stack,
                      const struct bin *bin)
{
    struct frame_finder *finder = &profile->work->finder;
    uint32_t node = 0;
    if (profile->detail & PROFILE_CPU)
        node = child_of(profile, node, frame_of_cpu(finder, (int64_t)bin->cpu - 1));
    if (profile->detail & THREAD_DETAILS)
        node = child_of(profile, node, frame_of_thread(finder, reader, bin->thread));
    if (!(profile->detail & PROFILE_NO_STACKS)) {
        node = place_stack(profile, reader, node, stack);
        if (!stack || frame_at(profile, node)->kind == FRAME_TRUNCATED)
            node = child_of(profile, node, frame_of_location(finder, reader, 0));
    }

    const struct frame *leaf = frame_at(profile, node);
    if (leaf->kind == FRAME_DAMAGED)
        profile->damaged += bin->weight.samples;
    else if (leaf->kind == FRAME_CODE && !*leaf->function)
        profile->unnamed += bin->weight.samples;
    weight_add(&profile->nodes.items[node].self, &bin->weight);
    weight_add(&profile->total, &bin->weight);
}

/* The caller may have moved the profile, as growing an array of them does. */
static struct frame_finder *finder_of(struct profile *profile)
{
    profile->work->finder.profile = profile;
    return &profile->work->finder;
}

void profile_end_segment(struct profile *profile, const struct tally_reader *reader)
{
    struct profile_work *work = profile->work;
    if (!work->bins.count)
        return;
    frame_finder_enter_segment(finder_of(profile), reader);
    must(array_resize(&work->placements, work->bins.count));
    for (uint32_t stack = 0; stack < work->bins.count; stack++)
        if (work->bins.items[stack].weight.samples)
            place_bin(profile, reader, stack, &work->bins.items[stack]);
    for (size_t at = 0; at < work->further_bins.count; at++)
        place_bin(profile, reader, work->further_bins.items[at].stack,
                  &work->further_bins.items[at].bin);
    work->bins.count = work->further_bins.count = work->placements.count = 0;
    hash_index_free(&work->further_index);
}

void profile_add_outside(struct profile *profile, enum frame_kind kind, struct weight weight)
{
    if (weight_is_empty(&weight))
        return;
    uint32_t node = child_of(profile, 0, frame_of_kind(finder_of(profile), kind));
    weight_add(&profile->nodes.items[node].self, &weight);
    if (kind == FRAME_DAMAGED) {
        weight_add(&profile->total, &weight);
        profile->damaged += weight.samples;
    } else {
        profile->gaps += weight.sampled;
    }
}

struct weight *profile_inclusive(const struct profile *profile)
{
    struct weight *sums = must_alloc(profile->nodes.count, sizeof *sums);
    for (size_t node = profile->nodes.count - 1; node > 0; node--) {
        weight_add(&sums[node], &profile->nodes.items[node].self);
        weight_add(&sums[profile->nodes.items[node].parent], &sums[node]);
    }
    weight_add(&sums[0], &profile->nodes.items[0].self);
    return sums;
}
