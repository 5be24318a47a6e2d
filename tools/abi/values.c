#include "abi/values.h"

static size_t words_for(uint64_t read_format, uint64_t bit)
{
    return read_format & bit ? 1 : 0;
}

static size_t time_words(uint64_t read_format)
{
    return words_for(read_format, ABI_FORMAT_TOTAL_TIME_ENABLED) +
           words_for(read_format, ABI_FORMAT_TOTAL_TIME_RUNNING);
}

static size_t value_words(uint64_t read_format)
{
    return 1 + words_for(read_format, ABI_FORMAT_ID) + words_for(read_format, ABI_FORMAT_LOST);
}

/*
 * The times always come second. A group is: count, times, then value, ID and lost for each member.
 * A lone event is: value, times, ID, lost.
 */
void abi_values_decode(struct cursor *cursor, uint64_t read_format, struct abi_values *values)
{
    *values = (struct abi_values){.read_format = read_format};
    bool is_group = read_format & ABI_FORMAT_GROUP;
    struct cursor head = *cursor;
    uint64_t first = cursor_u64(&head);
    uint64_t count = is_group ? first : 1;
    if (read_format & ABI_FORMAT_TOTAL_TIME_ENABLED)
        values->time_enabled = cursor_u64(&head);
    if (read_format & ABI_FORMAT_TOTAL_TIME_RUNNING)
        values->time_running = cursor_u64(&head);
    if (count > cursor->left) {
        cursor_fail(cursor);
        return;
    }
    values->words = abi_words_take(cursor, (is_group ? 1 : 0) + time_words(read_format) +
                                               count * value_words(read_format));
    values->count = cursor->failed ? 0 : (size_t)count;
}

struct abi_value abi_values_at(const struct abi_values *values, size_t index)
{
    uint64_t format = values->read_format;
    size_t at = 1 + time_words(format);
    struct abi_value value = {0};
    if (format & ABI_FORMAT_GROUP) {
        at += index * value_words(format);
        value.value = abi_word(&values->words, at++);
    } else {
        value.value = abi_word(&values->words, 0);
    }
    if (format & ABI_FORMAT_ID)
        value.id = abi_word(&values->words, at++);
    if (format & ABI_FORMAT_LOST)
        value.lost = abi_word(&values->words, at);
    return value;
}
