/*
 * The bounded cursor that does all decoding. A read past the end gives 0, "" or NULL and sets
 * `failed` for good, so a parser reads a whole record and checks once.
 */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const uint8_t *at;
    size_t left;
    bool big_endian; /* of fixed-width integers */
    bool failed;
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
    return (struct cursor){.at = bytes ? bytes : (const void *)"", .left = size};
}

static inline void cursor_fail(struct cursor *cursor)
{
    cursor->failed = true;
    cursor->left = 0;
}

static inline const uint8_t *cursor_bytes(struct cursor *cursor, uint64_t size)
{
    if (size > cursor->left) {
        cursor_fail(cursor);
        return NULL;
    }
    const uint8_t *start = cursor->at;
    cursor->at += size;
    cursor->left -= (size_t)size;
    return start;
}

/* A cursor over the next `size` bytes, which the outer one passes. */
static inline struct cursor cursor_slice(struct cursor *cursor, uint64_t size)
{
    const uint8_t *start = cursor_bytes(cursor, size);
    struct cursor slice = cursor_over(start, start ? (size_t)size : 0);
    slice.big_endian = cursor->big_endian;
    slice.failed = cursor->failed;
    return slice;
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
    const uint8_t *byte = cursor_bytes(cursor, 1);
    return byte ? *byte : 0;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
    const uint8_t *b = cursor_bytes(cursor, 2);
    if (!b)
        return 0;
    return (uint16_t)(cursor->big_endian ? b[0] << 8 | b[1] : b[1] << 8 | b[0]);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    const uint8_t *b = cursor_bytes(cursor, 4);
    if (!b)
        return 0;
    if (cursor->big_endian)
        return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
    return (uint32_t)b[3] << 24 | (uint32_t)b[2] << 16 | (uint32_t)b[1] << 8 | b[0];
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t first = cursor_u32(cursor);
    uint64_t second = cursor_u32(cursor);
    if (cursor->failed)
        return 0;
    return cursor->big_endian ? first << 32 | second : second << 32 | first;
}

/* Unsigned LEB128 of at most 64 bits. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->left; shift += 7) {
        uint8_t byte = cursor_u8(cursor);
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor_fail(cursor);
    return 0;
}

/* A NUL-terminated string, in place. */
static inline const char *cursor_string(struct cursor *cursor)
{
    const uint8_t *end = cursor->left ? memchr(cursor->at, 0, cursor->left) : NULL;
    if (!end) {
        cursor_fail(cursor);
        return "";
    }
    return (const char *)cursor_bytes(cursor, (size_t)(end - cursor->at) + 1);
}

#endif
