#include "symbols/kallsyms.h"

#include "base/array.h"
#include "support/memory.h"
#include "support/search.h"
#include "symbols/hex_field.h"
#include "symbols/read_ahead.h"

#include <errno.h>
#include <unistd.h>

#define MAX_FILE_SIZE (256 << 20)
#define READ_SIZE (1 << 16)
#define SMALLEST_PAGE 4096
#define MOST_ALIASES 256 /* that are weighed, so that no table makes a lookup slow */

/*
 * A line of the file. Few of its hundred thousand are ever needed, so only the address is read at
 * first. `name` and `module` are positions in the text, where NULs are put after the names.
 */
struct entry {
    uint64_t address;
    uint32_t name;   /* until the entry is parsed, where its type stands */
    uint32_t module; /* 0 for the kernel itself */
    char type;       /* 0 until it is parsed */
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
    ARRAY(struct entry) entries; /* by address */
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

/* "ADDRESS TYPE NAME", and perhaps "[MODULE]". Any other line is passed over. */
static void add_line(struct kallsyms *kallsyms, char *line)
{
    struct entry entry = {0};
    if (!hex_field_take(&line, &entry.address) || !line[0] || !hex_field_is_blank(line[1]))
        return;
    const char *name = hex_field_skip_blanks(line + 1);
    entry.name = (uint32_t)(line - text_at(kallsyms, 0));
    if (*name && *name != '$')
        must(array_push(&kallsyms->entries, entry));
}

static const struct entry *parsed(struct kallsyms *kallsyms, size_t number)
{
    struct entry *entry = &kallsyms->entries.items[number];
    if (entry->type)
        return entry;
    char *text = (char *)kallsyms->text.bytes;
    char *name = hex_field_skip_blanks(text + entry->name + 1);
    char *end = name + strcspn(name, " \t");
    char *module = hex_field_skip_blanks(end);
    char *bracket = *module == '[' ? strchr(module, ']') : NULL;
    if (bracket) {
        *bracket = '\0';
        entry->module = (uint32_t)(module + 1 - text);
    }
    *end = '\0';
    entry->type = text[entry->name];
    entry->name = (uint32_t)(name - text);
    return entry;
}

/* Adds the whole lines from that position on, and gives where the rest begins. */
static size_t add_lines(struct kallsyms *kallsyms, size_t from, size_t first_new)
{
    char *text = (char *)kallsyms->text.bytes, *line = text + from;
    const char *limit = text + kallsyms->text.size;
    for (char *at = text + first_new; (at = memchr(at, '\r', (size_t)(limit - at)));)
        *at = '\n';
    for (char *end = text + first_new; (end = memchr(end, '\n', (size_t)(limit - end)));) {
        *end = '\0';
        bool has_mark = line == text + 1 && strncmp(line, "\xef\xbb\xbf", 3) == 0;
        add_line(kallsyms, has_mark ? line + 3 : line);
        line = ++end;
    }
    return (size_t)(line - text);
}

/* Gives an errno value. The text begins with a NUL, so that position 0 is "". */
static int read_lines(struct kallsyms *kallsyms)
{
    struct buffer *text = &kallsyms->text;
    struct read_ahead ahead;
    int error = read_ahead_open(&ahead, kallsyms->path);
    if (error)
        return error;
    buffer_add_byte(text, 0);
    size_t from = 1;
    for (ssize_t got = 1; got && !error;) {
        uint8_t *room = must_have(buffer_room(text, READ_SIZE));
        size_t first_new = text->size;
        got = TEMP_FAILURE_RETRY(read(ahead.source, room, READ_SIZE));
        error = got < 0 ? errno : text->size > MAX_FILE_SIZE ? EFBIG : 0;
        if (got > 0)
            text->size += (size_t)got;
        else
            buffer_add_byte(text, '\n');
        from = add_lines(kallsyms, from, first_new);
    }
    int later_error = read_ahead_close(&ahead);
    return error ? error : later_error;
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

static void sort_entries(struct kallsyms *kallsyms)
{
    struct entry *entries = kallsyms->entries.items;
    size_t count = kallsyms->entries.count;
    size_t in_order = 1;
    while (in_order < count && entries[in_order - 1].address <= entries[in_order].address)
        in_order++;
    if (in_order < count)
        qsort(entries, count, sizeof *entries, compare_entries);
}

static bool find_shift(struct kallsyms *kallsyms)
{
    for (size_t i = 0; i < kallsyms->entries.count; i++) {
        const struct entry *entry = parsed(kallsyms, i);
        if (!entry->module && strcmp(text_at(kallsyms, entry->name), kallsyms->anchor) == 0) {
            kallsyms->shift = kallsyms->anchor_address - entry->address;
            return true;
        }
    }
    return false;
}

static enum kallsyms_status load(struct kallsyms *kallsyms)
{
    kallsyms->error = read_lines(kallsyms);
    if (kallsyms->error)
        return KALLSYMS_UNREADABLE;
    bool has_code = false, has_addresses = false;
    for (size_t i = 0; i < kallsyms->entries.count && !has_addresses; i++) {
        const struct entry *entry = parsed(kallsyms, i);
        has_code |= is_code(entry);
        has_addresses = is_code(entry) && entry->address;
    }
    if (!has_addresses)
        return has_code ? KALLSYMS_HIDDEN : KALLSYMS_EMPTY;
    if (kallsyms->anchor && !find_shift(kallsyms))
        return KALLSYMS_NO_ANCHOR;
    sort_entries(kallsyms);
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

/* The best of the aliases that end before entry number `next`, or NULL if none is a function. */
static const struct entry *function_before(struct kallsyms *kallsyms, size_t next)
{
    const struct entry *entries = kallsyms->entries.items, *best = NULL;
    int best_merit = 1;
    size_t farthest = next > MOST_ALIASES ? next - MOST_ALIASES : 0;
    for (size_t i = next; i > farthest && entries[i - 1].address == entries[next - 1].address;
         i--) {
        int candidate = merit(kallsyms, parsed(kallsyms, i - 1));
        if (candidate >= best_merit) {
            best = &entries[i - 1];
            best_merit = candidate;
        }
    }
    return best;
}

bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct kernel_symbol *symbol)
{
    if (kallsyms_load(kallsyms) != KALLSYMS_OK)
        return false;
    address -= kallsyms->shift;
    size_t next = first_above(&kallsyms->entries, struct entry, address, address);
    const struct entry *entry = function_before(kallsyms, next);
    if (!entry || !entry->address || (kallsyms->shift && entry->module))
        return false;
    const struct entry *following = next < kallsyms->entries.count ? parsed(kallsyms, next) : NULL;
    if (address >= end_of(kallsyms, entry, following))
        return false;
    *symbol =
        (struct kernel_symbol){text_at(kallsyms, entry->name), text_at(kallsyms, entry->module)};
    return true;
}
