/*
 * A file-mode perf.data is a header, the events, the records, then a table of features and their
 * contents. perf fills in the size of the records, and writes all that follows, only as it exits.
 */
#include "import/perf_features.h"
#include "import/perf_file.h"
#include "support/memory.h"

#include <inttypes.h>

enum { ATTR_BYTES_MAX = 4096, SECTION_BYTES_MAX = 64 * 1024 * 1024, FEATURE_WORDS = 4 };

struct section {
    uint64_t offset;
    uint64_t size;
};

static struct section take_section(struct cursor *cursor)
{
    struct section section;
    section.offset = cursor_u64(cursor);
    section.size = cursor_u64(cursor);
    return section;
}

/* The cursor has failed if the section is not all there, or could not be read. */
static struct cursor read_section(struct perf_file *file, struct section section,
                                  struct buffer *room)
{
    struct cursor missing = {.at = (const void *)"", .failed = true};
    if (section.size > SECTION_BYTES_MAX ||
        !source_holds(file->sources, section.offset, section.size))
        return missing;
    uint8_t *bytes = must_have(buffer_room(room, (size_t)section.size));
    int error = source_read_at(file->sources, section.offset, bytes, (size_t)section.size);
    if (!error)
        return perf_file_cursor(file, bytes, (size_t)section.size);
    job_fail(file->job, "cannot read it: %s", strerror(error));
    return missing;
}

static bool fail_in_header(struct perf_file *file, const char *part)
{
    return job_fail(file->job, "its %s is cut short or damaged, and nothing can be read without it",
                    part);
}

static bool read_events(struct perf_file *file, struct section section, uint64_t entry_size)
{
    struct buffer entry_room = {0};
    struct buffer id_room = {0};
    struct cursor entries = read_section(file, section, &entry_room);
    bool sound = entry_size >= ABI_ATTR_SIZE_FIRST + PERF_SECTION_SIZE &&
                 entry_size <= ATTR_BYTES_MAX && entries.left >= entry_size;
    uint64_t id_bytes = 0;
    while (sound && entries.left >= entry_size) {
        struct cursor attr_bytes = cursor_slice(&entries, entry_size - PERF_SECTION_SIZE);
        struct tally_attr attr;
        abi_attr_decode(attr_bytes.at, attr_bytes.left, file->big_endian, &attr);
        struct cursor ids = read_section(file, take_section(&entries), &id_room);
        id_bytes += ids.left; /* lists that overlap could make a small file take long */
        sound = !ids.failed && id_bytes <= file->sources->size &&
                perf_file_add_event(file, &attr) && perf_file_add_ids(file, &ids);
    }
    buffer_free(&entry_room);
    buffer_free(&id_room);
    return sound || fail_in_header(file, "list of events");
}

/*
 * The set is an array of longs, whose size matters on a big-endian machine and is not recorded.
 * Every perf writes the host name, so the size that puts that bit in its place is the right one.
 */
static void take_feature_set(struct cursor *header, uint64_t set[FEATURE_WORDS])
{
    for (size_t i = 0; i < FEATURE_WORDS; i++)
        set[i] = cursor_u64(header);
    if (header->big_endian && !(set[0] >> PERF_FEATURE_HOSTNAME & 1) &&
        set[0] >> (32 + PERF_FEATURE_HOSTNAME) & 1)
        for (size_t i = 0; i < FEATURE_WORDS; i++)
            set[i] = set[i] << 32 | set[i] >> 32;
}

static void read_features(struct perf_file *file, const uint64_t set[FEATURE_WORDS])
{
    struct buffer room = {0};
    struct section entry = {file->data_end, PERF_SECTION_SIZE};
    bool whole = true;
    for (unsigned feature = 0; feature < PERF_FEATURE_BITS; feature++) {
        if (!(set[feature / 64] >> feature % 64 & 1))
            continue;
        struct cursor place = read_section(file, entry, &room);
        struct section section = take_section(&place);
        entry.offset += PERF_SECTION_SIZE;
        if (place.failed || !source_holds(file->sources, section.offset, section.size))
            whole = false;
        else if (perf_feature_is_wanted(feature))
            perf_feature_take(file, feature, read_section(file, section, &room));
    }
    buffer_free(&room);
    if (!whole)
        job_harm(file->job, TALLY_RUN_INCOMPLETE, "import.cut",
                 "the file is cut short after its last record, so some of its build IDs, event "
                 "names and facts about the machine may be missing");
}

/* Gives whether the features that follow the records can be there. */
static bool find_records(struct perf_file *file, struct section data)
{
    file->data_start = data.offset;
    file->data_end = file->sources->size;
    if (data.size && source_holds(file->sources, data.offset, data.size)) {
        file->data_end = data.offset + data.size;
        return true;
    }
    file->is_cut = true;
    const char *rest = "every whole record is kept, but the build IDs, event names and facts "
                       "about the machine, which come last, are missing";
    if (data.size)
        job_harm(file->job, TALLY_RUN_INCOMPLETE, "import.cut",
                 "the file is cut short, after %" PRIu64 " of %" PRIu64 " bytes of records; %s",
                 file->data_end - data.offset, data.size, rest);
    else
        job_harm(file->job, TALLY_RUN_INCOMPLETE, "import.cut",
                 "perf did not finish the file (it was killed, or is still running); %s", rest);
    return false;
}

static bool read_file_mode(struct perf_file *file, struct cursor *header, uint64_t header_size)
{
    uint64_t entry_size = cursor_u64(header);
    struct section events = take_section(header);
    struct section data = take_section(header);
    struct section event_types = take_section(header);
    uint64_t set[FEATURE_WORDS] = {0};
    if (header_size >= PERF_FILE_HEADER_SIZE)
        take_feature_set(header, set);
    if (header->failed || header_size < PERF_BARE_HEADER_SIZE || data.offset < header_size)
        return fail_in_header(file, "header");
    if (!read_events(file, events, entry_size))
        return false;
    if (data.offset > file->sources->size)
        return fail_in_header(file, "header");

    file->event_types.size = read_section(file, event_types, &file->event_types).left;
    file->is_stat = set[0] >> PERF_FEATURE_STAT & 1;
    file->is_folder = set[0] >> PERF_FEATURE_DIR_FORMAT & 1;
    if (find_records(file, data))
        read_features(file, set);
    return file->job->result.status != IMPORT_FAILED;
}

bool perf_file_read_header(struct perf_file *file)
{
    struct buffer room = {0};
    uint64_t size = file->sources->size;
    struct section start = {0, size < PERF_FILE_HEADER_SIZE ? size : PERF_FILE_HEADER_SIZE};
    struct cursor header = read_section(file, start, &room);
    const uint8_t *magic = cursor_bytes(&header, strlen(PERF_MAGIC_BIG));
    file->big_endian = magic && !memcmp(magic, PERF_MAGIC_BIG, strlen(PERF_MAGIC_BIG));
    header.big_endian = file->big_endian;
    uint64_t header_size = cursor_u64(&header);

    file->is_pipe = header_size == PERF_PIPE_HEADER_SIZE;
    file->data_start = PERF_PIPE_HEADER_SIZE;
    file->data_end = size;
    bool sound = file->is_pipe || read_file_mode(file, &header, header_size);
    buffer_free(&room);
    return sound;
}
