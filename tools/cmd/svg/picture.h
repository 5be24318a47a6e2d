/* A flame graph as SVG without scripts. */
#ifndef CMD_SVG_PICTURE_H
#define CMD_SVG_PICTURE_H

#include "cli/output.h"
#include "cmd/shared/subject.h"

struct picture_options {
    const char *title; /* NULL for the command */
    int64_t width;
    bool bottom_up;
};

void picture_write(struct output *output, const struct subject *subject,
                   const struct picture_options *options);

#endif
