#include "lib/feed.h"

#include "lib/tap.h"
#include "lib/transcript.h"
#include "support/clock.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

static void insist(bool succeeded, const struct feed *feed)
{
    if (succeeded)
        return;
    printf("Bail out! %s\n", feed->writer ? tally_writer_error(feed->writer)->message : "");
    exit(1);
}

void feed_begin(struct feed *feed)
{
    feed->time = (uint64_t)clock_now_ns(CLOCK_MONOTONIC);
    feed->attr.size = sizeof feed->attr;
    feed->attr.flags |= ABI_ATTR_USE_CLOCKID;
    feed->attr.clockid = CLOCK_MONOTONIC;
    feed->attr.sample_type |=
        ABI_SAMPLE_IP | ABI_SAMPLE_TID | ABI_SAMPLE_TIME | ABI_SAMPLE_CPU | ABI_SAMPLE_CALLCHAIN;
    struct tally_event leader = {.size = sizeof leader,
                                 .name = "leader",
                                 .flags = TALLY_EVENT_SAMPLED,
                                 .fields = ingest_fields(&feed->attr, FEED_MEMBERS),
                                 .granted = &feed->attr};
    struct tally_event member = {
        .size = sizeof member, .name = "member", .flags = TALLY_EVENT_GROUP_MEMBER};
    const struct tally_event *events[] = {&leader, &member, &member};
    feed->run = must_have(tally_run_copy(&(struct tally_run){.size = sizeof *feed->run,
                                                             .id = {1},
                                                             .clock_origin_ns = feed->time,
                                                             .events = events,
                                                             .event_count = COUNT_OF(events)}));
    insist(tally_writer_open(&feed->writer, write_to_buffer, &feed->bytes, NULL) == TALLY_OK, feed);
    insist(tally_writer_begin_run(feed->writer, feed->run) == TALLY_OK, feed);
    feed->binaries = binaries_open(&feed->options);
    feed->ingest = ingest_open(&(struct ingest_options){feed->writer, feed->run, feed->binaries});
}

void feed_record(struct feed *feed, uint32_t event, struct abi_record record)
{
    record.stamp.known = ABI_SAMPLE_TID | ABI_SAMPLE_TIME | ABI_SAMPLE_CPU;
    record.stamp.time = feed->time += 1000;
    insist(ingest_record(feed->ingest, event, &record), feed);
}

void feed_mapping(struct feed *feed, struct abi_mmap mapping)
{
    uint16_t mode = mapping.pid == -1 ? ABI_MISC_KERNEL : ABI_MISC_USER;
    mapping.tid = mapping.pid;
    feed_record(feed, 0, (struct abi_record){{ABI_RECORD_MMAP2, mode}, .mmap = mapping});
}

void feed_map(struct feed *feed, int32_t pid, uint64_t start, uint64_t length, const char *path)
{
    feed_mapping(feed, (struct abi_mmap){pid, pid, start, length, 0, path, .executable = true});
}

void feed_comm(struct feed *feed, int32_t pid, int32_t tid, const char *name, bool exec)
{
    feed_record(feed, 0, (struct abi_record){{ABI_RECORD_COMM}, .comm = {pid, tid, name, exec}});
}

void feed_fork(struct feed *feed, int32_t parent, int32_t pid, int32_t tid)
{
    feed_record(feed, 0,
                (struct abi_record){{ABI_RECORD_FORK}, .task = {pid, parent, tid, parent}});
}

void feed_exit(struct feed *feed, int32_t pid, int32_t tid)
{
    feed_record(feed, 0, (struct abi_record){{ABI_RECORD_EXIT}, .task = {pid, 1, tid, 1}});
}

void feed_chain(struct feed *feed, int32_t pid, uint16_t mode, uint64_t ip, struct abi_words chain)
{
    feed_record(feed, 0,
                (struct abi_record){{ABI_RECORD_SAMPLE, mode},
                                    {.pid = pid, .tid = pid},
                                    .sample = {.ip = ip, .callchain = chain}});
}

void feed_hit(struct feed *feed, int32_t pid, int32_t tid, uint64_t ip)
{
    feed_record(feed, 0,
                (struct abi_record){
                    {ABI_RECORD_SAMPLE, ABI_MISC_USER}, {.pid = pid, .tid = tid}, .sample.ip = ip});
}

static void add_stack(struct buffer *line, const struct tally_reader *reader, uint32_t id)
{
    if (!id)
        return;
    const struct tally_stack *stack = tally_reader_stack(reader, id);
    add_stack(line, reader, stack->parent);
    const struct tally_location *location = tally_reader_location(reader, stack->location);
    const struct tally_module *module = tally_reader_module(reader, location->module);
    const char *slash = module ? strrchr(module->path, '/') : NULL;
    if (location->flags & TALLY_LOCATION_TRUNCATED)
        buffer_add_text(line, ";[truncated]");
    else if (*location->function)
        buffer_printf(line, ";%s", location->function);
    else if (module)
        buffer_printf(line, ";%s+0x%" PRIx64, slash ? slash + 1 : module->path, location->offset);
    else
        buffer_printf(line, ";0x%" PRIx64, location->offset);
    if (location->flags & TALLY_LOCATION_RETURN)
        buffer_add_byte(line, '^');
}

static void add_samples(struct feed *feed, const struct tally_reader *reader,
                        const struct tally_samples *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        struct buffer line = {0};
        buffer_add_text(&line, tally_reader_thread(reader, rows->thread[i])->comm);
        add_stack(&line, reader, rows->stack[i]);
        struct fed_sample sample = {must_have(buffer_text(&line)), rows->known[i], rows->period[i],
                                    rows->data_address[i], rows->weight[i]};
        for (size_t member = 0; member < FEED_MEMBERS && (sample.known & TALLY_FIELD_COUNTS);
             member++)
            sample.counts[member] = rows->counts[member + 1][i];
        must(array_push(&feed->samples, sample));
    }
}

void feed_end(struct feed *feed)
{
    struct tally_outcome outcome = {.size = sizeof outcome};
    insist(ingest_write_notes(feed->ingest), feed);
    insist(tally_writer_end_run(feed->writer, &outcome) == TALLY_OK, feed);

    FILE *file = must_have(fmemopen(feed->bytes.bytes, feed->bytes.size, "rb"));
    struct tally_reader *reader;
    insist(tally_reader_open(&reader, tally_read_stdio, file) == TALLY_OK, feed);
    for (const struct tally_item *item; tally_reader_next(reader, &item) == TALLY_OK;) {
        if (item->kind == TALLY_ITEM_SAMPLES)
            add_samples(feed, reader, item->samples);
        for (size_t i = 0; item->kind == TALLY_ITEM_RUN_END && i < item->summary->note_count; i++)
            buffer_printf(&feed->note_keys, "%s ", item->summary->notes[i].key);
    }
    tally_reader_close(reader);
    fclose(file);
}

void next_is(struct feed *feed, const char *expected, const char *name)
{
    size_t at = feed->checked++;
    is_text(at < feed->samples.count ? feed->samples.items[at].line : "no sample", expected, "%s",
            name);
}

void feed_free(struct feed *feed)
{
    ingest_close(feed->ingest);
    binaries_close(feed->binaries);
    tally_writer_close(feed->writer);
    tally_run_free(feed->run);
    for (size_t i = 0; i < feed->samples.count; i++)
        free(feed->samples.items[i].line);
    array_free(&feed->samples);
    buffer_free(&feed->bytes);
    buffer_free(&feed->note_keys);
}
