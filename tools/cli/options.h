/*
 * Command lines. One description of a command drives parsing, --help, --version, the man page
 * (--help=man) and bash completion (--help=completion).
 *
 *     struct settings { bool json; int64_t limit; struct output_options output; };
 *
 *     static const struct option_spec OPTIONS[] = {
 *         {0, "json", NULL, "print JSON", option_flag, offsetof(struct settings, json)},
 *         {'n', "limit", "N", "show N rows", option_integer, offsetof(struct settings, limit),
 *          .min = 1, .max = 1000},
 *         {0}};
 *     static const struct command COMMAND = {
 *         .name = "demo", .synopsis = "[OPTION...] [FILE...]", .summary = "show something",
 *         .groups = {{"Options", OPTIONS},
 *                    {NULL, OUTPUT_OPTIONS, offsetof(struct settings, output)}},
 *         .examples = {{"tally demo -n 5", "Show five rows."}}};
 *
 *     struct settings settings = {.limit = 20};
 *     struct operands files = options_parse(&COMMAND, argc, argv, &settings);
 *
 * It takes --name=V, --name V, -nV, -n V, bundled flags, "--", and options after operands. Long
 * names cannot be abbreviated, since a new option would then break scripts.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/array.h"
#include "cli/exit_code.h"
#include "tally.h"

struct option_spec;

/*
 * Stores `value` (NULL for a flag; else part of argv, so it lasts) in `field`. Returns NULL, or
 * what was wanted instead, as in "a number of seconds": the parser then reports a usage error.
 */
typedef const char *option_setter(const struct option_spec *option, const char *value, void *field);

/* A table of these ends with {0}. */
struct option_spec {
    char letter;             /* 0 if there is none */
    const char *name;        /* without the dashes; NULL if there is only a letter */
    const char *placeholder; /* NULL for a flag */
    const char *help;        /* a phrase in lower case, without a full stop; it is wrapped */
    option_setter *set;
    size_t offset;              /* of the field, within its group's struct */
    int64_t min, max;           /* for option_integer and option_count; max 0 is no limit */
    const char *const *choices; /* ends with NULL; for option_choice, and for completion */
};

struct option_group {
    const char *title; /* NULL goes on under the title before */
    const struct option_spec *options;
    size_t offset; /* of this group's struct, within the command's settings */
};

struct command_example {
    const char *line;
    const char *purpose; /* a sentence */
};

#define COMMAND_MAX_GROUPS 8
#define COMMAND_MAX_EXAMPLES 10

struct command {
    const char *name;        /* "stat" */
    const char *synopsis;    /* what follows the name; a line for each form */
    const char *summary;     /* a phrase in lower case, without a full stop */
    const char *description; /* paragraphs end at "\n" and are wrapped, unless they are indented */
    struct option_group groups[COMMAND_MAX_GROUPS];
    struct command_example examples[COMMAND_MAX_EXAMPLES];
    const char *exit_status; /* as `description`; NULL describes the usual codes 0 to 3 */
    bool stops_at_operand;   /* the first operand ends the options: the rest is a command line */
    int failure_code;        /* of fail() and of running out of memory, if not EXIT_FAILED */
    int usage_code;          /* of usage errors, if not EXIT_USAGE */
};

/* Part of argv, which is reordered to make it. items[count] is NULL. */
struct operands {
    char **items;
    size_t count;
};

/*
 * Call this first: it also names the command for cli/message.h. It exits after --help, -h,
 * --version or a usage error.
 */
struct operands options_parse(const struct command *command, int argc, char **argv, void *settings);

/* ---- Ready-made setters, with the type of the field that each sets ---- */

typedef ARRAY(const char *) text_list;       /* release with array_free */
typedef ARRAY(struct tally_pair) label_list; /* release with label_list_free */

option_setter option_flag;     /* bool, to true */
option_setter option_flag_off; /* bool, to false */
option_setter option_text;     /* const char *; the last one given wins */
option_setter option_texts;    /* text_list; adds one each time */
option_setter option_integer;  /* int64_t, from min to max */
option_setter option_count;    /* uint64_t, from min to max; takes 10k, 2M and 1G */
option_setter option_percent;  /* double, as a fraction: 5% and 5 both give 0.05 */
option_setter option_choice;   /* int or an enum: the index in `choices` */
option_setter option_label;    /* label_list; adds KEY=VALUE, even if the key is there already */

void label_list_free(label_list *labels);

#endif
