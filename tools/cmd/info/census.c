#include "cmd/info/census.h"

#include "support/memory.h"

static void fit_segment(struct module_census *census, const struct tally_reader *reader)
{
    size_t count = (size_t)tally_reader_count(reader, TALLY_DICTIONARY_MODULES) + 1;
    must(array_resize(&census->in_segment, count));
}

static void count_samples(struct module_census *census, const struct input_item *item)
{
    fit_segment(census, item->reader);
    for (size_t row = 0; row < item->samples->count; row++) {
        const struct tally_stack *stack =
            tally_reader_stack(item->reader, item->samples->stack[row]);
        if (!stack)
            continue;
        const struct tally_location *leaf = tally_reader_location(item->reader, stack->location);
        census->in_segment.items[leaf->module].samples++;
        census->in_segment.items[leaf->module].named_samples += leaf->function[0] != '\0';
    }
}

static struct module_count *entry_for(struct module_census *census,
                                      const struct tally_module *module)
{
    /* The key's own bytes then serve as the strings. */
    struct buffer key = {0};
    buffer_add(&key, module->path, strlen(module->path) + 1);
    buffer_add(&key, module->build_id, strlen(module->build_id) + 1);
    buffer_add_varint(&key, module->kind);
    buffer_add_varint(&key, module->offset_kind);
    uint32_t number;
    must(!key.failed);
    must(interner_add(&census->keys, key.bytes, key.size, &number));
    buffer_free(&key);
    if (number == census->modules.count) {
        struct module_count entry = {*module};
        entry.module.path = interner_key(&census->keys, number);
        entry.module.build_id = entry.module.path + strlen(module->path) + 1;
        must(array_push(&census->modules, entry));
    }
    return &census->modules.items[number];
}

static void end_segment(struct module_census *census, const struct tally_reader *reader)
{
    fit_segment(census, reader);
    for (uint32_t id = 1; id < census->in_segment.count; id++) {
        struct module_count *entry = entry_for(census, tally_reader_module(reader, id));
        entry->samples += census->in_segment.items[id].samples;
        entry->named_samples += census->in_segment.items[id].named_samples;
    }
    census->in_segment.count = 0;
}

static int by_samples(const void *left, const void *right)
{
    const struct module_count *a = left;
    const struct module_count *b = right;
    if (a->samples != b->samples)
        return a->samples > b->samples ? -1 : 1;
    int order = strcmp(a->module.path, b->module.path);
    if (!order)
        order = strcmp(a->module.build_id, b->module.build_id);
    if (!order)
        order = (a->module.kind > b->module.kind) - (a->module.kind < b->module.kind);
    return order ? order : a->module.offset_kind < b->module.offset_kind ? -1 : 1;
}

void census_take(struct module_census *census, const struct input_item *item)
{
    if (item->kind == TALLY_ITEM_RUN_BEGIN)
        census_free(census);
    else if (item->kind == TALLY_ITEM_SAMPLES)
        count_samples(census, item);
    else if (item->kind == TALLY_ITEM_SEGMENT_END)
        end_segment(census, item->reader);
    else if (item->kind == TALLY_ITEM_RUN_END && census->modules.count)
        qsort(census->modules.items, census->modules.count, sizeof *census->modules.items,
              by_samples);
}

void census_free(struct module_census *census)
{
    array_free(&census->modules);
    array_free(&census->in_segment);
    interner_free(&census->keys);
}
