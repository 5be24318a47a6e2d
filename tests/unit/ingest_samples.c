/* From a SAMPLE record to its stack and its values. */
#include "lib/feed.h"
#include "lib/scratch_file.h"
#include "lib/seeded.h"
#include "lib/tap.h"

#include <inttypes.h>

#define USER ABI_CONTEXT_USER
#define KERNEL ABI_CONTEXT_KERNEL

static void begin_with_program(struct feed *feed)
{
    feed_begin(feed);
    feed_comm(feed, 1, 1, "p", true);
    feed_map(feed, 1, 0x1000, 0x1000, "/none/a");
}

static void user_chain(struct feed *feed, uint64_t ip, struct abi_words chain)
{
    feed_chain(feed, 1, ABI_MISC_USER, ip, chain);
}

static void test_user_chains(void)
{
    struct feed feed = {.attr.sample_max_stack = 5};
    begin_with_program(&feed);
    user_chain(&feed, 0x1001, WORDS(USER, 0x1001, 0x1002, 0x2000));
    user_chain(&feed, 0x1001, WORDS(USER, 0x1001, 0x1002, 0));
    user_chain(&feed, 0x1001, WORDS(USER, 0x1001, 0x1002, 0x7777, 0x1003));
    user_chain(&feed, 0x7777, WORDS(USER, 0x7777, 0x1002));
    user_chain(&feed, 0x1001, WORDS(USER, 0x1001, 0x1002, 0x1002, 0x1002, 0x1002));
    user_chain(&feed, 0x1009, WORDS(KERNEL, 0xf001, USER, 0x1001, 0x1002));
    user_chain(&feed, 0x1001, WORDS(USER));
    feed_chain(&feed, 1, ABI_MISC_GUEST_USER, 0x1001, WORDS(ABI_CONTEXT_GUEST_USER, 0x1001));
    feed_map(&feed, 1, 0x7000, 0x1000, "/none/b");
    user_chain(&feed, 0x1001, WORDS(USER, 0x1001, 0x1002, 0x7777, 0x1003));
    feed_end(&feed);
    next_is(&feed, "p;a+0x1000^;a+0x2^;a+0x1",
            "callers are return addresses, even at a mapping's end");
    next_is(&feed, "p;a+0x2^;a+0x1", "a return address of 0 ends a stack");
    next_is(&feed, "p;[truncated];a+0x2^;a+0x1", "garbage is dropped, with all beyond it");
    next_is(&feed, "p;a+0x2^;0x7777", "the sampled address stays, mapped or not");
    next_is(&feed, "p;[truncated];a+0x2^;a+0x2^;a+0x2^;a+0x2^;a+0x1", "the depth limit is marked");
    next_is(&feed, "p;a+0x2^;a+0x9", "a precise address replaces where the interrupt landed");
    next_is(&feed, "p;a+0x1", "an empty chain leaves the sampled address");
    next_is(&feed, "p;0x1001", "a guest's address is not looked up in the host's mappings");
    next_is(&feed, "p;a+0x3^;b+0x777^;a+0x2^;a+0x1",
            "what was garbage is a caller once it is mapped");
    feed_free(&feed);
}

static void feed_kernel_samples(struct feed *feed)
{
    begin_with_program(feed);
    feed_mapping(feed,
                 (struct abi_mmap){-1, -1, 0xe000, 0x2000, 0xe000, "[kernel.kallsyms]_text", true});
    feed_chain(feed, 1, ABI_MISC_KERNEL, 0xe110, WORDS(KERNEL, 0xe110, 0xe210, USER, 0x1005));
    feed_hit(feed, 1, 1, 0x1001);
    feed_chain(feed, 1, ABI_MISC_KERNEL, 0xe110,
               WORDS(KERNEL, 0xe110, 0xe100, USER, 0x1005, 0x1006));
    feed_chain(feed, 1, ABI_MISC_KERNEL, 0xe110, WORDS(USER, 0x1005));
    feed_chain(feed, 1, ABI_MISC_KERNEL, 0xe110,
               WORDS(KERNEL, 0xe110, ABI_CONTEXT_USER_DEFERRED, 0x1005));
    feed_record(
        feed, 0,
        (struct abi_record){{ABI_RECORD_KSYMBOL}, .ksymbol = {0xe100, 0x20, .name = "bpf_prog"}});
    feed_chain(feed, 1, ABI_MISC_KERNEL, 0xe110, WORDS(KERNEL, 0xe110));
    feed_end(feed);
}

static void test_kernel_chains(void)
{
    static const char table[] = "a000 T _text\na080 T entry\na100 T fault\na200 T bprm_execve\n"
                                "a300 T last\na400 T _etext\n";
    char *path = scratch_path();
    scratch_write(path, "w", table, strlen(table));
    struct feed feed = {.options.kallsyms = path};
    feed_kernel_samples(&feed);
    next_is(&feed, "p;[truncated];bprm_execve^;fault",
            "inside exec, user frames are the old program's");
    next_is(&feed, "p;a+0x1", "until the new one runs");
    next_is(&feed, "p;a+0x6^;a+0x5;entry^;fault",
            "a return address takes the name of the byte before");
    next_is(&feed, "p;a+0x5;fault", "a chain without kernel frames still ends in the sampled one");
    next_is(&feed, "p;[truncated];fault", "a deferred chain's cookie is no frame");
    next_is(&feed, "p;bpf_prog", "code that the kernel announces takes over its addresses");
    feed_free(&feed);
    scratch_remove(path);

    feed = (struct feed){0};
    feed_kernel_samples(&feed);
    contains(feed.samples.items[3].line, "[kernel.kallsyms]+0xe110",
             "an unknown kernel gets no names");
    contains(buffer_text(&feed.note_keys), "names.kernel", "and the run says why");
    feed_free(&feed);
}

static void test_depth_of_format(void)
{
    enum { DEPTH = 6000 };
    uint64_t *words = must_alloc(DEPTH, sizeof *words);
    for (size_t i = 0; i < DEPTH; i++)
        words[i] = i ? 0x1002 : 0x1001;
    struct feed feed = {0};
    begin_with_program(&feed);
    user_chain(&feed, 0x1001,
               (struct abi_words){(uint8_t *)words, DEPTH, abi_host_is_big_endian()});
    feed_end(&feed);
    const char *line = feed.samples.items[0].line;
    ok(strstr(line, "p;[truncated];a+0x2^") == line && strcmp(strrchr(line, ';'), ";a+0x1") == 0,
       "a stack too deep for the format keeps its inner frames");
    feed_free(&feed);
    free(words);
}

/* Enough distinct stacks to crowd the writer, from few enough addresses to keep the caches busy. */
static void test_caches(void)
{
    enum { SAMPLES = 25000, DEPTH = 40 };
    ARRAY(char *) expected = {0};
    struct feed feed = {0};
    begin_with_program(&feed);
    uint64_t seed = 1, words[DEPTH] = {0};
    bool crowded = false;
    for (size_t i = 0; i < SAMPLES; i++) {
        for (size_t at = i && i % 3 == 0 ? seeded_below(&seed, DEPTH) : DEPTH; at--;)
            words[at] = seeded_below(&seed, 400) ? 0x1001 + seeded_below(&seed, 4) : 0x7777;
        words[0] = 0x1001;
        size_t believable = 0;
        while (believable < DEPTH && words[believable] != 0x7777)
            believable++;
        struct buffer line = {0};
        buffer_add_text(&line, believable < DEPTH ? "p;[truncated]" : "p");
        while (believable--)
            buffer_printf(&line, ";a+0x%" PRIx64 "%s", words[believable] - 0x1000,
                          believable ? "^" : "");
        must(array_push(&expected, must_have(buffer_text(&line))));
        user_chain(&feed, 0x1001,
                   (struct abi_words){(uint8_t *)words, DEPTH, abi_host_is_big_endian()});
        crowded |= tally_writer_is_crowded(feed.writer);
    }
    ok(crowded && !tally_writer_is_crowded(feed.writer), "a crowded writer is made to forget");
    feed_end(&feed);
    size_t right = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        right +=
            i < feed.samples.count && strcmp(feed.samples.items[i].line, expected.items[i]) == 0;
        free(expected.items[i]);
    }
    is_number(right, SAMPLES, "no cache changes a stack, before or after that");
    array_free(&expected);
    feed_free(&feed);
}

static void group_sample(struct feed *feed, int32_t tid, uint32_t cpu, struct abi_words words)
{
    struct abi_record record = {{ABI_RECORD_SAMPLE, ABI_MISC_USER},
                                {.pid = 1, .tid = tid, .cpu = cpu},
                                .sample = {.addr = 0xda7a, .weight = 31}};
    struct cursor cursor = {words.bytes, 8 * words.count, words.big_endian};
    abi_values_decode(&cursor, feed->attr.read_format, &record.sample.values);
    feed_record(feed, 0, record);
}

static void test_values(bool inherited)
{
    struct feed feed = {
        .attr = {.sample_period = 100,
                 .flags = inherited ? TALLY_ATTR_INHERIT : 0,
                 .sample_type = ABI_SAMPLE_READ | ABI_SAMPLE_ADDR | ABI_SAMPLE_WEIGHT,
                 .read_format = ABI_FORMAT_GROUP | ABI_FORMAT_ID}};
    feed_begin(&feed);
    group_sample(&feed, 1, 0, WORDS(3, 100, 71, 10, 72, 1000, 73));
    group_sample(&feed, 1, 1, WORDS(3, 100, 81, 4, 82, 400, 83));
    group_sample(&feed, 1, 0, WORDS(3, 200, 71, 25, 72, 1001, 73));
    group_sample(&feed, 2, 0, WORDS(3, 300, 71, 30, 72, 1001, 73));
    group_sample(&feed, 2, 0, WORDS(3, 400, 71, 29, 72, 1001, 73));
    feed_record(&feed, 0, (struct abi_record){{ABI_RECORD_THROTTLE}});
    const struct ingest_tally *tally = ingest_tally(feed.ingest, 0);
    ok(tally->samples == 5 && tally->sampled == 500 && tally->throttles == 1,
       "samples, periods and throttles are tallied");
    feed_end(&feed);
    const struct fed_sample *samples = feed.samples.items;
    ok(samples[0].period == 100 && samples[0].data_address == 0xda7a && samples[0].weight == 31,
       "a sample has the fixed period, its data address and its weight");
    is_number(samples[1].counts[0], 4, "each CPU's counters start from 0");
    ok(samples[2].counts[0] == 15 && samples[2].counts[1] == 1, "members get their increments");
    is_number(samples[3].counts[0], inherited ? 30 : 5, "threads %s",
              inherited ? "have inherited counters to themselves" : "share a CPU's counter");
    ok(!(samples[4].known & TALLY_FIELD_COUNTS), "a value that falls leaves them unknown");
    feed_free(&feed);
}

static bool looks_broken(struct abi_words chain)
{
    struct feed feed = {0};
    begin_with_program(&feed);
    for (int i = 0; i < 200; i++)
        user_chain(&feed, 0x1001, chain);
    bool broken = ingest_frame_pointers_look_broken(feed.ingest);
    feed_free(&feed);
    return broken;
}

int main(void)
{
    test_user_chains();
    test_kernel_chains();
    test_depth_of_format();
    test_caches();
    test_values(false);
    test_values(true);
    ok(looks_broken(WORDS(USER, 0x1001, 0x7777)), "chains without a caller look broken");
    ok(!looks_broken(WORDS(USER, 0x1001, 0x1002, 0x7777)), "garbage beyond real callers does not");
    return done_testing();
}
