/*
 * A benchmark harness: sorts some numbers five times, and writes each as a run with its count of
 * comparisons. `tally stat` and `tally compare` then treat them like any other runs.
 *
 *     cc write.c $(pkg-config --cflags --libs tally) -o write && ./write sort.tally
 */
#include <stdio.h>
#include <stdlib.h>
#include <tally.h>

enum { RUNS = 5, NUMBERS = 10000 };

static uint64_t comparisons;

static int compare(const void *left, const void *right)
{
    comparisons++;
    return *(const int *)left - *(const int *)right;
}

static void benchmark(void)
{
    static int numbers[NUMBERS];
    for (int at = 0; at < NUMBERS; at++)
        numbers[at] = at * 7919 % NUMBERS;
    comparisons = 0;
    qsort(numbers, NUMBERS, sizeof *numbers, compare);
}

static enum tally_status write_run(struct tally_writer *writer, FILE *randomness)
{
    const char *command[] = {"sort"};
    const struct tally_pair labels[] = {{"algorithm", "qsort"}};
    const struct tally_event event = {.size = sizeof event, .name = "comparisons"};
    const struct tally_event *events[] = {&event};
    struct tally_run run = {.size = sizeof run,
                            .command = command,
                            .command_count = 1,
                            .labels = labels,
                            .label_count = 1,
                            .events = events,
                            .event_count = 1};
    if (fread(run.id, sizeof run.id, 1, randomness) != 1)
        return TALLY_IO_ERROR;
    enum tally_status status = tally_writer_begin_run(writer, &run);
    if (status != TALLY_OK)
        return status;

    benchmark();

    const struct tally_reading reading = {
        .size = sizeof reading, .known = TALLY_READING_VALUE, .value = comparisons};
    const struct tally_reading *readings[] = {&reading};
    const struct tally_checkpoint checkpoint = {
        .size = sizeof checkpoint, .readings = readings, .flags = TALLY_CHECKPOINT_FINAL};
    const struct tally_outcome outcome = {.size = sizeof outcome, .known = TALLY_OUTCOME_EXIT};
    status = tally_writer_checkpoint(writer, &checkpoint);
    return status == TALLY_OK ? tally_writer_end_run(writer, &outcome) : status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: write FILE\n", stderr);
        return 2;
    }
    FILE *randomness = fopen("/dev/urandom", "rb");
    FILE *file = randomness ? fopen(argv[1], "wbx") : NULL;
    if (!file) {
        perror(randomness ? argv[1] : "/dev/urandom");
        return 1;
    }
    struct tally_writer *writer;
    enum tally_status status = tally_writer_open(&writer, tally_write_stdio, file, NULL);
    for (int run = 0; run < RUNS && status == TALLY_OK; run++)
        status = write_run(writer, randomness);
    if (status != TALLY_OK)
        fprintf(stderr, "%s: status %d: %s\n", argv[1], (int)status,
                writer ? tally_writer_error(writer)->message : "");
    tally_writer_close(writer);
    fclose(randomness);
    if (fclose(file) == 0)
        return status != TALLY_OK;
    perror(argv[1]);
    return 1;
}
