#include "import/import.h"

#include "codec/chunk_header.h"
#include "import/job.h"
#include "import/perf_data.h"
#include "import/perf_format.h"
#include "import/stat_csv.h"

enum { SNIFF_BYTES = 512 };

static bool starts_with(const uint8_t *start, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && !memcmp(start, prefix, strlen(prefix));
}

static bool is_perf_data(const uint8_t *start, size_t size)
{
    return starts_with(start, size, PERF_MAGIC_LITTLE) || starts_with(start, size, PERF_MAGIC_BIG);
}

const char *import_refusal(const uint8_t *start, size_t size)
{
    static const struct {
        const char *magic;
        const char *refusal;
    } FOREIGN[] = {
        {CHUNK_SYNC, "it is a tally recording already; tally repack copies those"},
        {"\x1f\x8b", "it is compressed with gzip; use zcat FILE | tally import -"},
        {"\xfd\x37zXZ", "it is compressed with xz; use xzcat FILE | tally import -"},
        {"\x28\xb5\x2f\xfd", "it is compressed with zstd; use zstdcat FILE | tally import -"},
        {"BZh9", "it is compressed with bzip2; use bzcat FILE | tally import -"},
        {"PK\x03\x04", "it is a zip archive or a workbook; unpack it, or save the sheet as CSV"},
        {"PERFFILE", "it is in the format that perf wrote before 3.2, which tally does not read"},
    };
    if (!size)
        return "it is empty";
    if (is_perf_data(start, size))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (starts_with(start, size, FOREIGN[i].magic))
            return FOREIGN[i].refusal;
    bool is_utf16 = starts_with(start, size, "\xff\xfe") || starts_with(start, size, "\xfe\xff");
    if (!is_utf16 && memchr(start, 0, size < SNIFF_BYTES ? size : SNIFF_BYTES))
        return "it is neither a perf.data file nor the output of perf stat -x";
    return NULL;
}

static void import_by_content(struct job *job, const struct source *sources, size_t count)
{
    uint8_t start[SNIFF_BYTES];
    size_t size = sources->size < sizeof start ? (size_t)sources->size : sizeof start;
    int error = source_read_at(sources, 0, start, size);
    const char *refusal = error ? strerror(error) : import_refusal(start, size);
    if (refusal)
        job_fail(job, "%s", refusal);
    else if (is_perf_data(start, size))
        perf_data_import(job, sources, count);
    else
        stat_csv_import(job, sources);
}

struct import_result import_sources(const struct source *sources, size_t count,
                                    const struct import_options *options)
{
    struct job job = {.options = options};
    import_by_content(&job, sources, count);
    job_free(&job);
    return job.result;
}
