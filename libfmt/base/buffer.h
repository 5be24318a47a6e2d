/*
 * Growing bytes or text. When memory is short an append does nothing but set `failed` for good,
 * so an encoder writes a whole record and checks once. A zeroed buffer is empty.
 */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

struct buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t more);

/* Room for `more` bytes after the end, or NULL. Add what you fill to `size`. */
static inline uint8_t *buffer_room(struct buffer *buffer, size_t more)
{
    if (more >= buffer->capacity - buffer->size && !buffer_grow(buffer, more))
        return NULL;
    return buffer->bytes + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *room = size ? buffer_room(buffer, size) : NULL;
    if (room) {
        memcpy(room, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    buffer_add(buffer, &byte, 1);
}

/* Without its NUL. */
static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

/* Unsigned LEB128. */
void buffer_add_varint(struct buffer *buffer, uint64_t value);

/* The low `width` bytes of the value, little-endian. */
void buffer_add_fixed(struct buffer *buffer, uint64_t value, unsigned width);

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The contents with a NUL after them, good until the next change. NULL if `failed`. */
char *buffer_text(struct buffer *buffer);

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

#endif
