#include "reader/entries.h"

/* Follows an entry's fields, and remembers whether all of them led somewhere. */
struct builder {
    struct dictionaries *held;
    struct column_decoder *decoder;
    const uint64_t *fields;
    bool lost;
    bool failed;
};

static bool usable(const struct builder *builder)
{
    return !builder->lost && !builder->failed;
}

static uint32_t follow_or(struct builder *builder, enum dictionary which, unsigned field,
                          uint32_t stand_in)
{
    uint32_t id = 0;
    builder->failed =
        builder->failed ||
        !dictionaries_resolve(builder->held, which, builder->fields[field], &id, builder->decoder);
    builder->lost |= id == ID_LOST && !stand_in;
    return id == ID_LOST ? stand_in : id;
}

static uint32_t follow(struct builder *builder, enum dictionary which, unsigned field)
{
    return follow_or(builder, which, field, 0);
}

static const char *string_at(const struct builder *builder, enum dictionary which, uint32_t id)
{
    return id ? builder->held->strings[which].items[id - 1] : "";
}

static const char *text(struct builder *builder, unsigned field)
{
    return string_at(builder, DICT_TEXTS, follow(builder, DICT_TEXTS, field));
}

static void require(struct builder *builder, bool holds, const char *otherwise)
{
    builder->failed = builder->failed || (!holds && !malformed(builder->decoder, otherwise));
}

static uint32_t narrow(struct builder *builder, uint64_t value)
{
    require(builder, value <= UINT32_MAX, "a number does not fit in 32 bits");
    return (uint32_t)value;
}

static int32_t narrow_signed(struct builder *builder, uint64_t value)
{
    const uint64_t half = UINT64_C(1) << 31;
    return (int32_t)((int64_t)narrow(builder, value + half) - (int64_t)half);
}

/* Each gives the new entry's ID, or 0 if there is none. */
#define KEEP(builder, array, entry) \
    (usable(builder) && kept(builder, array_push(array, entry)) ? (uint32_t)(array)->count : 0)

static bool kept(struct builder *builder, bool allocated)
{
    builder->failed |= !allocated && !fail_memory(&builder->decoder->failure);
    return allocated;
}

static uint32_t add_module(struct builder *builder)
{
    struct module_entry entry = {{sizeof entry.module}, builder->fields[MODULE_ANCHOR]};
    entry.module.path = text(builder, MODULE_PATH);
    entry.module.build_id = text(builder, MODULE_BUILD_ID);
    entry.module.kind = narrow(builder, builder->fields[MODULE_KIND]);
    entry.module.offset_kind = narrow(builder, builder->fields[MODULE_OFFSET_KIND]);
    return KEEP(builder, &builder->held->modules, entry);
}

static uint32_t add_symbol(struct builder *builder)
{
    struct symbol_entry symbol = {.offset = unzigzag(builder->fields[SYMBOL_OFFSET])};
    symbol.module = follow(builder, DICT_MODULES, SYMBOL_MODULE);
    symbol.name = follow(builder, DICT_NAMES, SYMBOL_NAME);
    symbol.file = text(builder, SYMBOL_FILE);
    symbol.line = narrow(builder, builder->fields[SYMBOL_LINE]);
    if (symbol.module)
        symbol.offset += builder->held->modules.items[symbol.module - 1].anchor;
    return KEEP(builder, &builder->held->symbols, symbol);
}

static uint32_t add_location(struct builder *builder)
{
    require(builder, builder->fields[LOCATION_SYMBOL], "a location has no symbol");
    uint32_t id = follow(builder, DICT_SYMBOLS, LOCATION_SYMBOL);
    if (!usable(builder))
        return 0;
    const struct symbol_entry *symbol = &builder->held->symbols.items[id - 1];
    struct tally_location location = {
        .size = sizeof location,
        .offset = symbol->offset + unzigzag(builder->fields[LOCATION_OFFSET]),
        .function = string_at(builder, DICT_NAMES, symbol->name),
        .file = symbol->file,
        .module = symbol->module,
        .function_id = symbol->name,
    };
    location.line = narrow(builder, symbol->line + unzigzag(builder->fields[LOCATION_LINE]));
    location.flags = narrow(builder, builder->fields[LOCATION_FLAGS]);
    return KEEP(builder, &builder->held->locations, location);
}

static uint32_t add_stack(struct builder *builder, uint32_t id_in_file)
{
    struct dictionaries *held = builder->held;
    require(builder, builder->fields[STACK_PARENT] < id_in_file, "a stack precedes its parent");
    require(builder, builder->fields[STACK_LOCATION], "a stack has no location");
    struct tally_stack stack = {.depth = 1};
    stack.parent = follow_or(builder, DICT_STACKS, STACK_PARENT, held->lost_stack);
    stack.location = follow_or(builder, DICT_LOCATIONS, STACK_LOCATION, held->lost_location);
    if (stack.parent)
        stack.depth += held->stacks.items[stack.parent - 1].depth;
    if (stack.depth > TALLY_MAX_DEPTH && !builder->failed)
        builder->failed = !over_limit(builder->decoder, "frames in a stack", TALLY_MAX_DEPTH);
    return KEEP(builder, &held->stacks, stack);
}

static uint32_t add_site(struct builder *builder)
{
    require(builder, builder->fields[SITE_STACK], "a site has no stack");
    uint32_t stack = follow(builder, DICT_STACKS, SITE_STACK);
    return KEEP(builder, &builder->held->sites, stack);
}

static uint32_t add_thread(struct builder *builder)
{
    const uint64_t *fields = builder->fields;
    struct tally_thread thread = {.size = sizeof thread, .comm = text(builder, THREAD_COMM)};
    thread.pid = narrow_signed(builder, fields[THREAD_PID]);
    thread.tid = narrow_signed(builder, fields[THREAD_PID] + fields[THREAD_TID]);
    thread.flags = narrow(builder, fields[THREAD_FLAGS]);
    return KEEP(builder, &builder->held->threads, thread);
}

/* Nothing refers to a mapping by ID. */
static void add_mapping(struct builder *builder)
{
    struct dictionaries *held = builder->held;
    uint32_t key[2];
    follow_or(builder, DICT_THREADS, MAPPING_THREAD, held->lost_thread);
    key[0] = narrow(builder, builder->fields[MAPPING_THREAD]);
    key[1] = follow(builder, DICT_MODULES, MAPPING_MODULE);
    uint32_t number = 0;
    if (!usable(builder) || !kept(builder, interner_add(&held->mappings, key, sizeof key, &number)))
        return;
    require(builder, number == held->biases.count, "a mapping is defined twice");
    if (usable(builder))
        kept(builder, array_push(&held->biases, builder->fields[MAPPING_BIAS]));
}

bool entry_add(struct dictionaries *held, enum dictionary which, uint32_t id_in_file,
               const uint64_t fields[MOST_FIELDS], struct column_decoder *decoder)
{
    struct builder builder = {held, decoder, fields};
    uint32_t id = 0;
    if (which == DICT_MODULES)
        id = add_module(&builder);
    else if (which == DICT_SYMBOLS)
        id = add_symbol(&builder);
    else if (which == DICT_LOCATIONS)
        id = add_location(&builder);
    else if (which == DICT_STACKS)
        id = add_stack(&builder, id_in_file);
    else if (which == DICT_SITES)
        id = add_site(&builder);
    else if (which == DICT_THREADS)
        id = add_thread(&builder);
    else
        add_mapping(&builder);
    if (id)
        kept(&builder, id_map_add(&held->ids[which], id_in_file, id));
    return !builder.failed;
}
