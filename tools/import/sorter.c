/*
 * Records are sorted a memory-full at a time, and each such batch goes to a scratch file. Batches
 * are then merged, in several passes if there are more than can be read at once.
 */
#include "import/sorter.h"

#include "support/memory.h"

/* A generous guess at what ingest/order.h spends on a record, beside its bytes. */
enum { HELD_OVERHEAD = 64, PROGRESS_RECORDS = 16384 };

struct stored_header {
    uint64_t time;
    uint32_t tag;
    uint32_t size;
};

struct batches {
    struct source scratch;
    ARRAY(uint64_t) ends; /* each starts where the one before it ends */
};

struct sorter {
    struct job *job;
    order_deliver_fn *deliver;
    void *context;
    size_t memory_limit;
    struct order *order;
    size_t held;
    uint64_t records;
    bool is_storing; /* sorted records go to a batch, not to `deliver` */
    struct batches batches;
    struct buffer unwritten;
};

/* A batch that is being merged, with its next record. */
struct head {
    struct window window;
    struct stored_header next;
};

static bool check_scratch(struct sorter *sorter, int error)
{
    return !error ||
           job_fail(sorter->job, "cannot sort its records in %s: %s; set TMPDIR to another folder",
                    scratch_folder(), strerror(error));
}

static bool write_out(struct sorter *sorter)
{
    struct source *scratch = &sorter->batches.scratch;
    int error = scratch->size ? 0 : scratch_open(scratch);
    if (!error)
        error = scratch_append(scratch, sorter->unwritten.bytes, sorter->unwritten.size);
    sorter->unwritten.size = 0;
    return check_scratch(sorter, error);
}

static bool end_batch(struct sorter *sorter)
{
    if (sorter->unwritten.size && !write_out(sorter))
        return false;
    must(array_push(&sorter->batches.ends, sorter->batches.scratch.size));
    return true;
}

static bool take_sorted(void *context, const struct timed_record *record)
{
    struct sorter *sorter = context;
    if (!sorter->is_storing)
        return sorter->deliver(sorter->context, record);
    struct stored_header header = {record->time, record->tag, record->size};
    buffer_add(&sorter->unwritten, &header, sizeof header);
    buffer_add(&sorter->unwritten, record->bytes, record->size);
    must(!sorter->unwritten.failed);
    return sorter->unwritten.size < WINDOW_BYTES || write_out(sorter);
}

static bool store_held(struct sorter *sorter)
{
    sorter->is_storing = true;
    sorter->held = 0;
    return order_flush(sorter->order) && end_batch(sorter);
}

/* False at the batch's end. */
static bool advance(struct head *head)
{
    const uint8_t *header = window_peek(&head->window, sizeof head->next);
    if (header)
        memcpy(&head->next, header, sizeof head->next);
    return header != NULL;
}

/* Earlier batches win ties, since they were added first. */
static bool comes_before(const struct head *a, const struct head *b)
{
    return a->next.time != b->next.time ? a->next.time < b->next.time
                                        : a->window.end < b->window.end;
}

/* Moves the first of `count` heads to its place among the others, which are in order. */
static void place_first(struct head *heads, size_t count)
{
    for (size_t i = 1; i < count && comes_before(&heads[i], &heads[i - 1]); i++) {
        struct head earlier = heads[i];
        heads[i] = heads[i - 1];
        heads[i - 1] = earlier;
    }
}

static bool take_next(struct sorter *sorter, struct head *head)
{
    struct stored_header next = head->next;
    const uint8_t *bytes = window_peek(&head->window, sizeof next + next.size);
    if (!bytes)
        return check_scratch(sorter, head->window.error);
    head->window.offset += sizeof next + next.size;
    struct timed_record record = {next.time, next.tag, next.size, bytes + sizeof next};
    return take_sorted(sorter, &record);
}

static bool merge(struct sorter *sorter, const struct batches *from, size_t first, size_t count)
{
    struct head *heads = must_alloc(count, sizeof *heads);
    size_t front = count; /* the heads from here on have records left */
    bool going = true;
    for (size_t i = first; i < first + count && going; i++) {
        uint64_t start = i ? from->ends.items[i - 1] : 0;
        struct head head = {window_over(&from->scratch, start, from->ends.items[i])};
        if (advance(&head)) {
            heads[--front] = head;
            place_first(heads + front, count - front);
        } else {
            going = check_scratch(sorter, head.window.error);
            window_free(&head.window);
        }
    }
    for (uint64_t done = 0; going && front < count; done++) {
        if (done % PROGRESS_RECORDS == 0 && !sorter->is_storing)
            job_progress(sorter->job, "writing", done, sorter->records);
        going = take_next(sorter, &heads[front]);
        if (advance(&heads[front]))
            place_first(heads + front, count - front);
        else
            going = check_scratch(sorter, heads[front++].window.error) && going;
    }
    for (size_t i = 0; i < count; i++)
        window_free(&heads[i].window);
    free(heads);
    return going;
}

static void batches_free(struct batches *batches)
{
    scratch_close(&batches->scratch);
    array_free(&batches->ends);
}

static bool merge_to_fewer(struct sorter *sorter, size_t width)
{
    struct batches from = sorter->batches;
    sorter->batches = (struct batches){0};
    bool going = true;
    for (size_t first = 0; going && first < from.ends.count; first += width) {
        size_t left = from.ends.count - first;
        job_progress(sorter->job, "merging", first, from.ends.count);
        going = merge(sorter, &from, first, left < width ? left : width) && end_batch(sorter);
    }
    batches_free(&from);
    return going;
}

struct sorter *sorter_open(struct job *job, size_t memory_limit, order_deliver_fn *deliver,
                           void *context)
{
    struct sorter *sorter = must_alloc(1, sizeof *sorter);
    *sorter = (struct sorter){job, deliver, context, memory_limit};
    sorter->order = order_open(SIZE_MAX, take_sorted, sorter);
    return sorter;
}

void sorter_close(struct sorter *sorter)
{
    if (!sorter)
        return;
    order_close(sorter->order);
    batches_free(&sorter->batches);
    buffer_free(&sorter->unwritten);
    free(sorter);
}

bool sorter_add(struct sorter *sorter, const struct timed_record *record)
{
    if (sorter->held >= sorter->memory_limit && !store_held(sorter))
        return false;
    sorter->held += record->size + HELD_OVERHEAD;
    sorter->records++;
    return order_add(sorter->order, record);
}

bool sorter_finish(struct sorter *sorter)
{
    if (!sorter->is_storing)
        return order_flush(sorter->order);
    if (!store_held(sorter))
        return false;
    order_close(sorter->order); /* its memory serves the merge */
    sorter->order = NULL;

    size_t width = sorter->memory_limit / WINDOW_BYTES;
    if (width < 2)
        width = 2;
    while (sorter->batches.ends.count > width)
        if (!merge_to_fewer(sorter, width))
            return false;
    sorter->is_storing = false;
    return merge(sorter, &sorter->batches, 0, sorter->batches.ends.count);
}
