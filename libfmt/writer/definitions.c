#include "writer/definitions.h"

/* Each is far enough below the format's limit for one more sample, however deep its stack. */
enum {
    CHUNK_ENTRIES = MAX_ROWS / 2,
    CHUNK_TEXT_BYTES = 1 << 20,
    SEGMENT_ENTRIES = MAX_ENTRIES / 4,
    SEGMENT_STACKS = MAX_ENTRIES / 2,
    SEGMENT_TEXT_BYTES = 4 << 20
};

static uint32_t file_id(const struct definitions *defined, enum dictionary which, uint32_t id)
{
    const struct dictionary_writer *dictionary = &defined->dictionaries[which];
    return id < dictionary->file_ids.count ? dictionary->file_ids.items[id] : 0;
}

static uint32_t add(struct definitions *defined, enum dictionary which, uint32_t id,
                    const uint64_t fields[MOST_FIELDS])
{
    struct dictionary_writer *dictionary = &defined->dictionaries[which];
    for (unsigned field = 0; field < dictionary_schemas[which].field_count; field++)
        defined->failed |= !array_push(&dictionary->fields[field], fields[field]);
    if (id >= dictionary->file_ids.count)
        defined->failed |= !array_resize(&dictionary->file_ids, (size_t)id + 1);
    if (defined->failed)
        return 0;
    dictionary->count++;
    if (id)
        dictionary->file_ids.items[id] = dictionary->count;
    return dictionary->count;
}

static uint32_t add_anchored(struct definitions *defined, enum dictionary which, uint32_t id,
                             const uint64_t fields[MOST_FIELDS], const struct location_key *at)
{
    struct anchor anchor = {at->offset, at->line};
    defined->failed |= !array_push(&defined->dictionaries[which].anchors, anchor);
    return add(defined, which, id, fields);
}

static struct anchor anchor_of(const struct definitions *defined, enum dictionary which,
                               uint32_t id_in_file)
{
    return id_in_file ? defined->dictionaries[which].anchors.items[id_in_file - 1]
                      : (struct anchor){0};
}

static uint32_t define_string(struct definitions *defined, const struct entries *entries,
                              enum dictionary which, uint32_t id)
{
    if (!id || file_id(defined, which, id))
        return file_id(defined, which, id);
    const struct interner *held = which == DICT_NAMES ? &entries->names : &entries->texts;
    struct interned string = held->keys.items[id - 1];
    struct buffer *pending = &defined->dictionaries[which].strings;
    buffer_add(pending, string.bytes, string.size + 1);
    defined->failed |= pending->failed;
    defined->text_bytes += string.size + 1;
    const uint64_t no_fields[MOST_FIELDS] = {0};
    return add(defined, which, id, no_fields);
}

static uint32_t define_module(struct definitions *defined, const struct entries *entries,
                              uint32_t id, const struct location_key *at)
{
    if (!id || file_id(defined, DICT_MODULES, id))
        return file_id(defined, DICT_MODULES, id);
    const struct module_key *module = entry_key(&entries->modules, id);
    uint64_t fields[MOST_FIELDS];
    fields[MODULE_PATH] = define_string(defined, entries, DICT_TEXTS, module->path);
    fields[MODULE_BUILD_ID] = define_string(defined, entries, DICT_TEXTS, module->build_id);
    fields[MODULE_KIND] = module->kind;
    fields[MODULE_OFFSET_KIND] = module->offset_kind;
    fields[MODULE_ANCHOR] = at->offset;
    return add_anchored(defined, DICT_MODULES, id, fields, at);
}

static uint32_t define_symbol(struct definitions *defined, const struct entries *entries,
                              const struct location_key *at)
{
    if (file_id(defined, DICT_SYMBOLS, at->symbol))
        return file_id(defined, DICT_SYMBOLS, at->symbol);
    const struct symbol_key *symbol = entry_key(&entries->symbols, at->symbol);
    uint32_t module = define_module(defined, entries, symbol->module, at);
    uint64_t fields[MOST_FIELDS];
    fields[SYMBOL_MODULE] = module;
    fields[SYMBOL_NAME] = define_string(defined, entries, DICT_NAMES, symbol->name);
    fields[SYMBOL_FILE] = define_string(defined, entries, DICT_TEXTS, symbol->file);
    fields[SYMBOL_OFFSET] = zigzag(at->offset - anchor_of(defined, DICT_MODULES, module).offset);
    fields[SYMBOL_LINE] = at->line;
    return add_anchored(defined, DICT_SYMBOLS, at->symbol, fields, at);
}

static uint32_t define_location(struct definitions *defined, const struct entries *entries,
                                uint32_t id)
{
    if (file_id(defined, DICT_LOCATIONS, id))
        return file_id(defined, DICT_LOCATIONS, id);
    const struct location_key *location = entry_key(&entries->locations, id);
    uint32_t symbol = define_symbol(defined, entries, location);
    struct anchor anchor = anchor_of(defined, DICT_SYMBOLS, symbol);
    const uint64_t fields[MOST_FIELDS] = {
        [LOCATION_SYMBOL] = symbol,
        [LOCATION_OFFSET] = zigzag(location->offset - anchor.offset),
        [LOCATION_LINE] = zigzag((uint64_t)location->line - anchor.line),
        [LOCATION_FLAGS] = location->flags,
    };
    return add(defined, DICT_LOCATIONS, id, fields);
}

static uint32_t define_stack(struct definitions *defined, const struct entries *entries,
                             uint32_t id)
{
    defined->path.count = 0;
    for (; id && !file_id(defined, DICT_STACKS, id); id = entries->stacks.items[id - 1].parent)
        defined->failed |= !array_push(&defined->path, id);
    uint32_t parent = file_id(defined, DICT_STACKS, id);
    while (defined->path.count) {
        id = defined->path.items[--defined->path.count];
        const uint64_t fields[MOST_FIELDS] = {
            [STACK_PARENT] = parent,
            [STACK_LOCATION] =
                define_location(defined, entries, entries->stacks.items[id - 1].location),
        };
        parent = add(defined, DICT_STACKS, id, fields);
    }
    return parent;
}

uint32_t define_site(struct definitions *defined, const struct entries *entries, uint32_t stack)
{
    if (!stack || file_id(defined, DICT_SITES, stack))
        return file_id(defined, DICT_SITES, stack);
    const uint64_t fields[MOST_FIELDS] = {[SITE_STACK] = define_stack(defined, entries, stack)};
    return add(defined, DICT_SITES, stack, fields);
}

uint32_t define_thread(struct definitions *defined, const struct entries *entries, uint32_t thread)
{
    if (!thread || file_id(defined, DICT_THREADS, thread))
        return file_id(defined, DICT_THREADS, thread);
    const struct thread_key *key = entry_key(&entries->threads, thread);
    const uint64_t fields[MOST_FIELDS] = {
        [THREAD_COMM] = define_string(defined, entries, DICT_TEXTS, key->comm),
        [THREAD_PID] = (uint64_t)(int64_t)key->pid,
        [THREAD_TID] = (uint64_t)((int64_t)key->tid - key->pid),
        [THREAD_FLAGS] = key->flags,
    };
    return add(defined, DICT_THREADS, thread, fields);
}

uint64_t define_mapping(struct definitions *defined, const struct entries *entries, uint32_t thread,
                        uint32_t stack, uint64_t address)
{
    if (!stack)
        return 0;
    const struct location_key *leaf =
        entry_key(&entries->locations, entries->stacks.items[stack - 1].location);
    const struct symbol_key *symbol = entry_key(&entries->symbols, leaf->symbol);
    if (!symbol->module)
        return leaf->offset;

    const uint32_t key[] = {thread, file_id(defined, DICT_MODULES, symbol->module)};
    uint32_t number;
    if (!interner_add(&defined->mappings, key, sizeof key, &number)) {
        defined->failed = true;
        return 0;
    }
    if (number < defined->biases.count)
        return leaf->offset + defined->biases.items[number];
    const uint64_t fields[MOST_FIELDS] = {
        [MAPPING_THREAD] = key[0],
        [MAPPING_MODULE] = key[1],
        [MAPPING_BIAS] = address - leaf->offset,
    };
    defined->failed |= !array_push(&defined->biases, fields[MAPPING_BIAS]);
    add(defined, DICT_MAPPINGS, 0, fields);
    return address;
}

size_t definitions_pending(const struct definitions *defined)
{
    size_t pending = 0;
    for (enum dictionary which = 0; which < DICT_COUNT; which++)
        pending += defined->dictionaries[which].count - defined->dictionaries[which].written;
    return pending;
}

bool definitions_fill_chunk(const struct definitions *defined)
{
    const struct dictionary_writer *all = defined->dictionaries;
    return definitions_pending(defined) >= CHUNK_ENTRIES ||
           all[DICT_NAMES].strings.size + all[DICT_TEXTS].strings.size >= CHUNK_TEXT_BYTES;
}

bool definitions_fill_segment(const struct definitions *defined)
{
    for (enum dictionary which = 0; which < DICT_COUNT; which++)
        if (defined->dictionaries[which].count >=
            (which == DICT_STACKS ? SEGMENT_STACKS : SEGMENT_ENTRIES))
            return true;
    return defined->text_bytes >= SEGMENT_TEXT_BYTES;
}

void definitions_encode(struct definitions *defined, struct column_encoder *encoder)
{
    if (!definitions_pending(defined))
        return;
    encoder->rows += definitions_pending(defined);
    struct extent extents[DICT_COUNT];
    uint64_t record[2 * DICT_COUNT];
    for (size_t which = 0; which < DICT_COUNT; which++) {
        const struct dictionary_writer *dictionary = &defined->dictionaries[which];
        record[2 * which] = extents[which].first = dictionary->written + 1;
        record[2 * which + 1] = extents[which].count = dictionary->count - dictionary->written;
    }
    encoder_record(encoder, COLUMN_EXTENTS, record, COUNT_OF(record));

    for (enum dictionary which = 0; which < DICT_COUNT; which++) {
        struct dictionary_writer *dictionary = &defined->dictionaries[which];
        const struct dictionary_schema *schema = &dictionary_schemas[which];
        encoder_bytes(encoder, schema->first_column, &dictionary->strings);
        dictionary->strings.size = 0;
        for (unsigned field = 0; field < schema->field_count; field++) {
            uint64_t *values = dictionary->fields[field].items;
            field_encode(extents, which, field, values);
            encoder_numbers(encoder, schema->first_column + field, values, extents[which].count);
            dictionary->fields[field].count = 0;
        }
        dictionary->written = dictionary->count;
    }
}

void definitions_free(struct definitions *defined)
{
    for (enum dictionary which = 0; which < DICT_COUNT; which++) {
        struct dictionary_writer *dictionary = &defined->dictionaries[which];
        array_free(&dictionary->file_ids);
        array_free(&dictionary->anchors);
        for (unsigned field = 0; field < MOST_FIELDS; field++)
            array_free(&dictionary->fields[field]);
        buffer_free(&dictionary->strings);
    }
    interner_free(&defined->mappings);
    array_free(&defined->biases);
    array_free(&defined->path);
    *defined = (struct definitions){0};
}
