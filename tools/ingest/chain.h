/* A sample's run-time addresses, from its callchain or by unwinding, before any is looked up. */
#ifndef INGEST_CHAIN_H
#define INGEST_CHAIN_H

#include "ingest/tasks.h"
#include "symbols/unwind.h"

enum link_flag {
    LINK_USER = 1 << 0,
    LINK_KERNEL = 1 << 1, /* with neither, it is a guest's or a hypervisor's */
    LINK_RETURN = 1 << 2
};

struct link {
    uint64_t address;
    uint64_t flags; /* enum link_flag; this wide so that links compare as bytes */
};

/* A return address can lie just past its function, so it is looked up at the byte before. */
static inline uint64_t link_step_back(struct link link)
{
    return link.flags & LINK_RETURN ? 1 : 0;
}

enum chain_source { CHAIN_NO_USER_STACK, CHAIN_FRAME_POINTERS, CHAIN_UNWOUND };

/* A zeroed one is ready for use. */
struct chain {
    ARRAY(struct link) links; /* the sampled address first */
    bool truncated;           /* the last link's callers are missing */
    enum chain_source source;
    size_t first_user_link; /* links.count if there is none */
    struct unwind_frame *unwound;
};

struct chain_context {
    const struct tally_attr *attr;
    enum unwind_arch arch;
    struct binaries *binaries;
    const struct address_space *space;
};

/* Replaces what the chain held. */
void chain_collect(struct chain *chain, const struct abi_record *sample,
                   const struct chain_context *context);

/* Leaves only the links below the user's, as a truncated chain. */
void chain_drop_user_links(struct chain *chain);

void chain_free(struct chain *chain);

#endif
