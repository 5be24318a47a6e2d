/*
 * Copies the selected runs of an input to a writer, whole: IDs, samples, checkpoints, notes, the
 * count of samples that damage took, and an incomplete or damaged status.
 */
#ifndef CLI_REWRITE_H
#define CLI_REWRITE_H

#include "cli/input.h"

struct rewrite_frame {
    const struct tally_module *module; /* NULL for none */
    struct tally_location location;    /* its `size`, `module` and `function_id` are ignored */
};

/* Any hook may be NULL. What a hook hands back need only last until the next call of a hook. */
struct rewrite_hooks {
    void *context;

    /* Changes a shallow copy of the description before it is written. Leave the events in place. */
    void (*edit_run)(void *context, const struct input_item *item, struct tally_run *run);

    /*
     * Returns false to keep a frame. Else sets the frames that take its place in every stack,
     * outermost first; none drops it, as for an INLINED frame that you supply anew with its parent.
     * Called once a segment for each location in use, except the TRUNCATED and DAMAGED ones.
     */
    bool (*replace_frame)(void *context, const struct rewrite_frame *frame,
                          const struct rewrite_frame **frames, size_t *count);

    /* Called on RUN_END before the run is ended, so that you can add notes. */
    enum tally_status (*finish_run)(void *context, const struct input_item *item,
                                    struct tally_writer *writer);
};

/*
 * Reads the input to its end. It must have no filter on samples or events. `hooks` may be NULL.
 * Returns TALLY_OK or the writer's failure, which you report. Ask input_failed too before you keep
 * the output.
 */
enum tally_status rewrite_runs(struct input *input, struct tally_writer *writer,
                               const struct rewrite_hooks *hooks);

#endif
