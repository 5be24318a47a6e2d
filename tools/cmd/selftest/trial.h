/* One attempt at one check. It counts this very thread, with no recorder in between. */
#ifndef CMD_SELFTEST_TRIAL_H
#define CMD_SELFTEST_TRIAL_H

#include "live/event_spec.h"

#include <sched.h>
#include <time.h>

enum verdict { PASSED, FAILED, SKIPPED, VERDICTS };

struct mapping {
    void *start;
    size_t size;
};

/* It owns what the functions below open and map. A zeroed trial is ready. */
struct trial {
    struct buffer remark; /* what was measured, or why the check was skipped */
    ARRAY(int) counters;
    ARRAY(struct mapping) mappings;
    bool has_moved;
    cpu_set_t home; /* the CPUs that the thread had before it moved */
};

struct check {
    const char *name; /* a sentence that is true of a sound machine */
    enum verdict (*run)(struct trial *trial, uint64_t argument);
    uint64_t argument;
};

/* Each ends with {0}. */
extern const struct check COUNTING_CHECKS[];
extern const struct check SAMPLING_CHECKS[];
extern const struct check HARDWARE_CHECKS[];

/* Releases everything and gives the thread its CPUs back, leaving the trial ready again. */
void trial_end(struct trial *trial);

enum verdict trial_skip(struct trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether `got` is from `least` to `most`; the remark gives all three. */
enum verdict trial_expect(struct trial *trial, const char *what, uint64_t got, uint64_t least,
                          uint64_t most);

/* Binds the thread to one CPU, if it was free to run there. */
bool trial_move(struct trial *trial, int cpu);

struct counter_options {
    uint64_t period; /* to sample the instruction's address */
    bool inherit;
    bool count_losses;
};

/*
 * Opens a stopped counter. On a hybrid CPU it is for the first kind of core, and the thread moves
 * there. Gives -1, with the reason as the remark, if the check has to be skipped.
 */
int trial_open(struct trial *trial, const char *event, struct counter_options options);

/* Memory in which the first write to each page makes exactly one fault. */
volatile char *trial_fresh_pages(struct trial *trial, size_t count);

struct reading {
    uint64_t value;
    uint64_t enabled_ns;
    uint64_t running_ns;
    uint64_t lost;
};

void counter_start(int counter);
void counter_stop(int counter);
struct reading counter_read(int counter);

/* A ring of `pages`, a power of two, that is never drained. NULL, with a remark, to skip. */
const struct perf_event_mmap_page *trial_ring(struct trial *trial, int counter, size_t pages);

/* How many records of a type it holds. */
uint64_t ring_count(const struct perf_event_mmap_page *ring, uint32_t type);

/* ---- Workloads ---- */

void touch_pages(volatile char *start, size_t count);

/* Uses this much CPU time, nearly all of it in user mode. */
void spin(uint64_t ns);

#endif
