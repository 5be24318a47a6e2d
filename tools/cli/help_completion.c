/* Completion for bash. Where it offers nothing, bash falls back on file names. */
#include "cli/help.h"

static void write_spellings(struct output *output, const struct option_spec *option, char between)
{
    if (option->letter)
        output_printf(output, "-%c", option->letter);
    if (option->letter && option->name)
        output_char(output, between);
    if (option->name)
        output_printf(output, "--%s", option->name);
}

/* The commands are the first words of the indented lines in tally's own description. */
static void write_dispatcher(struct output *output, const struct command *command)
{
    output_text(output, "_tally() {\n    local commands='help");
    const char *text = command->description;
    for (char *line; (line = help_next_line(&text)); free(line)) {
        const char *name = line + strspn(line, " ");
        if (name != line)
            output_printf(output, " %.*s", (int)strcspn(name, " "), name);
    }
    output_text(
        output,
        "'\n"
        "    local name=${COMP_WORDS[1]}\n"
        "    if [[ $COMP_CWORD == 1 || $name == help ]]; then\n"
        "        mapfile -t COMPREPLY < <(compgen -W \"$commands\" -- \"$2\")\n"
        "    elif [[ \" $commands \" == *\" $name \"* ]]; then\n"
        "        declare -F \"_tally_$name\" >/dev/null ||\n"
        "            eval \"$(\"${1/#\\~/$HOME}\" \"$name\" --help=completion 2>/dev/null)\"\n"
        "        \"_tally_$name\" \"$@\" 2>/dev/null\n"
        "    fi\n"
        "}\n"
        "complete -o default -F _tally tally\n");
}

void help_write_completion(struct output *output, const struct command *command)
{
    if (!command->name) {
        write_dispatcher(output, command);
        return;
    }
    output_printf(output, "_tally_%s() {\n    local words=\n    case $3 in\n", command->name);
    for (struct option_walk walk = {command}; option_walk_next(&walk);) {
        if (!walk.option->placeholder)
            continue;
        output_spaces(output, 4);
        write_spellings(output, walk.option, '|');
        output_text(output, ") words='");
        for (const char *const *choice = walk.option->choices; choice && *choice; choice++)
            output_printf(output, "%s ", *choice);
        output_text(output, "' ;;\n");
    }
    output_text(output, "    *) [[ $2 == -* ]] && words='--help --version");
    for (struct option_walk walk = {command}; option_walk_next(&walk);) {
        output_char(output, ' ');
        write_spellings(output, walk.option, ' ');
    }
    output_printf(output,
                  "' ;;\n"
                  "    esac\n"
                  "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
                  "}\n"
                  "complete -o default -F _tally_%s tally-%s\n",
                  command->name, command->name);
}
