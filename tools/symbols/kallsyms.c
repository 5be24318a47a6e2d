#include "symbols/kallsyms.h"

#include "base/array.h"
#include "support/memory.h"
#include "symbols/hex_field.h"
#include "symbols/range_index.h"

#include <errno.h>
#include <stdio.h>

#define MAX_FILE_SIZE (256 << 20)
#define READ_SIZE (1 << 16)
#define SMALLEST_PAGE 4096

/* Positions in the file's text, where NULs are put after the names. */
struct entry {
    uint64_t address;
    uint32_t name;
    uint32_t module; /* 0 for the kernel itself */
    char type;
};

struct kallsyms {
    char *path;
    char *anchor;
    uint64_t anchor_address;
    uint64_t shift; /* from the table's addresses to the samples' */

    bool loaded;
    enum kallsyms_status status;
    int error;
    struct buffer text;
    ARRAY(struct entry) entries;
    struct range_index index; /* its values are positions in `entries` */
};

struct kallsyms *kallsyms_open(const char *path)
{
    struct kallsyms *kallsyms = must_alloc(1, sizeof *kallsyms);
    kallsyms->path = must_copy(path ? path : "/proc/kallsyms");
    return kallsyms;
}

void kallsyms_close(struct kallsyms *kallsyms)
{
    if (!kallsyms)
        return;
    range_index_free(&kallsyms->index);
    array_free(&kallsyms->entries);
    buffer_free(&kallsyms->text);
    free(kallsyms->anchor);
    free(kallsyms->path);
    free(kallsyms);
}

void kallsyms_anchor(struct kallsyms *kallsyms, const char *symbol, uint64_t address)
{
    free(kallsyms->anchor);
    kallsyms->anchor = must_copy(symbol);
    kallsyms->anchor_address = address;
}

static const char *text_at(const struct kallsyms *kallsyms, uint32_t position)
{
    return (const char *)kallsyms->text.bytes + position;
}

/* Gives an errno value. The text begins with a NUL, so that position 0 is "". */
static int read_text(struct kallsyms *kallsyms)
{
    struct buffer *text = &kallsyms->text;
    FILE *file = fopen(kallsyms->path, "re");
    if (!file)
        return errno;
    buffer_add_byte(text, 0);
    for (size_t got = 1; got && text->size <= MAX_FILE_SIZE; text->size += got)
        got = fread(must_have(buffer_room(text, READ_SIZE)), 1, READ_SIZE, file);
    int error = ferror(file) ? errno : text->size > MAX_FILE_SIZE ? EFBIG : 0;
    fclose(file);
    must_have(buffer_text(text));
    return error;
}

/* Ends the word at *at with a NUL, and moves on to the next. */
static char *take_word(char **at)
{
    char *word = *at;
    char *end = word + strcspn(word, " \t");
    *at = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

/* "ADDRESS TYPE NAME", and perhaps "[MODULE]". Any other line is passed over. */
static void parse_line(struct kallsyms *kallsyms, char *line)
{
    const char *text = text_at(kallsyms, 0);
    struct entry entry = {0};
    if (!hex_field_take(&line, &entry.address))
        return;
    const char *type = take_word(&line);
    const char *name = take_word(&line);
    if (!type[0] || type[1] || !name[0] || name[0] == '$')
        return;
    char *bracket = *line == '[' ? strchr(line, ']') : NULL;
    if (bracket) {
        *bracket = '\0';
        entry.module = (uint32_t)(line + 1 - text);
    }
    entry.type = type[0];
    entry.name = (uint32_t)(name - text);
    must(array_push(&kallsyms->entries, entry));
}

static void parse_text(struct kallsyms *kallsyms)
{
    char *line = (char *)kallsyms->text.bytes + 1;
    const char *limit = text_at(kallsyms, 0) + kallsyms->text.size;
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    for (char *end; line < limit; line = end + 1) {
        end = line + strcspn(line, "\r\n");
        *end = '\0';
        parse_line(kallsyms, line);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->name > b->name) - (a->name < b->name);
}

static bool is_code(const struct entry *entry)
{
    return (entry->type | 0x20) == 't' || (entry->type | 0x20) == 'w';
}

/* The linker's labels for where a kind of code begins and ends are listed as if functions. */
static bool is_section_label(const char *name)
{
    static const char *const endings[] = {"_text_start",  "_text_end",  "_stext",
                                          "_etext",       "_sinittext", "_einittext",
                                          "__init_begin", "__init_end"};
    if (name[0] != '_')
        return false;
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t tail = strlen(endings[i]);
        if (length >= tail && memcmp(name + length - tail, endings[i], tail) == 0)
            return true;
    }
    return strcmp(name, "_text") == 0;
}

/* Among aliases the highest wins, or else the first. 0 is for what is no function. */
static int merit(const struct kallsyms *kallsyms, const struct entry *entry)
{
    const char *name = text_at(kallsyms, entry->name);
    if (!is_code(entry) || is_section_label(name))
        return 0;
    if (strncmp(name, "__ia32_", 7) == 0)
        return 1;
    return entry->type == 'T' ? 3 : 2;
}

/*
 * The table has no sizes, so a function reaches to the next symbol. But code that was loaded later
 * may lie after a module's last function or a BPF program, so those end with their page.
 */
static uint64_t end_of(const struct kallsyms *kallsyms, const struct entry *entry,
                       const struct entry *next)
{
    uint64_t page_end = (entry->address | (SMALLEST_PAGE - 1)) + 1;
    if (!next)
        return page_end;
    const char *module = text_at(kallsyms, entry->module);
    bool adjoins = strcmp(module, text_at(kallsyms, next->module)) == 0 &&
                   (!*module || (is_code(next) && strcmp(module, "bpf") != 0));
    return adjoins || next->address < page_end ? next->address : page_end;
}

static void index_entries(struct kallsyms *kallsyms)
{
    struct entry *entries = kallsyms->entries.items;
    size_t count = kallsyms->entries.count;
    size_t in_order = 1;
    while (in_order < count && entries[in_order - 1].address <= entries[in_order].address)
        in_order++;
    if (in_order < count)
        qsort(entries, count, sizeof *entries, compare_entries);

    for (size_t i = 0, next = 0; i < count; i = next) {
        size_t best = i;
        int best_merit = 0;
        for (; next < count && entries[next].address == entries[i].address; next++) {
            int candidate = merit(kallsyms, &entries[next]);
            if (candidate > best_merit) {
                best = next;
                best_merit = candidate;
            }
        }
        const struct entry *entry = &entries[best];
        if (best_merit && entry->address && !(kallsyms->shift && entry->module))
            range_index_add(&kallsyms->index, entry->address,
                            end_of(kallsyms, entry, next < count ? &entries[next] : NULL), best);
    }
    range_index_seal(&kallsyms->index);
}

static bool find_shift(struct kallsyms *kallsyms)
{
    for (size_t i = 0; i < kallsyms->entries.count; i++) {
        const struct entry *entry = &kallsyms->entries.items[i];
        if (!entry->module && strcmp(text_at(kallsyms, entry->name), kallsyms->anchor) == 0) {
            kallsyms->shift = kallsyms->anchor_address - entry->address;
            return true;
        }
    }
    return false;
}

static enum kallsyms_status load(struct kallsyms *kallsyms)
{
    kallsyms->error = read_text(kallsyms);
    if (kallsyms->error)
        return KALLSYMS_UNREADABLE;
    parse_text(kallsyms);
    bool has_code = false, has_addresses = false;
    for (size_t i = 0; i < kallsyms->entries.count && !has_addresses; i++) {
        has_code |= is_code(&kallsyms->entries.items[i]);
        has_addresses = is_code(&kallsyms->entries.items[i]) && kallsyms->entries.items[i].address;
    }
    if (!has_addresses)
        return has_code ? KALLSYMS_HIDDEN : KALLSYMS_EMPTY;
    if (kallsyms->anchor && !find_shift(kallsyms))
        return KALLSYMS_NO_ANCHOR;
    index_entries(kallsyms);
    return KALLSYMS_OK;
}

enum kallsyms_status kallsyms_load(struct kallsyms *kallsyms)
{
    if (!kallsyms->loaded)
        kallsyms->status = load(kallsyms);
    kallsyms->loaded = true;
    if (kallsyms->status == KALLSYMS_UNREADABLE)
        errno = kallsyms->error;
    return kallsyms->status;
}

bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct kernel_symbol *symbol)
{
    if (kallsyms_load(kallsyms) != KALLSYMS_OK)
        return false;
    const struct range *range = range_index_find(&kallsyms->index, address - kallsyms->shift);
    if (!range)
        return false;
    const struct entry *entry = &kallsyms->entries.items[range->value];
    *symbol =
        (struct kernel_symbol){text_at(kallsyms, entry->name), text_at(kallsyms, entry->module)};
    return true;
}
