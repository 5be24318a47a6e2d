/*
 * Feeds made-up records to an ingest, and reads back what it wrote. Records are 1 us apart.
 *
 * A sample reads back as a line, "comm;root;...;leaf", where a frame is its function, or else
 * "FILE+0xOFFSET", or else its address. A return address has a ^ after it.
 */
#ifndef TESTS_FEED_H
#define TESTS_FEED_H

#include "base/array.h"
#include "base/buffer.h"
#include "ingest/ingest.h"

#define FEED_MEMBERS 2
#define WORDS(...) \
    ((struct abi_words){(const uint8_t *)(const uint64_t[]){__VA_ARGS__}, \
                        COUNT_OF(((uint64_t[]){__VA_ARGS__})), abi_host_is_big_endian()})

struct fed_sample {
    char *line;
    uint32_t known;
    uint64_t period;
    uint64_t data_address;
    uint64_t weight;
    uint64_t counts[FEED_MEMBERS];
};

/* Zero it, and set what you need of the first two fields. Event 0 leads FEED_MEMBERS others. */
struct feed {
    struct tally_attr attr; /* it always has IP, TID, TIME, CPU and CALLCHAIN */
    struct binaries_options options;

    struct binaries *binaries;
    struct ingest *ingest;
    uint64_t time; /* on CLOCK_MONOTONIC, from the present at feed_begin */
    struct tally_run *run;
    struct tally_writer *writer;
    struct buffer bytes;
    ARRAY(struct fed_sample) samples; /* filled by feed_end */
    struct buffer note_keys;          /* the same: each with a space after it */
    size_t checked;
};

void feed_begin(struct feed *feed);
void feed_end(struct feed *feed);
void feed_free(struct feed *feed);

/* Gives the record its time and the stamp's fields, all known. */
void feed_record(struct feed *feed, uint32_t event, struct abi_record record);

void feed_mapping(struct feed *feed, struct abi_mmap mapping);
void feed_map(struct feed *feed, int32_t pid, uint64_t start, uint64_t length, const char *path);
void feed_comm(struct feed *feed, int32_t pid, int32_t tid, const char *name, bool exec);
void feed_fork(struct feed *feed, int32_t parent, int32_t pid, int32_t tid);
void feed_exit(struct feed *feed, int32_t pid, int32_t tid);

/* `mode` is ABI_MISC_USER, say. */
void feed_chain(struct feed *feed, int32_t pid, uint16_t mode, uint64_t ip, struct abi_words chain);
void feed_hit(struct feed *feed, int32_t pid, int32_t tid, uint64_t ip);

/* After feed_end: a test that the next sample in turn reads as `expected`. */
void next_is(struct feed *feed, const char *expected, const char *name);

#endif
