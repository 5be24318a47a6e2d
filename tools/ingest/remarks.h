/* Gathers why sampled code went without names, as notes for the run. */
#ifndef INGEST_REMARKS_H
#define INGEST_REMARKS_H

#include "base/interner.h"
#include "ingest/image.h"

enum remark_reason {
    REMARK_MISSING,
    REMARK_OTHER_BUILD,
    REMARK_JUST_WRITTEN,
    REMARK_NO_BUILD_ID,
    REMARK_ONLY_DEBUG_FILE,
    REMARK_OVERWRITTEN,
    REMARK_REASONS
};

/* A zeroed one has nothing to say. */
struct remarks {
    struct interner paths[REMARK_REASONS];
    const char *kernel_problem;
    bool mappings_distrusted;
    bool mappings_in_doubt;
    ARRAY(struct tally_pair) notes;
};

/* Call it after looking for a name in the image. */
void remarks_check_image(struct remarks *remarks, const struct image *image);

/* Fills `notes` afresh. */
void remarks_compose(struct remarks *remarks);

void remarks_free(struct remarks *remarks);

#endif
