/* One run: a line for each total, and under a sampled event its ledger. */
#include "analysis/ledger_words.h"
#include "cli/text.h"
#include "cmd/stat/print.h"
#include "support/memory.h"

#define SHARE_WIDTH 8
#define WIDEST_NAME 32 /* a longer one gets a line to itself */

struct layout {
    struct output *output;
    size_t name_width;
    size_t value_width;
};

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Writes the name and the value, and gives the column that the line has reached. */
static size_t begin_row(const struct layout *layout, size_t indent, const char *name,
                        const char *value, enum style style)
{
    struct output *output = layout->output;
    size_t end = layout->name_width + 2 + layout->value_width;
    size_t column = indent + text_width(name);
    output_style(output, style);
    output_spaces(output, indent);
    output_visible(output, name);
    if (column + 2 + strlen(value) > end) {
        output_char(output, '\n');
        column = 0;
    }
    end = larger(end, strlen(value));
    output_spaces(output, end - column - strlen(value));
    output_text(output, value);
    output_style(output, STYLE_PLAIN);
    return end;
}

static void print_advice(struct output *output, const char *advice, size_t indent)
{
    if (!*advice)
        return;
    output_style(output, STYLE_YELLOW);
    output_wrapped(output, advice, 0, indent);
    output_style(output, STYLE_PLAIN);
}

static void print_terms(const struct layout *layout, const struct ledger_words *words)
{
    bool has_shares = words->line_count && words->lines[0].share[0];
    for (size_t i = 0; i < words->line_count; i++) {
        const struct ledger_line *line = &words->lines[i];
        size_t column = begin_row(layout, 2, ledger_term_name(line->term), line->size, STYLE_PLAIN);
        if (has_shares) {
            output_printf(layout->output, " %*s", SHARE_WIDTH - 1, line->share);
            column += SHARE_WIDTH;
        }
        output_wrapped(layout->output, line->cause, column, column + 2);
    }
    for (size_t i = 0; i < words->line_count; i++)
        if (strcmp(words->lines[i].advice, words->advice) != 0)
            print_advice(layout->output, words->lines[i].advice, 2);
    print_advice(layout->output, words->warning, 2);
}

/* The caller frees it. */
static char *total_remark(const struct event_view *event, const struct ledger_words *words)
{
    const struct ledger *ledger = &event->ledger;
    struct number_text derived = derived_text(event->derived);
    bool shows_unit =
        *event->unit && !(ledger->evidence.is_clock && ledger->scale == 1) && ledger->total.known;
    const char *verdict = words->verdict;
    if (ledger->basis == BASIS_COUNTER && !ledger->is_sampled)
        verdict = ledger->evidence.was_denied_kernel ? "exact, " LEDGER_USER_MODE : "exact";
    return must_format("%s%s%s%s%s", shows_unit ? event->unit : "", shows_unit ? ", " : "", verdict,
                       *derived.text ? "; " : "", derived.text);
}

/* Returns the advice on the total through `advice`, so that the caller can give it just once. */
static void print_event(const struct layout *layout, const struct event_view *event,
                        struct interner *advice)
{
    struct ledger_words words;
    ledger_explain(&event->ledger, &words);
    size_t column = begin_row(layout, 0, event->name, words.total,
                              event->ledger.is_sampled ? STYLE_BOLD : STYLE_PLAIN);
    char *remark = total_remark(event, &words);
    output_wrapped(layout->output, remark, column, column + 2);
    free(remark);
    print_terms(layout, &words);
    uint32_t number;
    if (*words.advice)
        must(interner_add(advice, words.advice, strlen(words.advice), &number));
}

static void print_matches(const struct layout *layout, const struct run_view *view,
                          const char *filter)
{
    char *title = must_format("Samples with %s, for which there is no true total:", filter);
    output_wrapped(layout->output, title, 0, 0);
    free(title);
    for (size_t i = 0; i < view->event_count; i++) {
        const struct event_view *event = &view->events[i];
        if (!event->is_selected || !event->ledger.is_sampled)
            continue;
        char size[AMOUNT_TEXT_SIZE];
        uint64_t all = event->ledger.terms[TERM_SAMPLED].value;
        ledger_size(&event->ledger, amount_of(event->matched.sampled), size);
        begin_row(layout, 0, event->name, size, STYLE_BOLD);
        output_printf(layout->output, "  in %s sample%s",
                      number_grouped(event->matched.samples).text, plural(event->matched.samples));
        if (all)
            output_printf(layout->output, ", %s of all that was sampled",
                          number_percent((double)event->matched.sampled / (double)all).text);
        output_char(layout->output, '\n');
    }
    output_text(layout->output, "\nThe whole run, without the filter:\n");
}

static void print_time(const struct layout *layout, const char *name, uint64_t ns)
{
    char *value = must_format("%s ms", number_decimal((double)ns / 1e6, 2).text);
    begin_row(layout, 0, name, value, STYLE_PLAIN);
    output_char(layout->output, '\n');
    free(value);
}

static void print_usage(const struct layout *layout, const struct tally_outcome *outcome)
{
    if (outcome->known & TALLY_OUTCOME_WALL)
        print_time(layout, "elapsed", outcome->wall_ns);
    if (outcome->known & TALLY_OUTCOME_CPU) {
        print_time(layout, "user", outcome->user_ns);
        print_time(layout, "system", outcome->system_ns);
    }
    if (outcome->known & TALLY_OUTCOME_MAX_RSS) {
        begin_row(layout, 0, "peak memory", number_bytes(outcome->max_rss_bytes).text, STYLE_PLAIN);
        output_char(layout->output, '\n');
    }
}

static struct layout layout_for(struct output *output, const struct run_view *view)
{
    struct layout layout = {output, strlen("  multiplexed"), strlen("1,000.00 ms")};
    for (size_t i = 0; i < view->event_count; i++) {
        const struct event_view *event = &view->events[i];
        if (!event->is_selected)
            continue;
        struct ledger_words words;
        ledger_explain(&event->ledger, &words);
        if (text_width(event->name) <= WIDEST_NAME)
            layout.name_width = larger(layout.name_width, text_width(event->name));
        layout.value_width = larger(layout.value_width, strlen(words.total));
    }
    return layout;
}

void print_run_figures(struct output *output, const struct run_view *view, const char *filter)
{
    struct layout layout = layout_for(output, view);
    if (*filter)
        print_matches(&layout, view, filter);

    /* Blank lines set each ledger off from its neighbours. */
    struct interner advice = {0};
    const struct event_view *previous = NULL;
    for (size_t i = 0; i < view->event_count; i++) {
        const struct event_view *event = &view->events[i];
        if (!event->is_selected)
            continue;
        if (previous && (previous->ledger.is_sampled || event->ledger.is_sampled))
            output_char(output, '\n');
        print_event(&layout, event, &advice);
        previous = event;
    }
    if (advice.keys.count)
        output_char(output, '\n');
    for (uint32_t i = 0; i < advice.keys.count; i++)
        print_advice(output, interner_key(&advice, i), 0);
    interner_free(&advice);

    uint32_t shown = TALLY_OUTCOME_WALL | TALLY_OUTCOME_CPU | TALLY_OUTCOME_MAX_RSS;
    if (previous && view->outcome.known & shown)
        output_char(output, '\n');
    print_usage(&layout, &view->outcome);
}
