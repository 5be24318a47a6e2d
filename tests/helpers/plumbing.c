/* A command that does nothing but use tools/cli, in the way that its options ask. */
#include "cli/destination.h"
#include "cli/json.h"
#include "cli/message.h"
#include "cli/table.h"
#include "cli/text.h"

#include <signal.h>
#include <stdio.h>

enum action { SHOW, TABLE, QUOTE, WRITE, STREAM, REWRITE };
enum ending { CLOSE, FAIL, TERMINATE, KILL, WAIT };

struct settings {
    enum action action;
    enum ending ending;
    bool flag, commit;
    int64_t repeat;
    text_list texts;
    label_list labels;
    struct destination_options destination;
};

#define AT(member) offsetof(struct settings, member)
static const char *const ACTIONS[] = {"show", "table", "quote", "write", "stream", "rewrite", NULL};
static const char *const ENDINGS[] = {"close", "fail", "terminate", "kill", "wait", NULL};
static const struct option_spec OPTIONS[] = {
    {0, "action", "WHAT", "what to do", option_choice, AT(action), .choices = ACTIONS},
    {0, "ending", "HOW", "how to end", option_choice, AT(ending), .choices = ENDINGS},
    {'f', "flag", NULL, "a flag", option_flag, AT(flag)},
    {0, "commit", NULL, "commit a stream", option_flag, AT(commit)},
    {'n', "repeat", "N", "write N times", option_integer, AT(repeat), .min = 1, .max = 1000000},
    {'t', "text", "TEXT", "what to write", option_texts, AT(texts)},
    {0, "label", "KEY=VALUE", "a label", option_label, AT(labels)},
    {0}};
static const struct command COMMAND = {
    .name = "plumbing",
    .synopsis = "[OPTION...] [OPERAND...]",
    .summary = "exercise the plumbing",
    .groups = {{"Options", OPTIONS}, {NULL, DESTINATION_OPTIONS, AT(destination)}}};

static void show(struct output *output, const struct settings *settings, struct operands operands)
{
    struct json json = {.output = output, .pretty = settings->flag, .for_html = true};
    json_begin_object(&json, NULL);
    json_bool(&json, "flag", settings->flag);
    json_signed(&json, "repeat", settings->repeat);
    json_unsigned(&json, "largest", UINT64_MAX);
    json_strings(&json, "texts", settings->texts.items, settings->texts.count);
    json_pairs(&json, "labels", settings->labels.items, settings->labels.count);
    json_strings(&json, "operands", (const char *const *)operands.items, operands.count);
    json_end_object(&json);
}

static void tabulate(struct output *output, const text_list *cells)
{
    struct table table = {.layout = "rll"};
    table_heading(&table, "N\t\tName");
    for (size_t i = 0; i < cells->count; i++) {
        table_cell(&table, cells->items[i]);
        if (i % 3 == 2)
            table_end_row(&table);
    }
    table_print(&table, output);
}

static void end_as_asked(enum ending ending)
{
    if (ending == FAIL)
        fail("giving up on %s", "two\nlines");
    if (ending == TERMINATE || ending == KILL)
        raise(ending == KILL ? SIGKILL : SIGTERM);
    if (ending == WAIT) {
        message("holding on");
        getchar();
    }
}

static void write_output(const struct settings *settings, struct operands operands)
{
    struct output *output = output_open(settings->destination.path, operands);
    if (settings->action == SHOW) {
        show(output, settings, operands);
    } else if (settings->action == TABLE) {
        tabulate(output, &settings->texts);
    } else if (settings->action == QUOTE) {
        char *line = text_command_line(settings->texts.items, settings->texts.count);
        output_text(output, line);
        free(line);
    } else {
        for (int64_t i = 0; i < settings->repeat; i++)
            output_text(output, settings->texts.items[0]);
    }
    output_flush(output);
    end_as_asked(settings->ending);
    output_close(output);
}

static bool write_recording(const struct settings *settings)
{
    struct destination *to =
        destination_open(&settings->destination,
                         settings->action == STREAM ? DESTINATION_STREAM : DESTINATION_REWRITE);
    if (settings->commit)
        destination_commit(to);
    for (int64_t i = 0; i < settings->repeat; i++)
        destination_write(to, settings->texts.items[0], strlen(settings->texts.items[0]));
    end_as_asked(settings->ending);
    return destination_close(to);
}

int main(int argc, char **argv)
{
    struct settings settings = {.repeat = 1};
    struct operands operands = options_parse(&COMMAND, argc, argv, &settings);
    bool done = true;
    if (settings.action >= STREAM)
        done = write_recording(&settings);
    else
        write_output(&settings, operands);
    array_free(&settings.texts);
    label_list_free(&settings.labels);
    return done ? EXIT_DONE : EXIT_FAILED;
}
