#include "import/perf_features.h"

#include "support/memory.h"

#include <inttypes.h>

enum { NAME_BYTES_MAX = 4096, ARGUMENT_BYTES_MAX = 128 * 1024, LIST_MAX = 65536 };

/* The text up to a NUL or the cursor's end. It lives as long as the file. */
static const char *keep_text(struct perf_file *file, struct cursor text, size_t limit)
{
    size_t size = strnlen((const char *)text.at, text.left < limit ? text.left : limit);
    return must_have(arena_copy(&file->arena, text.at, size));
}

static struct cursor take_string(struct cursor *cursor)
{
    return cursor_slice(cursor, cursor_u32(cursor));
}

static void take_fact(struct perf_file *file, const char *key, struct cursor *cursor)
{
    struct cursor text = take_string(cursor);
    int size = text.left < NAME_BYTES_MAX ? (int)text.left : NAME_BYTES_MAX;
    fact_list_add(&file->facts, key, "%.*s", size, (const char *)text.at);
}

void perf_build_id_take(struct perf_file *file, struct cursor *entry)
{
    cursor_u32(entry); /* type */
    uint16_t misc = cursor_u16(entry);
    uint16_t size = cursor_u16(entry);
    struct cursor body = cursor_slice(entry, (uint64_t)size - ABI_HEADER_SIZE);
    cursor_u32(&body); /* pid */
    const uint8_t *id = cursor_bytes(&body, ABI_BUILD_ID_SIZE_MAX);
    uint8_t id_size = cursor_u8(&body);
    cursor_bytes(&body, 3);
    const char *path = cursor_string(&body);
    if (!(misc & PERF_MISC_BUILD_ID_SIZE))
        id_size = ABI_BUILD_ID_SIZE_MAX;
    if (body.failed || id_size > ABI_BUILD_ID_SIZE_MAX) {
        cursor_fail(entry);
        return;
    }
    unsigned mode = misc & ABI_MISC_CPUMODE_MASK;
    if (mode == ABI_MISC_GUEST_KERNEL || mode == ABI_MISC_GUEST_USER)
        return;
    /* Where perf found the kernel's image, it lists the kernel under that path. */
    const char *slash = strrchr(path, '/');
    if (mode == ABI_MISC_KERNEL && strstr(slash ? slash : path, "vmlinux"))
        path = "[kernel.kallsyms]";
    binaries_declare_build_id(file->binaries, path, id, id_size);
}

static void take_command(struct perf_file *file, struct cursor *cursor)
{
    if (file->command.count)
        return;
    uint32_t count = cursor_u32(cursor);
    for (uint32_t i = 0; i < count && i < LIST_MAX && !cursor->failed; i++)
        must(array_push(&file->command, keep_text(file, take_string(cursor), ARGUMENT_BYTES_MAX)));
    if (cursor->failed)
        file->command.count = 0;
}

static void take_pmus(struct perf_file *file, struct cursor *cursor)
{
    uint32_t count = cursor->left ? cursor_u32(cursor) : 0;
    for (uint32_t i = 0; i < count && file->pmus.count < LIST_MAX && !cursor->failed; i++) {
        struct perf_pmu pmu = {.type = cursor_u32(cursor)};
        pmu.name = keep_text(file, take_string(cursor), NAME_BYTES_MAX);
        must(array_push(&file->pmus, pmu));
    }
}

static void take_cpu_count(struct perf_file *file, struct cursor *cursor)
{
    /* Those that exist and those online, in an order that has changed between releases. */
    uint32_t first = cursor_u32(cursor);
    uint32_t second = cursor_u32(cursor);
    if (first && second)
        fact_list_add(&file->facts, TALLY_FACT_CPU_COUNT, "%" PRIu32,
                      first < second ? first : second);
}

static void take_clock_anchor(struct perf_file *file, struct cursor *cursor)
{
    uint32_t version = cursor_u32(cursor);
    cursor_u32(cursor); /* which clock */
    uint64_t wall_ns = cursor_u64(cursor);
    file->anchor_clock_ns = cursor_u64(cursor);
    file->anchor_wall_ns = version == 1 && !cursor->failed ? wall_ns : 0;
}

static void keep_for_later(struct buffer *kept, const struct cursor *contents)
{
    kept->size = 0;
    buffer_add(kept, contents->at, contents->left);
    must(!kept->failed);
}

static const char *fact_key(uint64_t feature)
{
    static const char *const KEYS[] = {
        [PERF_FEATURE_HOSTNAME] = TALLY_FACT_HOST,     [PERF_FEATURE_OSRELEASE] = TALLY_FACT_KERNEL,
        [PERF_FEATURE_VERSION] = "perf.version",       [PERF_FEATURE_ARCH] = TALLY_FACT_ARCH,
        [PERF_FEATURE_CPUDESC] = TALLY_FACT_CPU_MODEL, [PERF_FEATURE_CPUID] = "perf.cpuid"};
    return feature < COUNT_OF(KEYS) ? KEYS[feature] : NULL;
}

bool perf_feature_is_wanted(uint64_t feature)
{
    return fact_key(feature) || feature == PERF_FEATURE_BUILD_ID ||
           feature == PERF_FEATURE_NRCPUS || feature == PERF_FEATURE_CMDLINE ||
           feature == PERF_FEATURE_EVENT_DESC || feature == PERF_FEATURE_PMU_MAPPINGS ||
           feature == PERF_FEATURE_GROUP_DESC || feature == PERF_FEATURE_CLOCK_DATA;
}

static void note_damage(struct perf_file *file, uint64_t feature)
{
    job_harm(file->job, TALLY_RUN_DAMAGED, "import.damaged_feature",
             "part of the file's description (feature %" PRIu64 ") is damaged, and was passed over",
             feature);
}

void perf_feature_take(struct perf_file *file, uint64_t feature, struct cursor contents)
{
    if (!contents.left && !contents.failed)
        return; /* perf had nothing to say */
    switch (feature) {
    case PERF_FEATURE_BUILD_ID:
        while (contents.left)
            perf_build_id_take(file, &contents);
        break;
    case PERF_FEATURE_NRCPUS:
        take_cpu_count(file, &contents);
        break;
    case PERF_FEATURE_CMDLINE:
        take_command(file, &contents);
        break;
    case PERF_FEATURE_EVENT_DESC:
        keep_for_later(&file->event_descriptions, &contents);
        break;
    case PERF_FEATURE_GROUP_DESC:
        keep_for_later(&file->group_descriptions, &contents);
        break;
    case PERF_FEATURE_PMU_MAPPINGS:
        take_pmus(file, &contents);
        break;
    case PERF_FEATURE_CLOCK_DATA:
        take_clock_anchor(file, &contents);
        break;
    default:
        if (fact_key(feature))
            take_fact(file, fact_key(feature), &contents);
    }
    if (contents.failed)
        note_damage(file, feature);
}

static void set_once(struct perf_file *file, const char **field, struct cursor text)
{
    if (!*field && text.left && *text.at)
        *field = keep_text(file, text, NAME_BYTES_MAX);
}

void perf_event_update_take(struct perf_file *file, struct cursor *update)
{
    uint64_t kind = cursor_u64(update);
    uint32_t index = perf_file_event_of_id(file, cursor_u64(update));
    if (index == PERF_NO_EVENT)
        return;
    struct perf_event *event = &file->events.items[index];
    if (kind == PERF_UPDATE_NAME) {
        set_once(file, &event->name, *update);
    } else if (kind == PERF_UPDATE_UNIT) {
        set_once(file, &event->unit, *update);
    } else if (kind == PERF_UPDATE_SCALE) {
        uint64_t bits = cursor_u64(update);
        memcpy(&event->scale, &bits, sizeof event->scale);
    }
}

static void name_from_descriptions(struct perf_file *file)
{
    const struct buffer *kept = &file->event_descriptions;
    struct cursor cursor = perf_file_cursor(file, kept->bytes, kept->size);
    uint32_t count = cursor_u32(&cursor);
    uint32_t attr_size = cursor_u32(&cursor);
    for (uint32_t i = 0; i < count && !cursor.failed; i++) {
        cursor_bytes(&cursor, attr_size);
        uint32_t id_count = cursor_u32(&cursor);
        struct cursor name = take_string(&cursor);
        struct abi_words ids = abi_words_take(&cursor, id_count);
        uint32_t event = ids.count ? perf_file_event_of_id(file, abi_word(&ids, 0)) : PERF_NO_EVENT;
        if (event == PERF_NO_EVENT && count == file->events.count)
            event = i;
        if (event != PERF_NO_EVENT && !cursor.failed)
            set_once(file, &file->events.items[event].name, name);
    }
    if (kept->size && cursor.failed)
        note_damage(file, PERF_FEATURE_EVENT_DESC);
}

/* Early releases list names by config alone, which only among tracepoints tells events apart. */
static void name_from_event_types(struct perf_file *file)
{
    struct cursor cursor = perf_file_cursor(file, file->event_types.bytes, file->event_types.size);
    for (size_t entries = 0; cursor.left && entries < TALLY_MAX_EVENTS; entries++) {
        struct cursor entry = cursor_slice(&cursor, PERF_EVENT_TYPE_SIZE);
        uint64_t config = cursor_u64(&entry);
        for (size_t i = 0; i < file->events.count; i++) {
            struct perf_event *event = &file->events.items[i];
            if (event->attr.type == ABI_TYPE_TRACEPOINT && event->attr.config == config)
                set_once(file, &event->name, entry);
        }
    }
}

static void group_from_descriptions(struct perf_file *file)
{
    const struct buffer *kept = &file->group_descriptions;
    struct cursor cursor = perf_file_cursor(file, kept->bytes, kept->size);
    uint32_t count = cursor_u32(&cursor);
    for (uint32_t i = 0; i < count && i < TALLY_MAX_EVENTS && !cursor.failed; i++) {
        take_string(&cursor);
        uint64_t leader = cursor_u32(&cursor);
        uint64_t end = leader + cursor_u32(&cursor);
        for (uint64_t member = leader + 1; member < end && end <= file->events.count; member++)
            file->events.items[member].is_member = true;
    }
}

void perf_features_describe_events(struct perf_file *file)
{
    name_from_descriptions(file);
    name_from_event_types(file);
    group_from_descriptions(file);
}
