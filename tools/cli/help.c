#include "cli/help.h"

#include "support/memory.h"

#include <ctype.h>

#define HELP_COLUMN 28

const char *help_exit_status(const struct command *command)
{
    if (command->exit_status)
        return command->exit_status;
    return "0 done; 1 failed; 2 usage error; 3 the input is damaged or incomplete, and the output "
           "holds all that could be read.";
}

char *help_next_line(const char **text)
{
    if (!*text || !**text)
        return NULL;
    size_t size = strcspn(*text, "\n");
    char *line = must_format("%.*s", (int)size, *text);
    *text += size + ((*text)[size] == '\n');
    return line;
}

const char *option_walk_title(const struct option_walk *walk)
{
    if (walk->option != walk->group->options)
        return NULL;
    return !walk->group->title && walk->group == walk->command->groups ? "Options"
                                                                       : walk->group->title;
}

static void write_title(struct output *output, const char *title)
{
    output_char(output, '\n');
    output_style(output, STYLE_BOLD);
    output_printf(output, "%s:", title);
    output_style(output, STYLE_PLAIN);
    output_char(output, '\n');
}

/* A blank line parts paragraphs, but not the lines of an indented block. */
static void write_paragraphs(struct output *output, const char *text, size_t indent)
{
    bool started = false;
    for (char *line; (line = help_next_line(&text)); free(line)) {
        if (*line == ' ') {
            output_printf(output, "%s\n", line);
        } else if (*line) {
            output_text(output, started ? "\n" : "");
            output_wrapped(output, line, 0, indent);
        }
        started = true;
    }
}

static void write_option(struct output *output, const struct option_spec *option)
{
    struct buffer form = {0};
    if (option->letter)
        buffer_printf(&form, "  -%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        buffer_printf(&form, "%s--%s", option->letter ? "" : "      ", option->name);
    if (option->placeholder)
        buffer_printf(&form, " %s", option->placeholder);
    bool fits = form.size + 2 <= HELP_COLUMN;
    output_printf(output, "%s%s", (char *)must_have(buffer_text(&form)), fits ? "" : "\n");
    output_wrapped(output, option->help, fits ? form.size : 0, HELP_COLUMN);
    buffer_free(&form);
}

void help_write(struct output *output, const struct command *command)
{
    static const struct option_spec HELP = {'h', "help", NULL, "show this help"};
    static const struct option_spec VERSION = {0, "version", NULL, "show the version"};

    const char *forms = command->synopsis;
    const char *lead = "Usage:";
    for (char *form; (form = help_next_line(&forms)); free(form), lead = "   or:")
        output_printf(output, "%s tally %s%s%s\n", lead, command->name ? command->name : "",
                      command->name ? " " : "", form);

    char *summary = must_format("%s.", command->summary);
    summary[0] = (char)toupper((unsigned char)summary[0]);
    output_wrapped(output, summary, 0, 0);
    free(summary);
    if (command->description) {
        output_char(output, '\n');
        write_paragraphs(output, command->description, 0);
    }

    for (struct option_walk walk = {command}; option_walk_next(&walk);) {
        if (option_walk_title(&walk))
            write_title(output, option_walk_title(&walk));
        write_option(output, walk.option);
    }
    output_char(output, '\n');
    write_option(output, &HELP);
    write_option(output, &VERSION);

    for (size_t i = 0; i < COMMAND_MAX_EXAMPLES && command->examples[i].line; i++) {
        if (!i)
            write_title(output, "Examples");
        output_printf(output, "  %s\n", command->examples[i].line);
        if (command->examples[i].purpose)
            output_wrapped(output, command->examples[i].purpose, 0, 6);
    }
    write_title(output, "Exit status");
    write_paragraphs(output, help_exit_status(command), 2);
}
