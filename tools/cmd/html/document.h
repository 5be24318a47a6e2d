/* The page as a whole: page/page.html with its blanks filled in. */
#ifndef CMD_HTML_DOCUMENT_H
#define CMD_HTML_DOCUMENT_H

#include "cmd/html/contrast.h"
#include "cmd/html/survey.h"

struct document {
    const char *title;  /* NULL for the command, or else the file */
    const char *filter; /* the text of the filters on samples, or "" */
    bool is_damaged;    /* or incomplete */
    const struct survey *survey;
    const struct contrast *contrast; /* NULL unless it is a comparison */
};

void document_write(struct output *output, struct document document);

#endif
