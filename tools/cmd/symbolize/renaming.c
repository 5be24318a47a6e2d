#include "cmd/symbolize/renaming.h"

/* Where to look the frame up in the binary. A return address belongs to the call before it. */
static bool find_address(const struct binary *binary, const struct rewrite_frame *frame,
                         uint64_t step_back, uint64_t *address)
{
    *address = frame->location.offset - step_back;
    return binary && (frame->module->offset_kind == TALLY_OFFSET_ELF ||
                      binary_address(binary, *address, address));
}

bool renaming_replace_frame(void *context, const struct rewrite_frame *frame,
                            const struct rewrite_frame **frames, size_t *count)
{
    struct renaming *renaming = context;
    if (!frame->module)
        return false;
    struct module *module = modules_get(&renaming->modules, frame->module);
    const struct tally_location *old = &frame->location;
    bool is_inlined = old->flags & TALLY_LOCATION_INLINED;
    uint64_t step_back = (old->flags & TALLY_LOCATION_RETURN) != 0;
    uint64_t address;
    if (!find_address(module->binary, frame, step_back, &address)) {
        if (!is_inlined)
            module_count(module, old, old);
        return false;
    }

    const struct source_frame *found;
    *count = binary_frames(module->binary, address, &found);
    *frames = renaming->frames;
    bool has_lines = *count > 1 || *found->file;
    if (is_inlined && has_lines) {
        *count = 0; /* it comes anew with the function that holds it */
        return true;
    }

    renaming->module = *frame->module;
    renaming->module.offset_kind = TALLY_OFFSET_ELF;
    for (size_t i = 0; i < *count; i++) {
        renaming->frames[i] = (struct rewrite_frame){&renaming->module, *old};
        struct tally_location *location = &renaming->frames[i].location;
        location->offset = address + step_back;
        if (i > 0)
            location->flags |= TALLY_LOCATION_INLINED;
        if (i > 0 || (*found[i].function && !is_inlined))
            location->function = found[i].function;
        if (has_lines) {
            location->file = found[i].file;
            location->line = found[i].line;
        }
    }
    if (!is_inlined)
        module_count(module, old, &renaming->frames[0].location);
    return true;
}
