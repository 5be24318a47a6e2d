#include "base/buffer.h"

#include "base/array.h"

#include <stdio.h>

enum { LONGEST_VARINT = 10 };

bool buffer_grow(struct buffer *buffer, size_t more)
{
    if (more > SIZE_MAX / 2 ||
        !array_grow(&buffer->bytes, &buffer->capacity, buffer->size + more + 1, 1)) {
        buffer->failed = true;
        return false;
    }
    return true;
}

void buffer_add_varint(struct buffer *buffer, uint64_t value)
{
    uint8_t *room = buffer_room(buffer, LONGEST_VARINT);
    if (!room)
        return;
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        room[size++] = (uint8_t)(value | 0x80);
    room[size++] = (uint8_t)value;
    buffer->size += size;
}

void buffer_add_fixed(struct buffer *buffer, uint64_t value, unsigned width)
{
    for (; width; width--, value >>= 8)
        buffer_add_byte(buffer, (uint8_t)value);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list measuring;
    va_copy(measuring, arguments);
    int size = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    char *room = size < 0 ? NULL : (char *)buffer_room(buffer, (size_t)size + 1);
    if (room && vsnprintf(room, (size_t)size + 1, format, arguments) == size)
        buffer->size += (size_t)size;
    else
        buffer->failed = true;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

char *buffer_text(struct buffer *buffer)
{
    uint8_t *end = buffer_room(buffer, 1);
    if (!end || buffer->failed)
        return NULL;
    *end = 0;
    return (char *)buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
