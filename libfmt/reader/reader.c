/* The reader's public functions. */
#include "reader/reader.h"

enum tally_status tally_reader_open(struct tally_reader **reader, tally_read_fn *read,
                                    void *context)
{
    *reader = NULL;
    if (!read)
        return TALLY_MISUSE;
    struct tally_reader *opened = malloc(sizeof *opened);
    if (!opened)
        return TALLY_NO_MEMORY;
    *opened = (struct tally_reader){.scanner = {read, context}, .wanted = TALLY_FIELD_ALL};
    failure_clear(&opened->decoder.failure);
    *reader = opened;
    return TALLY_OK;
}

void tally_reader_close(struct tally_reader *reader)
{
    if (!reader)
        return;
    scanner_free(&reader->scanner);
    columns_free(&reader->decoder);
    run_state_free(&reader->state);
    dictionaries_free(&reader->held);
    batch_reader_free(&reader->batch);
    free(reader);
}

void tally_reader_want(struct tally_reader *reader, uint32_t fields)
{
    reader->wanted = fields & TALLY_FIELD_ALL;
}

enum tally_status tally_reader_next(struct tally_reader *reader, const struct tally_item **item)
{
    reader->has_item = false;
    while (!reader->stopped && !reader->has_item)
        reader_step(reader);
    *item = reader->stopped ? NULL : &reader->item;
    return reader->stopped;
}

const struct tally_error *tally_reader_error(const struct tally_reader *reader)
{
    return &reader->decoder.failure.error;
}

#define ENTRY(array, id) ((id) && (id) <= (array).count ? &(array).items[(id)-1] : NULL)

const struct tally_module *tally_reader_module(const struct tally_reader *reader, uint32_t id)
{
    const struct module_entry *entry = ENTRY(reader->held.modules, id);
    return entry ? &entry->module : NULL;
}

const struct tally_location *tally_reader_location(const struct tally_reader *reader, uint32_t id)
{
    return ENTRY(reader->held.locations, id);
}

const struct tally_stack *tally_reader_stack(const struct tally_reader *reader, uint32_t id)
{
    return ENTRY(reader->held.stacks, id);
}

const struct tally_thread *tally_reader_thread(const struct tally_reader *reader, uint32_t id)
{
    return ENTRY(reader->held.threads, id);
}

uint32_t tally_reader_count(const struct tally_reader *reader, enum tally_dictionary dictionary)
{
    const struct dictionaries *held = &reader->held;
    switch (dictionary) {
    case TALLY_DICTIONARY_FUNCTIONS:
        return (uint32_t)held->strings[DICT_NAMES].count;
    case TALLY_DICTIONARY_MODULES:
        return (uint32_t)held->modules.count;
    case TALLY_DICTIONARY_LOCATIONS:
        return (uint32_t)held->locations.count;
    case TALLY_DICTIONARY_STACKS:
        return (uint32_t)held->stacks.count;
    case TALLY_DICTIONARY_THREADS:
        return (uint32_t)held->threads.count;
    }
    return 0;
}
