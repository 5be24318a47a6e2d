#include "analysis/profile_frames.h"

#include "support/memory.h"

static const char *const KIND_NAMES[] = {
    [FRAME_ROOT] = "all",
    [FRAME_CODE] = "[unknown]",
    [FRAME_THREAD] = "[unknown]",
    [FRAME_CPU] = "[cpu]",
    [FRAME_TRUNCATED] = "[truncated]",
    [FRAME_DAMAGED] = "[damaged]",
    [FRAME_LOST] = "[lost]",
    [FRAME_THROTTLED] = "[throttled]",
    [FRAME_MULTIPLEXED] = "[multiplexed]",
    [FRAME_UNSAMPLED] = "[unsampled]",
};

uint32_t frame_hash(const struct frame *frame)
{
    uint64_t hash = hash_mix(frame->kind, (uintptr_t)frame->function);
    hash = hash_mix(hash, (uintptr_t)frame->module);
    hash = hash_mix(hash, (uintptr_t)frame->build_id);
    hash = hash_mix(hash, (uintptr_t)frame->file);
    hash = hash_mix(hash, (uintptr_t)frame->comm);
    hash = hash_mix(hash, (uint64_t)(uint32_t)frame->pid << 32 | (uint32_t)frame->tid);
    hash = hash_mix(hash, (uint64_t)frame->cpu << 32 | frame->line);
    return hash_pair(hash, frame->offset);
}

bool frame_equals(const struct frame *one, const struct frame *other)
{
    return one->kind == other->kind && one->marks == other->marks &&
           one->function == other->function && one->module == other->module &&
           one->build_id == other->build_id && one->module_kind == other->module_kind &&
           one->offset_kind == other->offset_kind && one->offset == other->offset &&
           one->file == other->file && one->line == other->line && one->comm == other->comm &&
           one->pid == other->pid && one->tid == other->tid && one->cpu == other->cpu;
}

void frame_finder_init(struct frame_finder *finder, struct profile *profile)
{
    const char *none = names_keep(profile->names, "");
    *finder = (struct frame_finder){.profile = profile};
    finder->blank = (struct frame){.function = none,
                                   .symbol = none,
                                   .module = none,
                                   .build_id = none,
                                   .file = none,
                                   .comm = none,
                                   .pid = -1,
                                   .tid = -1,
                                   .cpu = -1};
}

void frame_finder_free(struct frame_finder *finder)
{
    hash_index_free(&finder->index);
    array_free(&finder->locations);
    array_free(&finder->threads);
    array_free(&finder->functions);
    array_free(&finder->modules);
    interner_free(&finder->text_pointers);
    array_free(&finder->texts);
}

static size_t id_bound(const struct tally_reader *reader, enum tally_dictionary dictionary)
{
    return (size_t)tally_reader_count(reader, dictionary) + 1;
}

void frame_finder_enter_segment(struct frame_finder *finder, const struct tally_reader *reader)
{
    finder->locations.count = finder->threads.count = 0;
    finder->functions.count = finder->modules.count = finder->texts.count = 0;
    interner_free(&finder->text_pointers);
    must(array_resize(&finder->locations, id_bound(reader, TALLY_DICTIONARY_LOCATIONS)));
    must(array_resize(&finder->threads, id_bound(reader, TALLY_DICTIONARY_THREADS)));
    must(array_resize(&finder->functions, id_bound(reader, TALLY_DICTIONARY_FUNCTIONS)));
    must(array_resize(&finder->modules, id_bound(reader, TALLY_DICTIONARY_MODULES)));
}

/* `text` is the reader's. The result moves at the next call. */
static struct kept_text *keep(struct frame_finder *finder, const char *text)
{
    uint32_t number;
    must(interner_add(&finder->text_pointers, (const void *)&text, sizeof text, &number));
    if (number == finder->texts.count)
        must(array_push(&finder->texts,
                        (struct kept_text){names_keep(finder->profile->names, text)}));
    return &finder->texts.items[number];
}

static struct frame blank_frame(const struct frame_finder *finder, enum frame_kind kind)
{
    struct frame frame = finder->blank;
    frame.kind = kind;
    frame.name = names_keep(finder->profile->names, KIND_NAMES[kind]);
    return frame;
}

/* A function is the same one in the next build of its program; an address is not. */
static struct frame identity_of(const struct frame_finder *finder, const struct frame *frame)
{
    struct frame identity = *frame;
    if (!(finder->profile->detail & PROFILE_ADDRESSES)) {
        identity.build_id = finder->blank.build_id;
        identity.offset_kind = 0;
    }
    return identity;
}

static uint32_t number_of(struct frame_finder *finder, const struct frame *frame)
{
    struct profile *profile = finder->profile;
    struct frame wanted = identity_of(finder, frame);
    uint32_t hash = frame_hash(&wanted);
    struct hash_probe probe = hash_index_probe(&finder->index, hash);
    for (uint32_t at; hash_probe_next(&probe, &at);) {
        struct frame *known = &profile->frames.items[at];
        struct frame identity = identity_of(finder, known);
        if (frame_equals(&identity, &wanted)) {
            if (known->build_id != frame->build_id)
                known->build_id = finder->blank.build_id;
            return at;
        }
    }
    uint32_t number = (uint32_t)profile->frames.count;
    must(array_push(&profile->frames, *frame) && hash_index_add(&finder->index, hash, number));
    return number;
}

uint32_t frame_of_kind(struct frame_finder *finder, enum frame_kind kind)
{
    struct frame frame = blank_frame(finder, kind);
    return number_of(finder, &frame);
}

uint32_t frame_of_cpu(struct frame_finder *finder, int64_t cpu)
{
    struct frame frame = blank_frame(finder, FRAME_CPU);
    frame.cpu = cpu;
    return number_of(finder, &frame);
}

static uint32_t describe_thread(struct frame_finder *finder, const struct tally_thread *thread)
{
    if (!thread)
        return frame_of_kind(finder, FRAME_THREAD);
    if (thread->flags & TALLY_THREAD_DAMAGED)
        return frame_of_kind(finder, FRAME_DAMAGED);
    struct frame frame = blank_frame(finder, FRAME_THREAD);
    unsigned detail = finder->profile->detail;
    if (detail & PROFILE_COMM && *thread->comm)
        frame.name = frame.comm = keep(finder, thread->comm)->text;
    if (detail & PROFILE_PID)
        frame.pid = thread->pid;
    if (detail & PROFILE_TID)
        frame.tid = thread->tid;
    return number_of(finder, &frame);
}

uint32_t frame_of_thread(struct frame_finder *finder, const struct tally_reader *reader,
                         uint32_t id)
{
    if (!finder->threads.items[id])
        finder->threads.items[id] = describe_thread(finder, tally_reader_thread(reader, id));
    return finder->threads.items[id];
}

static const struct frame *module_frame(struct frame_finder *finder,
                                        const struct tally_reader *reader, uint32_t id)
{
    struct frame *frame = &finder->modules.items[id];
    if (frame->name)
        return frame;
    *frame = blank_frame(finder, FRAME_CODE);
    const struct tally_module *module = tally_reader_module(reader, id);
    if (!module)
        return frame;
    frame->build_id = keep(finder, module->build_id)->text;
    struct kept_text *path = keep(finder, module->path);
    if (!path->unnamed_code)
        path->unnamed_code = names_unnamed_code(finder->profile->names, module->path);
    frame->module = path->text;
    frame->name = path->unnamed_code;
    frame->module_kind = module->kind;
    frame->offset_kind = module->offset_kind;
    frame->marks = (module->kind == TALLY_MODULE_KERNEL ? FRAME_KERNEL : 0) |
                   (module->kind == TALLY_MODULE_JIT ? FRAME_JIT : 0);
    return frame;
}

static uint32_t describe_location(struct frame_finder *finder, const struct tally_reader *reader,
                                  const struct tally_location *location)
{
    if (!location)
        return frame_of_kind(finder, FRAME_CODE);
    if (location->flags & TALLY_LOCATION_DAMAGED)
        return frame_of_kind(finder, FRAME_DAMAGED);
    if (location->flags & TALLY_LOCATION_TRUNCATED)
        return frame_of_kind(finder, FRAME_TRUNCATED);

    struct names *names = finder->profile->names;
    struct frame frame = *module_frame(finder, reader, location->module);
    if (*location->function) {
        struct function_names *known = &finder->functions.items[location->function_id];
        if (!known->symbol)
            *known = (struct function_names){names_keep(names, location->function),
                                             names_function(names, location->function)};
        frame.symbol = known->symbol;
        frame.name = frame.function = known->function;
    }
    if (location->flags & TALLY_LOCATION_INLINED)
        frame.marks |= FRAME_INLINED;
    if (finder->profile->detail & PROFILE_LINES) {
        frame.file = keep(finder, location->file)->text;
        frame.line = location->line;
    }
    if (finder->profile->detail & PROFILE_ADDRESSES) {
        frame.offset = location->offset;
        frame.marks |= FRAME_HAS_OFFSET;
        if (location->flags & TALLY_LOCATION_RETURN)
            frame.marks |= FRAME_RETURN;
    }
    return number_of(finder, &frame);
}

uint32_t frame_of_location(struct frame_finder *finder, const struct tally_reader *reader,
                           uint32_t id)
{
    if (!finder->locations.items[id])
        finder->locations.items[id] =
            describe_location(finder, reader, tally_reader_location(reader, id));
    return finder->locations.items[id];
}
