/* Names in the kernel, its modules and BPF programs, from a file in the form of /proc/kallsyms. */
#ifndef SYMBOLS_KALLSYMS_H
#define SYMBOLS_KALLSYMS_H

#include <stdbool.h>
#include <stdint.h>

struct kallsyms;

enum kallsyms_status {
    KALLSYMS_OK,
    KALLSYMS_UNREADABLE, /* errno says why */
    KALLSYMS_HIDDEN,     /* every address is 0: see kernel.kptr_restrict */
    KALLSYMS_EMPTY,      /* no line names a function */
    KALLSYMS_NO_ANCHOR   /* it lacks the symbol given to kallsyms_anchor */
};

/* The strings live until kallsyms_close. */
struct kernel_symbol {
    const char *function;
    const char *module; /* "ext4" or "bpf", say; "" in the kernel itself */
};

/* Reads nothing yet. A NULL path means the running kernel. A System.map will do as a file. */
struct kallsyms *kallsyms_open(const char *path);

/* Takes NULL. */
void kallsyms_close(struct kallsyms *kallsyms);

/*
 * For samples from another boot of the same kernel: `symbol` ("_text", say) was then at `address`.
 * If the table has it elsewhere, the kernel's own names move with it, and the modules' are
 * withheld, since they load anywhere. Call it before the first lookup.
 */
void kallsyms_anchor(struct kallsyms *kallsyms, const char *symbol, uint64_t address);

/* Reads the table unless that has been done. /proc/kallsyms takes tens of milliseconds. */
enum kallsyms_status kallsyms_load(struct kallsyms *kallsyms);

/* Loads the table if need be. False for an address outside every function. */
bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct kernel_symbol *symbol);

#endif
