#include "base/cursor.h"
#include "base/interner.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "support/memory.h"

static bool holds(const struct hash_index *index, uint32_t hash, uint32_t value)
{
    struct hash_probe probe = hash_index_probe(index, hash);
    for (uint32_t found; hash_probe_next(&probe, &found);)
        if (found == value)
            return true;
    return false;
}

static void test_removal(void)
{
    enum { VALUES = 300, HASHES = 37 };
    struct hash_index index = {0};
    bool present[VALUES] = {0};
    unsigned wrong = 0;
    uint64_t seed = 1;
    for (int step = 0; step < 20000; step++) {
        uint32_t value = (uint32_t)seeded_below(&seed, VALUES);
        uint32_t hash = hash_pair(value % HASHES, 0);
        wrong += holds(&index, hash, value) != present[value];
        if (present[value])
            hash_index_remove(&index, hash, value);
        else
            must(hash_index_add(&index, hash, value));
        present[value] = !present[value];
    }
    is_number(wrong, 0, "colliding values stay findable as others come and go");
    hash_index_free(&index);
}

static void test_interner(void)
{
    struct interner interner = {0};
    unsigned wrong = 0;
    for (uint64_t step = 0; step < 10000; step++) {
        uint64_t key = step % 5000 * 4096;
        uint32_t number;
        must(interner_add(&interner, &key, sizeof key, &number));
        wrong += number != step % 5000 || *(const uint64_t *)interner_key(&interner, number) != key;
    }
    is_number(wrong, 0, "keys are numbered in the order first seen");
    interner_free(&interner);
}

static void test_cursor(void)
{
    struct cursor cursor = cursor_over("\xe5\x8e\x26\x01\x02\x01\x02\x03", 8);
    is_number(cursor_varint(&cursor), 624485, "a varint is LEB128");
    is_number(cursor_u16(&cursor), 0x0201, "integers are little-endian by default");
    cursor.big_endian = true;
    is_number(cursor_u16(&cursor), 0x0102, "or big-endian on request");
    ok(cursor_u32(&cursor) == 0 && cursor.failed, "a read past the end gives 0 and fails");

    cursor = cursor_over("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", 10);
    ok(cursor_varint(&cursor) == 0 && cursor.failed, "a varint of 65 bits fails");
    cursor = cursor_over("abc", 3);
    ok(!*cursor_string(&cursor) && cursor.failed, "a string without its NUL fails");
}

int main(void)
{
    test_removal();
    test_interner();
    test_cursor();
    return done_testing();
}
