/*
 * Finds a sample's callers from its user registers and its copy of the stack, by the unwind tables
 * of the binaries. Either architecture can be unwound on any host.
 */
#ifndef SYMBOLS_UNWIND_H
#define SYMBOLS_UNWIND_H

#include "symbols/binary.h"

enum unwind_arch { UNWIND_ARCH_NONE, UNWIND_ARCH_X86_64, UNWIND_ARCH_ARM64 };

/* From a name as `uname -m` gives it. UNWIND_ARCH_NONE for one that cannot be unwound. */
enum unwind_arch unwind_arch_named(const char *machine);

/* The architecture that this program was built for. */
enum unwind_arch unwind_host_arch(void);

/* What to ask for in perf_event_attr.sample_regs_user. More do no harm. */
uint64_t unwind_register_mask(enum unwind_arch arch);

/* Only for a 64-bit task (PERF_SAMPLE_REGS_ABI_64). */
struct unwind_sample {
    enum unwind_arch arch;
    uint64_t register_mask;    /* sample_regs_user */
    const uint64_t *registers; /* one per set bit, lowest first, in the host's byte order */
    const uint8_t *stack;      /* the bytes from the stack pointer up, as recorded */
    size_t stack_size;         /* how many of them are valid: dyn_size */
};

/* What is mapped at a run-time address. */
struct unwind_code {
    struct binary *binary; /* NULL for JIT code, or a file that could not be read */
    uint64_t address;      /* in the binary */
    bool anonymous;        /* executable memory with no file behind it: JIT code */
};

/* Fills in *code, which comes zeroed. False if no executable mapping holds the address. */
typedef bool unwind_find_fn(void *context, uint64_t address, struct unwind_code *code);

struct unwind_frame {
    uint64_t address; /* at run time */
    bool is_return;   /* false for the first frame, and for one that a signal interrupted */
};

enum unwind_end {
    UNWIND_FINISHED,    /* the last frame is the thread's first; any other end is [truncated] */
    UNWIND_SHORT_STACK, /* the copy of the stack ran out: a larger one would go further */
    UNWIND_NO_RULE,     /* the last frame's code has no unwind table that can be followed */
    UNWIND_TOO_DEEP     /* `frames` is full */
};

/*
 * Fills `frames` from the sampled user instruction outwards, and sets *count, which is 0 only if
 * the registers lack the instruction or stack pointer. Rules are cached in each binary.
 */
enum unwind_end unwind_stack(const struct unwind_sample *sample, unwind_find_fn *find,
                             void *context, struct unwind_frame *frames, size_t capacity,
                             size_t *count);

#endif
