/*
 * libiberty trusts its input, and symbols come from strangers. A short one can expand to gigabytes,
 * loop for ever without printing, or size an array on the stack. Each has a guard here. The
 * callback demanglers keep their state on the stack, so it is safe to jump out of them.
 */
#include "analysis/demangle.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

/* Debian keeps libiberty's headers in a folder, and Fedora does not. */
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "support/memory.h"

enum {
    MAX_SYMBOL = 8192, /* libiberty takes about 100 bytes of stack for each of these */
    MAX_NAME = 65536,
    USUAL_GROWTH = 16,           /* bytes of name for each of symbol */
    MAX_EXCESS = 8 << 20,        /* beyond that, which later symbols that grow less make up for */
    MAX_TEMPLATE_COPIES = 32768, /* and up to 64 bytes for each of these */
    TIME_LIMIT_US = 100000,      /* of CPU time; the slowest real name takes under 1,000 */
    MAX_ABANDONED = 5            /* after which symbols that could loop are not tried */
};

const char *const DEMANGLE_STYLES[] = {"name", "signature", "none", NULL};

static sigjmp_buf escape;

static void on_time_limit(int signal_number)
{
    (void)signal_number;
    siglongjmp(escape, 1);
}

/* The room is reserved beforehand: the time limit must never interrupt an allocation. */
static void collect(const char *piece, size_t size, void *context)
{
    struct demangler *demangler = context;
    if (size > MAX_NAME - demangler->text.size || size > MAX_EXCESS - demangler->excess)
        siglongjmp(escape, 1);
    demangler->excess += size;
    buffer_add(&demangler->text, piece, size);
}

static bool is_rust_v0(const char *symbol)
{
    return symbol[0] == '_' && symbol[1] == 'R';
}

/* Parameter packs are searched, and Rust's bound lifetimes counted, without printing anything. */
static bool could_loop(const char *symbol)
{
    if (is_rust_v0(symbol))
        return strchr(symbol, 'G') != NULL;
    return strstr(symbol, "Dp") || strstr(symbol, "sp") || strstr(symbol, "sZ") ||
           strstr(symbol, "sP");
}

/* C++ printing reserves stack for each template times each reference to a template parameter. */
static bool could_overflow_stack(const char *symbol)
{
    size_t templates = 0, references = 0;
    for (const char *at = symbol; *at; at++) {
        templates += *at == 'I';
        references += (*at == 'R' || *at == 'O') && (at[1] == 'T' || at[1] == 'S');
    }
    return !is_rust_v0(symbol) && templates * references > MAX_TEMPLATE_COPIES;
}

static bool run_demanglers(struct demangler *demangler, const char *symbol)
{
    int options = demangler->style == DEMANGLE_SIGNATURE ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;
    if (sigsetjmp(escape, 0))
        return false;
    /* Rust's older symbols are valid C++ too, so Rust goes first. */
    if (rust_demangle_callback(symbol, options, collect, demangler))
        return true;
    demangler->text.size = 0;
    /* libiberty's own limit refuses every symbol over 1,024 bytes, and real templates are longer.
     */
    return cplus_demangle_v3_callback(symbol, options | DMGL_NO_RECURSE_LIMIT, collect, demangler);
}

static bool run_with_time_limit(struct demangler *demangler, const char *symbol)
{
    struct sigaction action = {.sa_handler = on_time_limit, .sa_flags = SA_NODEFER}, before;
    struct itimerval limit = {.it_value.tv_usec = TIME_LIMIT_US}, off = {0}, left = {0};
    if (demangler->abandoned >= MAX_ABANDONED || sigaction(SIGVTALRM, &action, &before))
        return false;
    bool done = !setitimer(ITIMER_VIRTUAL, &limit, NULL) && run_demanglers(demangler, symbol);
    setitimer(ITIMER_VIRTUAL, &off, &left);
    sigaction(SIGVTALRM, &before, NULL);
    demangler->abandoned += !done && !left.it_value.tv_usec;
    return done;
}

const char *demangle(struct demangler *demangler, const char *symbol)
{
    if (demangler->style == DEMANGLE_NONE || symbol[0] != '_' ||
        (symbol[1] != 'Z' && !is_rust_v0(symbol)))
        return NULL;

    /* "@plt" is no part of the mangling, but without it a stub would pass for the function. */
    size_t length = strcspn(symbol, "@");
    if (length > MAX_SYMBOL)
        return NULL;
    char mangled[MAX_SYMBOL + 1];
    memcpy(mangled, symbol, length);
    mangled[length] = '\0';
    if (could_overflow_stack(mangled))
        return NULL;

    size_t usual = USUAL_GROWTH * length;
    demangler->excess -= usual < demangler->excess ? usual : demangler->excess;
    demangler->text.size = 0;
    must_have(buffer_room(&demangler->text, MAX_NAME + 1));
    bool done = could_loop(mangled) ? run_with_time_limit(demangler, mangled)
                                    : run_demanglers(demangler, mangled);
    if (!done || !demangler->text.size)
        return NULL;
    buffer_add_text(&demangler->text, symbol + length);
    return must_have(buffer_text(&demangler->text));
}

void demangler_free(struct demangler *demangler)
{
    buffer_free(&demangler->text);
}
