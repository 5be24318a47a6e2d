#include "symbols/build_id.h"

#include "base/cursor.h"
#include "support/memory.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

#define PERF_BUILD_ID_DIGITS 40

static bool is_all_zeros(const char *digits)
{
    return digits[strspn(digits, "0")] == '\0';
}

void build_id_format(const void *bytes, size_t size, char text[BUILD_ID_TEXT_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    const uint8_t *id = bytes;
    if (size > BUILD_ID_MAX_BYTES)
        size = 0;
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = digits[id[i] >> 4];
        text[2 * i + 1] = digits[id[i] & 15];
    }
    text[2 * size] = '\0';
    if (is_all_zeros(text))
        text[0] = '\0';
}

bool build_id_matches(const char *recorded, const char *actual)
{
    if (!*recorded || !*actual)
        return false;
    if (strlen(recorded) != PERF_BUILD_ID_DIGITS)
        return strcmp(recorded, actual) == 0;
    size_t common = strnlen(actual, PERF_BUILD_ID_DIGITS);
    return strncmp(recorded, actual, common) == 0 && is_all_zeros(recorded + common);
}

void build_id_from_notes(const void *notes, size_t size, bool big_endian,
                         char text[BUILD_ID_TEXT_SIZE])
{
    struct cursor cursor = cursor_over(notes, size);
    cursor.big_endian = big_endian;
    text[0] = '\0';
    while (cursor.left) {
        uint32_t name_size = cursor_u32(&cursor);
        uint32_t content_size = cursor_u32(&cursor);
        uint32_t type = cursor_u32(&cursor);
        const uint8_t *name = cursor_bytes(&cursor, name_size);
        cursor_bytes(&cursor, -name_size & 3);
        const uint8_t *content = cursor_bytes(&cursor, content_size);
        if (cursor.failed)
            return;
        if (type == NT_GNU_BUILD_ID && name_size == sizeof ELF_NOTE_GNU &&
            memcmp(name, ELF_NOTE_GNU, name_size) == 0) {
            build_id_format(content, content_size, text);
            return;
        }
        cursor_bytes(&cursor, -content_size & 3);
    }
}

void build_id_of_kernel(const char *module, char text[BUILD_ID_TEXT_SIZE])
{
    char *path = module ? must_format("/sys/module/%s/notes/.note.gnu.build-id", module)
                        : must_copy("/sys/kernel/notes");
    FILE *file = fopen(path, "rbe");
    free(path);
    text[0] = '\0';
    if (!file)
        return;
    uint8_t notes[4096];
    size_t size = fread(notes, 1, sizeof notes, file);
    fclose(file);
    build_id_from_notes(notes, size, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, text);
}
