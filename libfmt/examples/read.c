/*
 * Prints the counters of each run in a recording, and how many samples fell in one function.
 *
 *     cc read.c $(pkg-config --cflags --libs tally) -o read && ./read recording.tally main
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <tally.h>

/* The samples whose innermost frame is this function. IDs are looked up before the next item. */
static uint64_t count_in(const char *function, const struct tally_reader *reader,
                         const struct tally_samples *samples)
{
    uint64_t count = 0;
    for (size_t row = 0; row < samples->count; row++) {
        const struct tally_stack *stack = tally_reader_stack(reader, samples->stack[row]);
        if (stack && !strcmp(tally_reader_location(reader, stack->location)->function, function))
            count++;
    }
    return count;
}

/* These are raw readings. spec/ledger.md says when one is the true total. */
static void print_counters(const struct tally_run *run, const struct tally_checkpoint *last)
{
    for (size_t event = 0; last && event < run->event_count; event++)
        if (last->readings[event]->known & TALLY_READING_VALUE)
            printf("%s: counter at %" PRIu64 ", %" PRIu64 " samples\n", run->events[event]->name,
                   last->readings[event]->value, last->readings[event]->samples);
}

static int print_runs(struct tally_reader *reader, const char *function)
{
    int exit_code = 0;
    uint64_t count = 0;
    const struct tally_item *item;
    enum tally_status status;
    while ((status = tally_reader_next(reader, &item)) == TALLY_OK) {
        if (item->kind == TALLY_ITEM_SAMPLES) {
            count += count_in(function, reader, item->samples);
        } else if (item->kind == TALLY_ITEM_RUN_END) {
            print_counters(item->run, item->summary->checkpoint);
            printf("%" PRIu64 " samples in %s\n", count, function);
            count = 0;
        } else if (item->kind == TALLY_ITEM_PROBLEM) {
            fprintf(stderr, "at byte %" PRIu64 ": %s\n", item->offset, item->problem->message);
            exit_code = 3;
        }
    }
    if (status == TALLY_END)
        return exit_code;
    fprintf(stderr, "%s\n", tally_reader_error(reader)->message);
    return 1;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: read FILE FUNCTION\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        perror(argv[1]);
        return 1;
    }
    int exit_code = 1;
    struct tally_reader *reader;
    if (tally_reader_open(&reader, tally_read_stdio, file) == TALLY_OK) {
        tally_reader_want(reader, TALLY_FIELD_STACK);
        exit_code = print_runs(reader, argv[2]);
    } else {
        fputs("out of memory\n", stderr);
    }
    tally_reader_close(reader);
    return fclose(file) || fflush(stdout) ? 1 : exit_code;
}
