/* Private to the profile: numbers its frames, and turns a segment's dictionary IDs into them. */
#ifndef ANALYSIS_PROFILE_FRAMES_H
#define ANALYSIS_PROFILE_FRAMES_H

#include "analysis/profile.h"

struct function_names {
    const char *symbol;
    const char *function;
};

struct kept_text {
    const char *text;
    const char *unnamed_code; /* if it has been needed as a module's path */
};

struct frame_finder {
    struct profile *profile;
    struct frame blank; /* of which nothing is known */
    struct hash_index index;
    /* By the current segment's IDs, and zero until first needed. */
    ARRAY(uint32_t) locations;
    ARRAY(uint32_t) threads;
    ARRAY(struct function_names) functions;
    ARRAY(struct frame) modules; /* the frame of each one's unnamed code */
    /* By the reader's pointers, since thousands of entries may share one long text. */
    struct interner text_pointers;
    ARRAY(struct kept_text) texts;
};

void frame_finder_init(struct frame_finder *finder, struct profile *profile);
void frame_finder_free(struct frame_finder *finder);

/* Forgets the IDs of the segment before. */
void frame_finder_enter_segment(struct frame_finder *finder, const struct tally_reader *reader);

/* Each gives an index into the profile's frames, adding the frame if it is new. */
uint32_t frame_of_kind(struct frame_finder *finder, enum frame_kind kind);
uint32_t frame_of_cpu(struct frame_finder *finder, int64_t cpu);
uint32_t frame_of_thread(struct frame_finder *finder, const struct tally_reader *reader,
                         uint32_t id);
uint32_t frame_of_location(struct frame_finder *finder, const struct tally_reader *reader,
                           uint32_t id);

/* These go by every field but `name` and `symbol`, and by pointers for the strings. */
uint32_t frame_hash(const struct frame *frame);
bool frame_equals(const struct frame *one, const struct frame *other);

#endif
