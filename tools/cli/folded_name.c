#include "cli/folded_name.h"

#include "cli/text.h"
#include "support/memory.h"

void folded_name_add(struct buffer *to, const char *name)
{
    size_t start = to->size;
    text_add_visible(to, name);
    char *text = (char *)must_have(buffer_text(to)) + start;
    for (char *at = text; (at = strchr(at, ';'));)
        *at = ':';
    char *space = strrchr(text, ' ');
    if (space && space[1] >= '0' && space[1] <= '9' && !space[1 + strspn(space + 1, "0123456789.")])
        *space = '_';
}
