#include "ingest/chain.h"

#include "support/memory.h"

#define KERNEL_DEFAULT_MAX_STACK 127
#define OLD_KERNEL_MAX_STACK 255
#define MAX_UNWOUND_FRAMES 2048

static uint32_t flags_of_mode(const struct abi_record *sample)
{
    switch (sample->header.misc & ABI_MISC_CPUMODE_MASK) {
    case ABI_MISC_KERNEL:
        return LINK_KERNEL;
    case ABI_MISC_USER:
        return LINK_USER;
    default:
        return 0;
    }
}

static uint32_t flags_of_marker(uint64_t marker)
{
    return marker == ABI_CONTEXT_USER ? LINK_USER : marker == ABI_CONTEXT_KERNEL ? LINK_KERNEL : 0;
}

static bool reached_limit(const struct tally_attr *attr, size_t depth)
{
    if (attr->sample_max_stack)
        return depth >= attr->sample_max_stack;
    return depth == KERNEL_DEFAULT_MAX_STACK || depth == OLD_KERNEL_MAX_STACK;
}

/* The first address of each context is where it was interrupted; the rest are return addresses. */
static void add_callchain(struct chain *chain, const struct abi_record *sample,
                          const struct tally_attr *attr)
{
    const struct abi_words *words = &sample->sample.callchain;
    must(array_reserve(&chain->links, words->count + 1));
    struct link *links = chain->links.items;
    size_t count = 0;
    uint32_t flags = flags_of_mode(sample);
    for (size_t i = 0; i < words->count; i++) {
        uint64_t word = abi_word(words, i);
        if (word < ABI_CONTEXT_MAX) {
            links[count++] = (struct link){word, flags};
            flags |= LINK_RETURN;
        } else if (word == ABI_CONTEXT_USER_DEFERRED) {
            chain->truncated = true;
            break;
        } else {
            flags = flags_of_marker(word);
        }
    }
    chain->truncated |= reached_limit(attr, count);
    /* A return address of 0 is how a thread's first frame says so. */
    if (count && !links[count - 1].address && (links[count - 1].flags & LINK_RETURN))
        count--;
    chain->links.count = count;
}

static size_t find_user_link(const struct chain *chain)
{
    size_t at = 0;
    while (at < chain->links.count && !(chain->links.items[at].flags & LINK_USER))
        at++;
    return at;
}

static bool find_code(void *opaque, uint64_t address, struct unwind_code *code)
{
    const struct chain_context *context = opaque;
    const struct mapping *mapping = address_space_find(context->space, address);
    if (!mapping)
        return false;
    struct binary *binary = image_binary(context->binaries, mapping->image);
    if (binary && binary_address(binary, mapping_offset(mapping, address), &code->address))
        code->binary = binary;
    code->anonymous = mapping->image->kind == IMAGE_ANONYMOUS;
    return true;
}

static void add_unwound(struct chain *chain, const struct abi_sample *sample,
                        const struct chain_context *context)
{
    uint64_t registers[64];
    for (size_t i = 0; i < sample->regs.count && i < COUNT_OF(registers); i++)
        registers[i] = abi_word(&sample->regs, i);
    struct unwind_sample input = {context->arch, sample->regs_mask, registers, sample->stack,
                                  sample->stack_size};
    if (!chain->unwound)
        chain->unwound = must_alloc(MAX_UNWOUND_FRAMES, sizeof *chain->unwound);
    size_t count = 0;
    enum unwind_end end = unwind_stack(&input, find_code, (void *)context, chain->unwound,
                                       MAX_UNWOUND_FRAMES, &count);
    chain->truncated = end != UNWIND_FINISHED;
    for (size_t i = 0; i < count; i++) {
        uint32_t flags = LINK_USER | (chain->unwound[i].is_return ? LINK_RETURN : 0);
        must(array_push(&chain->links, (struct link){chain->unwound[i].address, flags}));
    }
}

/*
 * A precise event names the instruction that caused it, while the chain starts where the interrupt
 * landed: a little later, and perhaps inside the kernel.
 */
static void start_at(struct chain *chain, struct link sampled)
{
    size_t skipped = sampled.flags & LINK_USER ? find_user_link(chain) : 0;
    if (skipped < chain->links.count && chain->links.items[skipped].flags == sampled.flags)
        skipped++;
    size_t kept = chain->links.count - skipped;
    must(array_reserve(&chain->links, kept + 1));
    if (skipped != 1)
        memmove(chain->links.items + 1, chain->links.items + skipped, kept * sizeof sampled);
    chain->links.items[0] = sampled;
    chain->links.count = kept + 1;
}

void chain_collect(struct chain *chain, const struct abi_record *sample,
                   const struct chain_context *context)
{
    chain->truncated = false;
    add_callchain(chain, sample, context->attr);
    bool has_user_links = find_user_link(chain) < chain->links.count;
    chain->source = has_user_links ? CHAIN_FRAME_POINTERS : CHAIN_NO_USER_STACK;

    bool wants_unwinding = !has_user_links && !chain->truncated &&
                           (context->attr->sample_type & ABI_SAMPLE_STACK_USER) &&
                           sample->sample.regs_abi != ABI_REGS_NONE;
    if (wants_unwinding) {
        chain->source = CHAIN_UNWOUND;
        if (sample->sample.regs_abi == ABI_REGS_64 && context->arch != UNWIND_ARCH_NONE)
            add_unwound(chain, &sample->sample, context);
        else
            chain->truncated = true;
    }
    if (context->attr->sample_type & ABI_SAMPLE_IP)
        start_at(chain, (struct link){sample->sample.ip, flags_of_mode(sample)});
    chain->first_user_link = find_user_link(chain);
}

void chain_drop_user_links(struct chain *chain)
{
    chain->links.count = chain->first_user_link;
    chain->truncated = true;
    chain->source = CHAIN_NO_USER_STACK;
}

void chain_free(struct chain *chain)
{
    array_free(&chain->links);
    free(chain->unwound);
}
