#include "ingest/remarks.h"

#include "support/memory.h"

#define MAX_COUNTED_PATHS 1000
#define MAX_LISTED_PATHS 3

static const struct {
    const char *key;
    const char *cause;
} REASONS[REMARK_REASONS] = {
    [REMARK_MISSING] = {"names.missing", "no readable ELF file was found; `tally symbolize` can "
                                         "add names later, by build ID"},
    [REMARK_OTHER_BUILD] = {"names.other_build", "the file there now is not the one that ran"},
    [REMARK_JUST_WRITTEN] = {"names.just_written",
                             "the file was written at about the moment it ran, and without a "
                             "build ID nothing tells which came first"},
    [REMARK_NO_BUILD_ID] = {"names.no_build_id",
                            "no build ID was recorded; if the files here are the same, import "
                            "with --trust-paths"},
    [REMARK_ONLY_DEBUG_FILE] = {"names.only_debug_file",
                                "a debug file was found, but it takes the binary itself to "
                                "place the addresses"},
    [REMARK_OVERWRITTEN] = {"names.overwritten", "overwritten while being recorded"},
};

static enum remark_reason reason_for(const struct image *image)
{
    switch (image->state) {
    case IMAGE_MISSING:
        return REMARK_MISSING;
    case IMAGE_OTHER_BUILD:
        return REMARK_OTHER_BUILD;
    case IMAGE_JUST_WRITTEN:
        return REMARK_JUST_WRITTEN;
    case IMAGE_NO_BUILD_ID:
        return REMARK_NO_BUILD_ID;
    case IMAGE_OPEN:
        if (!binary_has_code(image->binary))
            return REMARK_ONLY_DEBUG_FILE;
        return binary_was_overwritten(image->binary) ? REMARK_OVERWRITTEN : REMARK_REASONS;
    default:
        return REMARK_REASONS;
    }
}

void remarks_check_image(struct remarks *remarks, const struct image *image)
{
    enum remark_reason reason = reason_for(image);
    uint32_t number;
    if (reason != REMARK_REASONS && remarks->paths[reason].keys.count < MAX_COUNTED_PATHS)
        must(interner_add(&remarks->paths[reason], image->path, strlen(image->path), &number));
}

static void add_note(struct remarks *remarks, const char *key, char *text)
{
    must(array_push(&remarks->notes, (struct tally_pair){key, text}));
}

static void clear_notes(struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->notes.count; i++)
        free((void *)remarks->notes.items[i].value);
    remarks->notes.count = 0;
}

static char *list_paths(const struct interner *paths, const char *cause)
{
    struct buffer text = {0};
    size_t count = paths->keys.count;
    buffer_add_text(&text, "no names for ");
    for (uint32_t i = 0; i < count && i < MAX_LISTED_PATHS; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "", (const char *)interner_key(paths, i));
    if (count > MAX_LISTED_PATHS)
        buffer_printf(&text, " and %s%zu more", count == MAX_COUNTED_PATHS ? "at least " : "",
                      count - MAX_LISTED_PATHS);
    buffer_printf(&text, ": %s", cause);
    return must_have(buffer_text(&text));
}

void remarks_compose(struct remarks *remarks)
{
    clear_notes(remarks);
    for (size_t i = 0; i < REMARK_REASONS; i++)
        if (remarks->paths[i].keys.count)
            add_note(remarks, REASONS[i].key, list_paths(&remarks->paths[i], REASONS[i].cause));
    if (remarks->kernel_problem)
        add_note(remarks, "names.kernel",
                 must_format("no names for the kernel: %s", remarks->kernel_problem));
    if (remarks->mappings_distrusted)
        add_note(remarks, "names.lost_mappings",
                 must_copy("records of mappings or processes were lost, so some samples have no "
                           "names rather than doubtful ones; a larger -m may help"));
    else if (remarks->mappings_in_doubt)
        add_note(remarks, "names.lost_records",
                 must_copy("records of unknown kinds were lost; if any told of an exec or a new "
                           "mapping, later names in that process may be out of date"));
}

void remarks_free(struct remarks *remarks)
{
    clear_notes(remarks);
    array_free(&remarks->notes);
    for (size_t i = 0; i < REMARK_REASONS; i++)
        interner_free(&remarks->paths[i]);
}
