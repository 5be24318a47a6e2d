/* tally NAME runs the program tally-NAME, from beside itself or else from PATH. */
#include "cli/files.h"
#include "cli/message.h"
#include "cli/options.h"
#include "support/memory.h"
#include "support/nearest.h"

#include <errno.h>
#include <unistd.h>

/* A line that is indented names a command. */
static const char COMMANDS[] =
    "Make a recording:\n"
    "  record     count and sample a command in one run\n"
    "  import     convert perf.data or the output of perf stat -x\n"
    "Read it:\n"
    "  stat       true totals, and how much of each the samples cover\n"
    "  report     where the samples fell\n"
    "  compare    what changed between two sets of runs\n"
    "  info       runs, machines, labels, events and modules\n"
    "Convert it:\n"
    "  html       one self-contained page with a flame graph\n"
    "  svg        a flame graph as a picture\n"
    "  csv        tables for spreadsheets and databases\n"
    "  folded     folded stacks\n"
    "  pprof      a profile for pprof\n"
    "  dump       everything, as JSON Lines\n"
    "Keep it:\n"
    "  verify     check every byte\n"
    "  repack     salvage, select, relabel or recompress\n"
    "  symbolize  add names, lines and inline frames from binaries\n"
    "Know this machine:\n"
    "  events     what it can count, and on how many counters\n"
    "  selftest   check its counters against known answers\n"
    "'tally help COMMAND' explains each. Any program on PATH named tally-NAME can be run as "
    "'tally NAME'.";

static const struct command COMMAND = {
    .synopsis = "COMMAND [ARGUMENT...]",
    .summary = "record, keep and read Linux performance data",
    .description = COMMANDS,
    .examples = {{"tally record -- make", "Count and sample a build, into recording.tally."},
                 {"tally report", "See where the time went."},
                 {"tally html -o build.html", "Make a page to send to someone."}},
    .stops_at_operand = true};

/* What people expect from other tools, perf above all. */
static const struct {
    const char *name;
    const char *advice;
} HABITS[] = {{"annotate", "there is no disassembly, but see 'tally report --by line'"},
              {"archive", "a recording already holds its names, so copy it as it is"},
              {"diff", "try 'tally compare'"},
              {"flamegraph", "try 'tally html' or 'tally svg'"},
              {"list", "try 'tally events'"},
              {"script", "try 'tally csv --stacks' or 'tally folded'"},
              {"top", "there is no live view, but 'tally report' can read a growing recording"},
              {"version", "try 'tally --version'"}};

static _Noreturn void reject_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(HABITS); i++)
        if (strcmp(name, HABITS[i].name) == 0)
            usage_error("unknown command '%s'; %s", name, HABITS[i].advice);
    if (strstr(name, ".tally"))
        usage_error("a command must come first, as in: tally report %s", name);
    if (strchr(name, '/'))
        usage_error("a command must come first, as in: tally record -- %s", name);

    static char names[sizeof COMMANDS];
    memcpy(names, COMMANDS, sizeof names);
    struct nearest nearest = {.wanted = name};
    for (char *at = names; (at = strstr(at, "\n  ")); at++) {
        const char *known = at + strlen("\n  ");
        at = strchr(known, ' ');
        *at = '\0';
        nearest_offer(&nearest, known);
    }
    nearest_offer(&nearest, "help");
    if (nearest.name && strcmp(nearest.name, name) == 0)
        fail("tally-%s is not installed beside tally or on PATH", name);
    if (nearest.name)
        usage_error("unknown command '%s'; did you mean '%s'?", name, nearest.name);
    usage_error("unknown command '%s'", name);
}

/* Returns only if there is no such program. */
static void run_beside(const char *self, const char *program, char **arguments)
{
    char *real = file_follow_links(self);
    char *folder = file_folder(real);
    char *path = must_format("%s%s", folder, program);
    free(folder);
    free(real);
    arguments[0] = path;
    execv(path, arguments);
    if (errno != ENOENT && errno != ENAMETOOLONG)
        fail("cannot run %s: %s", path, strerror(errno));
    free(path);
}

/* arguments[0] is the command's name. */
static _Noreturn void run_command(const char *started_as, char **arguments)
{
    const char *name = arguments[0];
    if (strchr(name, '/'))
        reject_command(name);
    char *program = must_format("tally-%s", name);
    char *self = file_find_program(started_as);
    if (self)
        run_beside(self, program, arguments);
    free(self);
    arguments[0] = program;
    execvp(program, arguments);
    int error = errno;
    free(program);
    /* EACCES may only mean that a folder on PATH cannot be searched. */
    if (error != ENOENT && error != EACCES && error != ENOTDIR && error != ENAMETOOLONG)
        fail("cannot run tally-%s: %s", name, strerror(error));
    reject_command(name);
}

int main(int argc, char **argv)
{
    static char help_option[] = "--help";
    struct operands words = options_parse(&COMMAND, argc, argv, NULL);
    if (words.count && strcmp(words.items[0], "help") != 0)
        run_command(argv[0], words.items);
    if (words.count > 1 && strcmp(words.items[1], "help") != 0 && words.items[1][0] != '-')
        run_command(argv[0], (char *[]){words.items[1], help_option, NULL});
    options_parse(&COMMAND, 2, (char *[]){argv[0], help_option, NULL}, NULL);
    return EXIT_DONE;
}
