/* Attrs and records that are laid out here by perf_event_open(2), in both byte orders. */
#include "abi/record.h"
#include "lib/tap.h"

#include <stdlib.h>

struct maker {
    struct buffer bytes;
    bool big_endian;
};

static void put(struct maker *maker, unsigned width, uint64_t value)
{
    for (unsigned i = 0; i < width; i++)
        buffer_add_byte(&maker->bytes,
                        (uint8_t)(value >> 8 * (maker->big_endian ? width - 1 - i : i)));
}

#define PUT_WORDS(maker, ...) \
    put_words(maker, (const uint64_t[]){__VA_ARGS__}, \
              sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_words(struct maker *maker, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(maker, 8, words[i]);
}

static void put_halves(struct maker *maker, uint32_t first, uint32_t second)
{
    put(maker, 4, first);
    put(maker, 4, second);
}

static struct maker begin_record(bool big_endian, uint32_t type, uint16_t misc)
{
    struct maker maker = {.big_endian = big_endian};
    put(&maker, 4, type);
    put(&maker, 2, misc);
    put(&maker, 2, 0);
    return maker;
}

static void set_size(struct maker *maker, size_t size)
{
    maker->bytes.size = 6;
    put(maker, 2, size);
    maker->bytes.size = size;
}

static const struct tally_attr EVERYTHING = {.sample_type = ABI_SAMPLE_KNOWN & ~ABI_SAMPLE_WEIGHT,
                                             .read_format = 31,
                                             .flags = ABI_ATTR_SAMPLE_ID_ALL,
                                             .branch_sample_type = ABI_SAMPLE_BRANCH_HW_INDEX |
                                                                   ABI_SAMPLE_BRANCH_COUNTERS,
                                             .sample_regs_user = 0x5,
                                             .sample_regs_intr = 0x7};

static struct maker make_sample(bool big_endian)
{
    struct maker maker = begin_record(big_endian, ABI_RECORD_SAMPLE, ABI_MISC_USER);
    PUT_WORDS(&maker, 77, 0x401000); /* identifier, IP */
    put_halves(&maker, 10, 11);
    PUT_WORDS(&maker, 5000, 0xdada, 77, 78); /* time, address, ID, stream */
    put_halves(&maker, 3, 0);
    PUT_WORDS(&maker, 250);                               /* period */
    PUT_WORDS(&maker, 2, 900, 800, 41, 77, 0, 42, 79, 6); /* a group's values */
    PUT_WORDS(&maker, 2, ABI_CONTEXT_USER, 0x401000);
    put_halves(&maker, 4, 0);                     /* raw */
    PUT_WORDS(&maker, 1, 0, 1, 2, 3, 4);          /* a branch, with index and counters */
    PUT_WORDS(&maker, ABI_REGS_64, 0xaa, 0xbb);   /* user registers */
    PUT_WORDS(&maker, 16, 0, 0, 8);               /* a stack that is half full */
    PUT_WORDS(&maker, UINT64_C(0x100020000002a)); /* three weights */
    PUT_WORDS(&maker, 1, 2, ABI_REGS_64, 1, 2, 3, 4, 5, 6, 7);
    PUT_WORDS(&maker, 8, 0); /* AUX */
    set_size(&maker, maker.bytes.size);
    return maker;
}

static void test_sample(bool big_endian)
{
    struct abi_layout layout = abi_layout_of(&EVERYTHING, big_endian);
    struct maker maker = make_sample(big_endian);
    const uint8_t *bytes = maker.bytes.bytes;
    size_t size = maker.bytes.size;
    struct abi_record record;
    const struct abi_sample *sample = &record.sample;
    if (!ok(abi_record_decode(&layout, bytes, size, &record), "a sample with every field decodes"))
        exit(done_testing());
    ok(record.stamp.pid == 10 && record.stamp.tid == 11 && record.stamp.time == 5000 &&
           record.stamp.cpu == 3 && sample->ip == 0x401000 && sample->addr == 0xdada,
       "it has its thread, time, CPU and addresses");
    struct abi_value member = abi_values_at(&sample->values, 1);
    ok(sample->values.time_running == 800 && member.value == 42 && member.id == 79 &&
           member.lost == 6,
       "it has its group's values");
    ok(abi_word(&sample->callchain, 1) == 0x401000 && abi_word(&sample->regs, 1) == 0xbb &&
           sample->stack_size == 8,
       "it has its callchain, registers and stack");
    ok(sample->weight == 42 && sample->aux_size == 8, "the fields behind skipped ones are found");
    uint64_t time = 0;
    uint64_t id = 0;
    ok(abi_peek_time(&layout, bytes, size, &time) && time == 5000 &&
           abi_peek_id(&layout, bytes, size, &id) && id == 77 &&
           abi_peek_period(&layout, bytes, size) == 250,
       "peeks give its time, ID and period");

    size_t accepted = 0;
    while (--size >= ABI_HEADER_SIZE) {
        set_size(&maker, size);
        accepted += abi_record_decode(&layout, maker.bytes.bytes, size, &record);
    }
    is_number(accepted, 0, "no shorter record passes for it");
    buffer_free(&maker.bytes);
}

static void test_mapping(bool big_endian)
{
    struct maker maker = begin_record(big_endian, ABI_RECORD_MMAP2, ABI_MISC_MMAP_BUILD_ID);
    put_halves(&maker, 10, 11);
    PUT_WORDS(&maker, 0x400000, 0x2000, 0x1000);
    buffer_add(&maker.bytes, "\x04\0\0\0abcd................", 24);
    put_halves(&maker, 5, 2);
    buffer_add(&maker.bytes, "/bin/sh", 8);
    put_halves(&maker, 10, 11);
    PUT_WORDS(&maker, 6000, 77, 78);
    put_halves(&maker, 3, 0);
    PUT_WORDS(&maker, 77);
    set_size(&maker, maker.bytes.size);

    struct abi_layout layout = abi_layout_of(&EVERYTHING, big_endian);
    struct abi_record record;
    uint64_t time = 0;
    ok(abi_record_decode(&layout, maker.bytes.bytes, maker.bytes.size, &record) &&
           record.mmap.file_offset == 0x1000 && record.mmap.build_id_size == 4 &&
           !memcmp(record.mmap.build_id, "abcd", 4) && !strcmp(record.mmap.path, "/bin/sh"),
       "a mapping has its offset, build ID and path");
    ok(abi_peek_time(&layout, maker.bytes.bytes, maker.bytes.size, &time) && time == 6000 &&
           record.stamp.time == 6000 && record.stamp.cpu == 3 && record.stamp.id == 77,
       "its trailer has its time, CPU and ID");
    buffer_free(&maker.bytes);
}

/* exclude_kernel, freq and precise_ip = 2, as each kind of compiler stores them. */
static void test_attr_flags(bool big_endian)
{
    uint8_t bytes[ABI_ATTR_SIZE_FIRST] = {0};
    static const uint8_t FLAGS[2][3] = {{0x20, 0x04, 0x01}, {0x04, 0x21, 0x00}};
    memcpy(bytes + 40, FLAGS[big_endian], sizeof FLAGS[0]);
    struct tally_attr attr;
    abi_attr_decode(bytes, sizeof bytes, big_endian, &attr);
    is_number(attr.flags,
              TALLY_ATTR_EXCLUDE_KERNEL | TALLY_ATTR_FREQ | 2 << ABI_ATTR_PRECISE_IP_SHIFT,
              "an attr's bit-fields keep their meaning");
}

int main(void)
{
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        test_sample(big_endian);
        test_mapping(big_endian);
        test_attr_flags(big_endian);
    }
    return done_testing();
}
