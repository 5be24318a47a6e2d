/* A command's manual page, in the man(7) macros. */
#include "cli/help.h"

static void write_escaped(struct output *output, const char *text)
{
    static const char SPECIAL[] = "\\-'`^~\"";
    static const char *const ESCAPES[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    if (*text == '.')
        output_text(output, "\\&");
    for (; *text; text++) {
        const char *special = strchr(SPECIAL, *text);
        if (special)
            output_text(output, ESCAPES[special - SPECIAL]);
        else
            output_char(output, *text);
    }
}

static void write_between(struct output *output, const char *before, const char *text,
                          const char *after)
{
    output_text(output, before);
    write_escaped(output, text);
    output_text(output, after);
}

static void write_paragraphs(struct output *output, const char *text)
{
    bool started = false;
    for (char *line; (line = help_next_line(&text)); free(line)) {
        if (*line == ' ')
            write_between(output, ".EX\n", line, "\n.EE\n");
        else if (*line)
            write_between(output, started ? ".PP\n" : "", line, "\n");
        started = true;
    }
}

static void write_option(struct output *output, const struct option_spec *option)
{
    output_text(output, ".TP\n");
    if (option->letter)
        output_printf(output, "\\fB\\-%c\\fR%s", option->letter, option->name ? ", " : "");
    if (option->name)
        write_between(output, "\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder)
        write_between(output, " \\fI", option->placeholder, "\\fR");
    write_between(output, "\n", option->help, "\n");
}

void help_write_man_page(struct output *output, const struct command *command)
{
    static const struct option_spec HELP = {
        'h', "help", NULL,
        "show help; --help=man prints this page, and --help=completion a script for bash"};
    static const struct option_spec VERSION = {0, "version", NULL, "show the version"};
    const char *name = command->name ? command->name : "";
    const char *dash = command->name ? "\\-" : "";

    output_printf(output, ".TH tally%s%s 1 \"\" \"tally %s\" \"tally manual\"\n.nh\n.ad l\n", dash,
                  name, TALLY_VERSION);
    output_printf(output, ".SH NAME\ntally%s%s", dash, name);
    write_between(output, " \\- ", command->summary, "\n.SH SYNOPSIS\n");
    const char *forms = command->synopsis;
    for (char *form; (form = help_next_line(&forms)); free(form)) {
        output_printf(output, "\\fBtally%s%s\\fR", command->name ? " " : "", name);
        write_between(output, " ", form, *forms ? "\n.br\n" : "\n");
    }
    if (command->description) {
        output_text(output, ".SH DESCRIPTION\n");
        write_paragraphs(output, command->description);
    }

    output_text(output, ".SH OPTIONS\n");
    write_option(output, &HELP);
    write_option(output, &VERSION);
    for (struct option_walk walk = {command}; option_walk_next(&walk);) {
        const char *title = option_walk_title(&walk);
        if (title && strcmp(title, "Options") != 0)
            write_between(output, ".SS ", title, "\n");
        write_option(output, walk.option);
    }

    for (size_t i = 0; i < COMMAND_MAX_EXAMPLES && command->examples[i].line; i++) {
        const struct command_example *example = &command->examples[i];
        output_text(output, i ? "" : ".SH EXAMPLES\n");
        write_between(output, ".TP\n\\fB", example->line, "\\fR\n");
        write_between(output, "", example->purpose ? example->purpose : "", "\n");
    }
    output_text(output, ".SH EXIT STATUS\n");
    write_paragraphs(output, help_exit_status(command));
    output_printf(output, ".SH SEE ALSO\n%s\n.BR tally (5)\n",
                  command->name ? ".BR tally (1)," : ".BR tally\\-record (1)\nand the like,");
}
