/* The options and the help of `tally record`. They fill in a struct settings. */
#ifndef RECORD_OPTIONS_H
#define RECORD_OPTIONS_H

#include "cli/options.h"

extern const struct command RECORD_COMMAND;

#endif
