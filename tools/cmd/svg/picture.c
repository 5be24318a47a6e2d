#include "cmd/svg/picture.h"

#include "analysis/flame.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

/* In pixels. The font is monospaced, so that what fits is known without measuring. */
#define MARGIN 12
#define ROW 17
#define LETTER 6.7
#define TITLE_LETTER 9.1
#define NARROWEST 2.0 /* thinner towers cannot be seen, yet would set the height */

#define MOST_FRAMES 20000
#define FEWEST_LETTERS 5
#define LONGEST_NAME 400
#define NAME_BYTES 16384 /* more than the widest frame shows; the rest is never looked at */
#define TONES 4

/* Presentation attributes, unlike a style sheet, survive every site's and editor's filters. */
static const char *const USER_FILLS[TONES] = {"#f8b48f", "#f9c28c", "#f7a98d", "#f8cf8e"};
static const char *const KERNEL_FILLS[TONES] = {"#9cd3f3", "#a3c8f5", "#92daf0", "#b0d2f7"};
static const char *const JIT_FILLS[TONES] = {"#b5e59a", "#a2e3a6", "#c3e896", "#9fdfb4"};
static const char UNNAMED_FILL[] = "#e9dacd";
static const char GAP_PATTERN[] =
    "<defs><pattern id=\"gap\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" "
    "patternTransform=\"rotate(45)\"><rect width=\"6\" height=\"6\" fill=\"#f3f4f6\"/>"
    "<rect width=\"2\" height=\"6\" fill=\"#d9dde3\"/></pattern></defs>\n";

struct picture {
    struct output *output;
    const struct subject *subject;
    struct call_tree tree;
    double inner_width;
    double whole;
};

static const char *fill_of(const struct tree_label *label)
{
    if (label && tree_label_is_gap(label))
        return "url(#gap)";
    if (!label || label->kind != FRAME_CODE)
        return "#e2e5ea";
    if (*label->name == '[' && !label->marks)
        return UNNAMED_FILL;
    unsigned tone = 0;
    for (const char *at = label->name; *at && at - label->name < NAME_BYTES; at++)
        tone = (tone * 31 + (uint8_t)*at) % 1009;
    if (label->marks)
        return (label->marks & FRAME_KERNEL ? KERNEL_FILLS : JIT_FILLS)[tone % TONES];
    return USER_FILLS[tone % TONES];
}

static void write_fitted(struct output *output, const char *text, size_t letters)
{
    struct buffer fitted = {0};
    text_add_fitted(&fitted, text, letters);
    output_markup(output, must_have(buffer_text(&fitted)));
    buffer_free(&fitted);
}

static void write_tooltip(const struct picture *picture, const char *name,
                          const struct weight *weight, double share)
{
    struct output *output = picture->output;
    output_text(output, "<title>");
    write_fitted(output, name, LONGEST_NAME);
    output_printf(output, " (%s sample%s, ", number_grouped(weight->samples).text,
                  plural(weight->samples));
    if (weight->sampled) {
        char size[AMOUNT_TEXT_SIZE];
        ledger_size(&picture->subject->pool.coverage.ledger, amount_of(weight->sampled), size);
        output_printf(output, "%s ", size);
        output_markup(output, picture->subject->event);
        output_text(output, ", ");
    }
    output_markup(output, number_percent(share).text);
    output_text(output, ")</title>");
}

static double share_of_whole(const struct picture *picture, const struct flame_frame *frame)
{
    return (double)call_tree_width(&picture->tree, SIDE_MAIN, frame->weight) / picture->whole;
}

static void write_frame(const struct picture *picture, const struct flame_frame *frame, double x,
                        unsigned y)
{
    struct output *output = picture->output;
    const struct tree_label *label = frame->label;
    bool needs_mark = label && label->marks & FRAME_KERNEL && *label->name != '[';
    char *name = must_format("%.*s%s", NAME_BYTES, label ? label->name : FLAME_MERGED_NAME,
                             needs_mark ? " [k]" : "");
    double share = share_of_whole(picture, frame);
    double width = share * picture->inner_width;
    double parting = width > 3 ? 1 : width / 3;

    output_text(output, "<g>");
    write_tooltip(picture, name, frame->weight, share);
    output_printf(output, "<rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" fill=\"%s\"/>", x,
                  y, width - parting, ROW - 1, fill_of(label));
    if (width - 6 >= FEWEST_LETTERS * LETTER) {
        output_printf(output, "<text x=\"%.1f\" y=\"%u\">", x + 3, y + ROW - 5);
        write_fitted(output, name, (size_t)((width - 6) / LETTER));
        output_text(output, "</text>");
    }
    output_text(output, "</g>\n");
    free(name);
}

/* The bytes of `text` that make its first line, broken at a space if it can be. */
static size_t line_size(const char *text, size_t letters)
{
    if (strlen(text) <= letters)
        return strlen(text);
    size_t size = letters;
    while (size && text[size] != ' ')
        size--;
    return size ? size : strcspn(text, " ");
}

/* Gives the number of lines, and writes them from `y` down if there is an output. */
static unsigned write_caption(struct output *output, const char *text, size_t letters, unsigned y)
{
    unsigned lines = 0;
    for (size_t size; (size = line_size(text, letters)); lines++) {
        if (output) {
            char *line = must_format("%.*s", (int)size, text);
            output_printf(output, "<text x=\"%d\" y=\"%u\" fill=\"#5a6372\">", MARGIN,
                          y + lines * ROW);
            write_fitted(output, line, letters);
            output_text(output, "</text>\n");
            free(line);
        }
        text += size + strspn(text + size, " ");
    }
    return lines;
}

static char *caption_of(const struct subject *subject, const struct flame *flame, bool bottom_up)
{
    char *coverage = subject_caption(subject);
    char *caption =
        must_format("%s%s%s", coverage, bottom_up ? " Callers stand on their callees." : "",
                    flame->merged ? " Frames too narrow to see are merged." : "");
    free(coverage);
    return caption;
}

static void write_frames(const struct picture *picture, const struct flame *flame, uint32_t deepest,
                         unsigned foot)
{
    double *next_x = must_alloc((size_t)deepest + 2, sizeof *next_x); /* by depth */
    next_x[0] = MARGIN;
    for (size_t i = 0; i < flame->frames.count && picture->whole > 0; i++) {
        const struct flame_frame *frame = &flame->frames.items[i];
        double x = next_x[frame->depth + 1] = next_x[frame->depth];
        next_x[frame->depth] += share_of_whole(picture, frame) * picture->inner_width;
        if (next_x[frame->depth] > x)
            write_frame(picture, frame, x, foot - (frame->depth + 1) * ROW);
    }
    free(next_x);
}

void picture_write(struct output *output, const struct subject *subject,
                   const struct picture_options *options)
{
    unsigned width = (unsigned)options->width;
    struct picture picture = {output, subject, .inner_width = width - 2 * MARGIN};
    call_tree_add(&picture.tree, &subject->profile, SIDE_MAIN);
    struct flame flame = flame_lay_out(&picture.tree, options->bottom_up,
                                       (struct flame_limits){NARROWEST / width, MOST_FRAMES, 1});
    picture.whole = (double)call_tree_width(&picture.tree, SIDE_MAIN, flame.frames.items->weight);
    uint32_t deepest = 0;
    for (size_t i = 0; i < flame.frames.count; i++)
        if (flame.frames.items[i].depth > deepest)
            deepest = flame.frames.items[i].depth;

    const char *title = *subject->command ? subject->command : subject->event;
    char *caption = caption_of(subject, &flame, options->bottom_up);
    size_t letters = (size_t)(picture.inner_width / LETTER);
    unsigned caption_y = MARGIN + 2 * ROW;
    unsigned foot = caption_y + (write_caption(NULL, caption, letters, 0) + deepest + 1) * ROW;
    output_printf(output,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
                  "viewBox=\"0 0 %u %u\" font-size=\"11\" fill=\"#1b1f27\" "
                  "font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\">\n%s"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                  "<text x=\"%d\" y=\"%d\" font-size=\"15\" font-weight=\"bold\">",
                  width, foot + MARGIN, width, foot + MARGIN, GAP_PATTERN, MARGIN,
                  MARGIN + ROW - 3);
    write_fitted(output, options->title ? options->title : title,
                 (size_t)(picture.inner_width / TITLE_LETTER));
    output_text(output, "</text>\n");
    write_caption(output, caption, letters, caption_y);
    write_frames(&picture, &flame, deepest, foot);
    output_text(output, "</svg>\n");

    free(caption);
    array_free(&flame.frames);
    call_tree_free(&picture.tree);
}
