#include "writer/entries.h"

enum {
    MAX_STACK_TEXT_BYTES = 8 << 20,
    CROWDED_STACKS = 1 << 19,
    CROWDED_ARENA_BYTES = 16 << 20,
    /* Locations share a symbol within a region, so that their offsets from it stay small. */
    NAMED_REGION_BITS = 18,
    UNNAMED_REGION_BITS = 10
};

static bool add_key(struct interner *interner, const void *key, size_t size, uint32_t *id,
                    struct failure *failure)
{
    if (!interner_add(interner, key, size, id))
        return fail_memory(failure);
    ++*id;
    return true;
}

static bool add_string(struct interner *interner, const char *string, uint32_t *id,
                       struct failure *failure)
{
    *id = 0;
    if (!string || !*string)
        return true;
    return check_string(failure, string) && add_key(interner, string, strlen(string), id, failure);
}

static size_t string_bytes(const struct interner *interner, uint32_t id)
{
    return id ? interner->keys.items[id - 1].size + 1 : 0;
}

bool check_id(struct failure *failure, uint32_t id, size_t count, const char *kind)
{
    return id <= count ||
           fail_with(failure, TALLY_MISUSE, "%lu is not the ID of a %s that the writer holds",
                     (unsigned long)id, kind);
}

bool entries_add_module(struct entries *entries, const struct tally_module *module, uint32_t *id,
                        struct failure *failure)
{
    if (!check_struct(failure, module, sizeof *module, "tally_module"))
        return false;
    struct module_key key = {.kind = module->kind, .offset_kind = module->offset_kind};
    return add_string(&entries->texts, module->path, &key.path, failure) &&
           add_string(&entries->texts, module->build_id, &key.build_id, failure) &&
           add_key(&entries->modules, &key, sizeof key, id, failure);
}

static uint32_t symbol_text_bytes(const struct entries *entries, const struct symbol_key *symbol)
{
    size_t bytes = string_bytes(&entries->names, symbol->name);
    bytes += string_bytes(&entries->texts, symbol->file);
    if (symbol->module) {
        const struct module_key *module = entry_key(&entries->modules, symbol->module);
        bytes += string_bytes(&entries->texts, module->path);
        bytes += string_bytes(&entries->texts, module->build_id);
    }
    return (uint32_t)bytes;
}

bool entries_add_location(struct entries *entries, const struct tally_location *location,
                          uint32_t *id, struct failure *failure)
{
    if (!check_struct(failure, location, sizeof *location, "tally_location") ||
        !check_id(failure, location->module, entries->modules.keys.count, "module"))
        return false;
    struct symbol_key symbol = {.module = location->module};
    if (!add_string(&entries->names, location->function, &symbol.name, failure) ||
        !add_string(&entries->texts, location->file, &symbol.file, failure))
        return false;
    symbol.region = location->offset >> (symbol.name ? NAMED_REGION_BITS : UNNAMED_REGION_BITS);

    struct location_key key = {location->offset, 0, location->line, location->flags};
    if (!add_key(&entries->symbols, &symbol, sizeof symbol, &key.symbol, failure) ||
        !add_key(&entries->locations, &key, sizeof key, id, failure))
        return false;
    return *id <= entries->location_text_bytes.count ||
           array_push(&entries->location_text_bytes, symbol_text_bytes(entries, &symbol)) ||
           fail_memory(failure);
}

bool entries_add_stack(struct entries *entries, uint32_t parent, uint32_t location, uint32_t *id,
                       struct failure *failure)
{
    uint32_t hash = hash_pair(parent, location);
    struct hash_probe probe = hash_index_probe(&entries->stack_index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        const struct stack_entry *held = &entries->stacks.items[at];
        if (held->parent == parent && held->location == location) {
            *id = at + 1;
            return true;
        }
    }

    if (!location)
        return fail_with(failure, TALLY_MISUSE, "a stack needs a location");
    if (!check_id(failure, parent, entries->stacks.count, "stack") ||
        !check_id(failure, location, entries->locations.keys.count, "location"))
        return false;
    struct stack_entry stack = {parent, location, 1,
                                entries->location_text_bytes.items[location - 1]};
    if (parent) {
        stack.depth += entries->stacks.items[parent - 1].depth;
        stack.text_bytes += entries->stacks.items[parent - 1].text_bytes;
    }
    if (stack.depth > TALLY_MAX_DEPTH)
        return fail_with(failure, TALLY_OVER_LIMIT, "a stack is deeper than %d frames",
                         TALLY_MAX_DEPTH);
    if (stack.text_bytes > MAX_STACK_TEXT_BYTES)
        return fail_with(failure, TALLY_OVER_LIMIT, "a stack's names add up to more than %d bytes",
                         MAX_STACK_TEXT_BYTES);
    if (!array_push(&entries->stacks, stack) ||
        !hash_index_add(&entries->stack_index, hash, (uint32_t)entries->stacks.count - 1))
        return fail_memory(failure);
    *id = (uint32_t)entries->stacks.count;
    return true;
}

bool entries_add_thread(struct entries *entries, const struct tally_thread *thread, uint32_t *id,
                        struct failure *failure)
{
    if (!check_struct(failure, thread, sizeof *thread, "tally_thread"))
        return false;
    struct thread_key key = {.flags = thread->flags, .pid = thread->pid, .tid = thread->tid};
    return add_string(&entries->texts, thread->comm, &key.comm, failure) &&
           add_key(&entries->threads, &key, sizeof key, id, failure);
}

bool entries_are_crowded(const struct entries *entries)
{
    size_t bytes = entries->names.arena.bytes + entries->texts.arena.bytes +
                   entries->modules.arena.bytes + entries->symbols.arena.bytes +
                   entries->locations.arena.bytes + entries->threads.arena.bytes;
    return entries->stacks.count >= CROWDED_STACKS || bytes >= CROWDED_ARENA_BYTES;
}

void entries_free(struct entries *entries)
{
    interner_free(&entries->names);
    interner_free(&entries->texts);
    interner_free(&entries->modules);
    interner_free(&entries->symbols);
    interner_free(&entries->locations);
    interner_free(&entries->threads);
    array_free(&entries->location_text_bytes);
    array_free(&entries->stacks);
    hash_index_free(&entries->stack_index);
}
