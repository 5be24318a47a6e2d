/* The expected names are c++filt's, with -p where there is no signature. */
#include "analysis/names.h"
#include "lib/tap.h"

static void check(enum demangle_style style, const char *symbol, const char *expected,
                  const char *name)
{
    struct names names = {.demangler.style = style};
    is_text(names_function(&names, symbol), expected, "%s", name);
    names_free(&names);
}

static void check_refused(struct buffer *symbol, const char *name)
{
    struct demangler demangler = {.style = DEMANGLE_SIGNATURE};
    ok(!demangle(&demangler, buffer_text(symbol)), "%s", name);
    is_text(demangle(&demangler, "_Z1fIJiEEvDpT_"), "void f<int>(int)",
            "and the next name is right");
    demangler_free(&demangler);
    buffer_free(symbol);
}

/* A reference to the nth thing that the symbol has named, from 1. */
static void add_substitution(struct buffer *symbol, int n)
{
    static const char DIGITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    buffer_printf(symbol, "S%c%c_", DIGITS[(n - 2) / 36], DIGITS[(n - 2) % 36]);
}

/* f(p<p<...>, p<...>>) in which each level refers to the one within it twice. */
static struct buffer doubling(const char *before, int levels)
{
    struct buffer symbol = {0};
    buffer_printf(&symbol, "_Z1f%s1pI", before);
    for (int level = 1; level < levels; level++)
        buffer_add_text(&symbol, "S_I");
    buffer_add_text(&symbol, "iiE");
    for (int level = 1; level < levels; level++) {
        add_substitution(&symbol, level + 1);
        buffer_add_byte(&symbol, 'E');
    }
    return symbol;
}

static void check_hostile_symbols(void)
{
    struct buffer symbol = doubling("", 2);
    check(DEMANGLE_SIGNATURE, buffer_text(&symbol), "f(p<p<int, int>, p<int, int> >)",
          "a name that doubles at each level is demangled while it is small");
    buffer_free(&symbol);
    symbol = doubling("", 60);
    check_refused(&symbol, "one that would fill all memory is refused");
    symbol = doubling("Dp", 60);
    check_refused(&symbol, "one that would be searched for ever is refused");

    buffer_add_text(&symbol, "_RNvMINvC1a1bFGzzzzzzzzzz_EuEu1c");
    check_refused(&symbol, "a Rust name with endless lifetimes is refused");

    buffer_add_text(&symbol, "_Z1f");
    for (int i = 0; i < 8000; i++)
        buffer_add_byte(&symbol, 'P');
    buffer_add_byte(&symbol, 'i');
    check_refused(&symbol, "a type nested 8,000 deep is refused");

    buffer_add_text(&symbol, "_Z1fIiEv");
    for (int i = 0; i < 1000; i++)
        buffer_add_text(&symbol, "RT_S_IiE");
    check_refused(&symbol, "one that would overflow the stack is refused");
}

static void check_many_large_names(void)
{
    struct demangler demangler = {.style = DEMANGLE_SIGNATURE};
    struct buffer symbol = doubling("", 12);
    size_t made = 0;
    for (int i = 0; i < 2000; i++) {
        const char *name = demangle(&demangler, buffer_text(&symbol));
        made += name ? strlen(name) : 0;
    }
    ok(made > 1 << 20 && made < 16 << 20, "2,000 names of 34 KB each are not all demangled");
    is_text(demangle(&demangler, "_Z1fIJiEEvDpT_"), "void f<int>(int)",
            "and an ordinary one still is");
    demangler_free(&demangler);
    buffer_free(&symbol);
}

static void check_long_name(void)
{
    struct buffer symbol = {0}, name = {0};
    buffer_add_text(&symbol, "_ZN");
    for (int i = 0; i < 300; i++) {
        buffer_add_text(&symbol, "9component");
        buffer_add_text(&name, "component::");
    }
    buffer_add_text(&symbol, "3endEv");
    buffer_add_text(&name, "end");
    check(DEMANGLE_NAME, buffer_text(&symbol), buffer_text(&name), "a 3,000-byte name stays whole");
    buffer_free(&symbol);
    buffer_free(&name);
}

int main(void)
{
    check(DEMANGLE_NAME, "_Z4workIidEvT_T0_", "work<int, double>", "template arguments stay");
    check(DEMANGLE_SIGNATURE, "_Z4workIidEvT_T0_", "void work<int, double>(int, double)",
          "a signature has its types");
    check(DEMANGLE_NONE, "_Z4workIidEvT_T0_", "_Z4workIidEvT_T0_", "demangling can be turned off");
    check(DEMANGLE_NAME, "_ZN1AclEv", "A::operator()", "operator() stays whole");
    check(DEMANGLE_NAME, "_ZN1AptEv", "A::operator->", "operator-> stays whole");
    check(DEMANGLE_NAME, "_ZN2FnIFviEE1aEv", "Fn<void (int)>::a", "a function type stays whole");
    check(DEMANGLE_NAME, "_ZN1A3putEc@plt", "A::put@plt", "a stub does not pass for its function");
    check(DEMANGLE_NAME, "_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE",
          "core::ptr::drop_in_place<u8>", "an older Rust name loses its escapes and hash");
    check(DEMANGLE_NAME, "_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar",
          "Rust's v0 names are read");
    check(DEMANGLE_NAME, "f", "f", "a C name that reads like a mangled type is left alone");
    check(DEMANGLE_NAME, "_ZN3foo", "_ZN3foo", "a malformed symbol is left alone");
    check_long_name();
    check_hostile_symbols();
    check_many_large_names();
    return done_testing();
}
