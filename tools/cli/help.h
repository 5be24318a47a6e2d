/* What options_parse makes of a command's description, besides parsing. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/output.h"

void help_write(struct output *output, const struct command *command);
void help_write_man_page(struct output *output, const struct command *command);

/* For bash: defines _tally_NAME, which the script for tally itself loads and calls. */
void help_write_completion(struct output *output, const struct command *command);

/* The command's own text on exit codes, or the usual one. */
const char *help_exit_status(const struct command *command);

/* A copy of the next line, which the caller frees. Moves *text past it; NULL at the end. */
char *help_next_line(const char **text);

/* for (struct option_walk walk = {command}; option_walk_next(&walk);) visits every option. */
struct option_walk {
    const struct command *command;
    const struct option_group *group;
    const struct option_spec *option;
};

bool option_walk_next(struct option_walk *walk);

/* The title that goes before the walk's option, or NULL. */
const char *option_walk_title(const struct option_walk *walk);

#endif
