#include "import/job.h"

#include "support/memory.h"

/* Longer than any honest fact or note, and well within the format's limit on strings. */
enum { FACT_BYTES_MAX = 65535 };

static bool fact_list_has(const struct fact_list *list, const char *key)
{
    return tally_pair_find(list->pairs.items, list->pairs.count, key) != NULL;
}

PRINTF_LIKE(3, 0)
static void add_fact(struct fact_list *list, const char *key, const char *format, va_list arguments)
{
    if (fact_list_has(list, key))
        return;
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    must(!text.failed);
    if (text.size) {
        size_t size = text.size < FACT_BYTES_MAX ? text.size : FACT_BYTES_MAX;
        const char *value = must_have(arena_copy(&list->arena, text.bytes, size));
        must(array_push(&list->pairs, (struct tally_pair){key, value}));
    }
    buffer_free(&text);
}

void fact_list_add(struct fact_list *list, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_fact(list, key, format, arguments);
    va_end(arguments);
}

void fact_list_free(struct fact_list *list)
{
    array_free(&list->pairs);
    arena_free(&list->arena);
}

void job_free(struct job *job)
{
    fact_list_free(&job->notes);
    fact_list_free(&job->remarked);
}

bool job_fail(struct job *job, const char *format, ...)
{
    if (job->result.status == IMPORT_FAILED)
        return false;
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    job->result.status = IMPORT_FAILED;
    job->result.failure = must_have(buffer_text(&text));
    return false;
}

bool job_wrote(struct job *job, enum tally_status status)
{
    return status == TALLY_OK || job_fail(job, "cannot write the recording: %s",
                                          tally_writer_error(job->options->writer)->message);
}

void job_remark(struct job *job, const char *text)
{
    if (job->options->remark)
        job->options->remark(job->options->context, text);
}

static void remark_once(struct job *job, const char *key)
{
    if (fact_list_has(&job->remarked, key))
        return;
    fact_list_add(&job->remarked, key, "told");
    job_remark(job, tally_pair_find(job->notes.pairs.items, job->notes.pairs.count, key));
}

void job_note(struct job *job, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_fact(&job->notes, key, format, arguments);
    va_end(arguments);
    remark_once(job, key);
}

void job_harm(struct job *job, enum tally_run_status harm, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_fact(&job->notes, key, format, arguments);
    va_end(arguments);
    remark_once(job, key);
    if (harm > job->harm)
        job->harm = harm;
    if (job->result.status == IMPORT_DONE)
        job->result.status = IMPORT_SALVAGED;
}

void job_progress(struct job *job, const char *step, uint64_t done, uint64_t total)
{
    if (job->options->progress)
        job->options->progress(job->options->context, step, done, total);
}

bool job_begin_run(struct job *job, struct tally_run *run)
{
    run->size = sizeof *run;
    run->labels = job->options->labels;
    run->label_count = job->options->label_count;
    if (job->options->new_run_id)
        job->options->new_run_id(run->id);
    else
        memset(run->id, (int)(job->result.runs % 255 + 1), sizeof run->id);
    return job_wrote(job, tally_writer_begin_run(job->options->writer, run));
}

bool job_end_run(struct job *job, struct tally_outcome *outcome)
{
    struct tally_writer *writer = job->options->writer;
    for (size_t i = 0; i < job->notes.pairs.count; i++) {
        const struct tally_pair *note = &job->notes.pairs.items[i];
        if (!job_wrote(job, tally_writer_note(writer, note->key, note->value)))
            return false;
    }
    fact_list_free(&job->notes);
    outcome->size = sizeof *outcome;
    outcome->status = job->harm;
    job->harm = TALLY_RUN_COMPLETE;
    job->result.runs++;
    return job_wrote(job, tally_writer_end_run(writer, outcome));
}
