/* Counter values as read(2) gives them, and as SAMPLE and READ records hold them. */
#ifndef ABI_VALUES_H
#define ABI_VALUES_H

#include "abi/constants.h"
#include "base/cursor.h"

/* 64-bit words, left where they are: in any byte order and at any alignment. */
struct abi_words {
    const uint8_t *bytes;
    size_t count;
    bool big_endian;
};

/* `index` must be below words->count. */
static inline uint64_t abi_word(const struct abi_words *words, size_t index)
{
    struct cursor cursor = {words->bytes + 8 * index, 8, words->big_endian, false};
    return cursor_u64(&cursor);
}

/* Takes `count` words from the cursor; none if it fails. */
static inline struct abi_words abi_words_take(struct cursor *cursor, uint64_t count)
{
    const uint8_t *bytes = cursor_bytes(cursor, count > UINT64_MAX / 8 ? UINT64_MAX : count * 8);
    return (struct abi_words){bytes, bytes ? (size_t)count : 0, cursor->big_endian};
}

/* Here and below, a field that read_format does not ask for is 0. */
struct abi_value {
    uint64_t value;
    uint64_t id;
    uint64_t lost;
};

struct abi_values {
    uint64_t time_enabled;
    uint64_t time_running;
    size_t count; /* the group's size under ABI_FORMAT_GROUP, leader first; else 1 */
    /* For abi_values_at. */
    uint64_t read_format;
    struct abi_words words;
};

/* On bytes that are too few the cursor fails and `count` is 0. The values point into the bytes. */
void abi_values_decode(struct cursor *cursor, uint64_t read_format, struct abi_values *values);

/* `index` must be below values->count. */
struct abi_value abi_values_at(const struct abi_values *values, size_t index);

#endif
