#include "cli/options.h"

#include "cli/help.h"
#include "cli/message.h"
#include "support/nearest.h"

#include <stdio.h>

struct parser {
    const struct command *command;
    char *settings;
    char **next; /* in argv, which ends with NULL */
};

bool option_walk_next(struct option_walk *walk)
{
    if (walk->option && (walk->option[1].letter || walk->option[1].name)) {
        walk->option++;
        return true;
    }
    const struct option_group *groups = walk->command->groups;
    walk->group = walk->group ? walk->group + 1 : groups;
    for (; walk->group < groups + COMMAND_MAX_GROUPS && walk->group->options; walk->group++) {
        walk->option = walk->group->options;
        if (walk->option->letter || walk->option->name)
            return true;
    }
    return false;
}

/* `value` is what was attached to the option, or NULL. */
static void apply(struct parser *parser, const struct option_walk *found, const char *spelling,
                  const char *value)
{
    const struct option_spec *option = found->option;
    if (!option->placeholder && value)
        usage_error("%s takes no value", spelling);
    if (option->placeholder && !value) {
        if (!*parser->next)
            usage_error("%s needs a value: %s %s", spelling, spelling, option->placeholder);
        value = *parser->next++;
    }
    void *field = parser->settings + found->group->offset + option->offset;
    const char *wanted = option->set(option, value, field);
    if (wanted)
        usage_error("%s takes %s, not '%s'", spelling, wanted, value ? value : "");
}

static _Noreturn void show(const struct command *command, const char *topic)
{
    struct output *output = output_open(NULL, (struct operands){0});
    if (!topic)
        help_write(output, command);
    else if (strcmp(topic, "version") == 0)
        output_text(output, "tally " TALLY_VERSION "\n");
    else if (strcmp(topic, "man") == 0)
        help_write_man_page(output, command);
    else if (strcmp(topic, "completion") == 0)
        help_write_completion(output, command);
    else
        usage_error("--help takes man or completion, not '%s'", topic);
    output_close(output);
    exit(EXIT_DONE);
}

/* The long option most like `name`, or NULL. */
static const char *nearest_option(const struct command *command, const char *name)
{
    struct nearest nearest = {.wanted = name};
    for (struct option_walk walk = {command}; option_walk_next(&walk);)
        if (walk.option->name)
            nearest_offer(&nearest, walk.option->name);
    nearest_offer(&nearest, "help");
    nearest_offer(&nearest, "version");
    return nearest.name;
}

static void parse_long(struct parser *parser, const char *word)
{
    size_t size = strcspn(word, "=");
    const char *value = word[size] ? word + size + 1 : NULL;
    char spelling[64];
    snprintf(spelling, sizeof spelling, "%.*s", (int)size, word);
    const char *name = spelling + 2;

    for (struct option_walk walk = {parser->command}; option_walk_next(&walk);) {
        if (walk.option->name && strcmp(walk.option->name, name) == 0) {
            apply(parser, &walk, spelling, value);
            return;
        }
    }
    if (strcmp(name, "help") == 0)
        show(parser->command, value);
    if (strcmp(name, "version") == 0)
        show(parser->command, "version");
    const char *meant = nearest_option(parser->command, name);
    if (meant)
        usage_error("unknown option %s; did you mean --%s?", spelling, meant);
    usage_error("unknown option %s", spelling);
}

static bool find_letter(struct option_walk *walk, char letter)
{
    while (option_walk_next(walk))
        if (walk->option->letter == letter)
            return true;
    return false;
}

static void parse_letters(struct parser *parser, const char *word)
{
    for (const char *at = word + 1; *at; at++) {
        const char spelling[] = {'-', *at, '\0'};
        struct option_walk walk = {parser->command};
        if (!find_letter(&walk, *at)) {
            if (*at == 'h')
                show(parser->command, NULL);
            const char *meant = nearest_option(parser->command, word + 1);
            if (meant && word[2])
                usage_error("unknown option %s; did you mean --%s?", word, meant);
            usage_error("unknown option %s", spelling);
        }
        bool takes_rest = walk.option->placeholder && at[1];
        apply(parser, &walk, spelling, takes_rest ? at + 1 : NULL);
        if (takes_rest)
            return;
    }
}

struct operands options_parse(const struct command *command, int argc, char **argv, void *settings)
{
    message_set_command(command->name, command->failure_code ? command->failure_code : EXIT_FAILED,
                        command->usage_code ? command->usage_code : EXIT_USAGE);
    struct parser parser = {command, settings, argv + (argc > 0)};
    struct operands operands = {parser.next, 0};
    bool only_operands = false;
    while (*parser.next) {
        char *word = *parser.next++;
        if (only_operands || word[0] != '-' || !word[1]) {
            operands.items[operands.count++] = word;
            only_operands |= command->stops_at_operand;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (word[1] == '-') {
            parse_long(&parser, word);
        } else {
            parse_letters(&parser, word);
        }
    }
    operands.items[operands.count] = NULL;
    return operands;
}
