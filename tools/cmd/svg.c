/* tally svg: a flame graph as a picture. */
#include "cli/message.h"
#include "cmd/svg/picture.h"

struct settings {
    struct picture_options picture;
    struct subject_options subject;
    struct output_options output;
};

#define AT(field) offsetof(struct settings, field)

static const struct option_spec OPTIONS[] = {
    {0, "title", "TEXT", "head the picture with TEXT instead of the command", option_text,
     AT(picture.title)},
    {0, "width", "PIXELS", "the picture's width (default 1200)", option_integer, AT(picture.width),
     .min = 300, .max = 20000},
    {0, "bottom-up", NULL, "start from the functions in which samples fell, and show their callers",
     option_flag, AT(picture.bottom_up)},
    {0}};

static const struct command COMMAND = {
    .name = "svg",
    .synopsis = "[OPTION...] [FILE...] -o OUT",
    .summary = "draw a flame graph as a picture",
    .description = "The picture holds no script, so it can go in a README or a slide; tally html "
                   "makes one that zooms. Its caption says how much of the true total the samples "
                   "cover. Of several sampled events it takes the first, unless -e names another.",
    .groups = {{"Options", OUTPUT_OPTIONS, AT(output)},
               {NULL, OPTIONS},
               {NULL, SUBJECT_OPTIONS, AT(subject)},
               SELECTION_GROUPS(AT(subject.selection))},
    .examples = {{"tally svg -o flame.svg", "Draw recording.tally."},
                 {"tally svg --gaps -e page-faults run.tally -o faults.svg",
                  "Draw every page fault, sampled or not."}}};

int main(int argc, char **argv)
{
    struct settings settings = {.picture.width = 1200};
    struct operands files = options_parse(&COMMAND, argc, argv, &settings);
    struct output *output = output_open(settings.output.path, files);
    if (output->is_terminal && !settings.output.path)
        usage_error("a picture is not for a terminal; name its file, as in -o flame.svg");

    struct subject subject;
    int code = subject_read(&subject, files, &settings.subject, PROFILE_COMM);
    if (code == EXIT_FAILED) {
        output_discard(output);
    } else {
        picture_write(output, &subject, &settings.picture);
        output_close(output);
    }
    subject_free(&subject);
    selection_free(&settings.subject.selection);
    return code;
}
