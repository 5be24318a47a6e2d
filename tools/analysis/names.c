#include "analysis/names.h"

#include "support/memory.h"

static uint32_t number_of(struct names *names, const char *text)
{
    uint32_t number;
    must(interner_add(&names->strings, text, strlen(text), &number));
    return number;
}

const char *names_keep(struct names *names, const char *text)
{
    uint32_t number = number_of(names, text);
    return interner_key(&names->strings, number);
}

const char *names_function(struct names *names, const char *symbol)
{
    uint32_t number = number_of(names, symbol);
    if (number >= names->demangled.count)
        must(array_resize(&names->demangled, (size_t)number + 1));
    if (!names->demangled.items[number]) {
        const char *plain = demangle(&names->demangler, symbol);
        names->demangled.items[number] =
            plain ? names_keep(names, plain) : interner_key(&names->strings, number);
    }
    return names->demangled.items[number];
}

const char *names_short_module(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

const char *names_unnamed_code(struct names *names, const char *path)
{
    const char *module = *path ? names_short_module(path) : "unknown";
    char *text = must_format(*module == '[' ? "%s" : "[%s]", module);
    const char *kept = names_keep(names, text);
    free(text);
    return kept;
}

void names_free(struct names *names)
{
    demangler_free(&names->demangler);
    interner_free(&names->strings);
    array_free(&names->demangled);
}
