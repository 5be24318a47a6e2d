#include "cmd/events/survey.h"

#include "cli/table.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

#define INDENT 2
#define MEANING_COLUMN 28

static const char *const AVAILABILITY_WORDS[] = {
    "", "user mode only", "with -a only", "needs privilege", "no room", "not supported"};

/* Leaving out kernel mode thins a clock's samples, but not its count. */
static const char *availability_words(const struct event_spec *spec, enum availability availability)
{
    bool is_clock_in_part = spec->kind == EVENT_CLOCK && availability == AVAILABLE_USER_MODE;
    return is_clock_in_part ? "samples user mode only" : AVAILABILITY_WORDS[availability];
}

static void heading(struct output *output, const char *title)
{
    output_style(output, STYLE_BOLD);
    output_text(output, title);
    output_style(output, STYLE_PLAIN);
    output_char(output, '\n');
}

/* Prints the text and empties it. */
static void paragraph(struct output *output, struct buffer *text, size_t column, size_t indent)
{
    output_wrapped(output, must_have(buffer_text(text)), column, indent);
    buffer_free(text);
}

static void print_pmu(const struct pmu *pmu, bool is_hybrid, struct output *output)
{
    struct buffer text = {0};
    buffer_add_text(&text, pmu->name);
    if (is_hybrid) {
        buffer_add_text(&text, " (CPUs ");
        cpu_list_format(&pmu->cpus, &text);
        buffer_add_text(&text, ")");
    }
    if (pmu->source == PMU_SOURCE_UNKNOWN) {
        buffer_add_text(&text, ": the number of its counters could not be found");
    } else {
        buffer_printf(&text, ": %u general counter%s and %u fixed", pmu->general,
                      plural(pmu->general), pmu->fixed);
        unsigned named = 0;
        for (unsigned kind = 0; kind < FIXED_KINDS; kind++)
            if (pmu->fixed_for & 1U << kind)
                buffer_printf(&text, "%s%s", named++ ? ", " : " (", FIXED_NAMES[kind]);
        buffer_printf(&text, "%s, %s",
                      !named               ? ""
                      : named < pmu->fixed ? " and more)"
                                           : ")",
                      pmu->source == PMU_SOURCE_CPUID ? "says CPUID" : "found by trial");
    }
    paragraph(output, &text, 0, INDENT);
}

static void print_counters(const struct survey *survey, struct output *output)
{
    heading(output, "Counters");
    for (size_t i = 0; i < survey->pmus.count; i++)
        print_pmu(&survey->pmus.items[i], survey->pmus.count > 1, output);
    if (!survey->pmus.count)
        output_wrapped(output, "None: " NO_PMU_EXPLANATION ".", 0, INDENT);
    else if (survey->pmus.items[0].watchdog)
        output_wrapped(output,
                       "The NMI watchdog holds one of them, for cycles. To free it: "
                       "sudo sysctl kernel.nmi_watchdog=0",
                       0, INDENT);
    struct buffer text = {0};
    if (survey->forbidden) {
        buffer_printf(&text, "Nothing can be counted: %s", survey->forbidden);
        paragraph(output, &text, 0, INDENT);
    } else if (survey->breakpoints) {
        buffer_printf(&text, "%u breakpoint%s, for mem:ADDRESS[/LENGTH][:rwx]", survey->breakpoints,
                      plural(survey->breakpoints));
        paragraph(output, &text, 0, INDENT);
    }
}

/* `shared` is whether the heading has already said whether it is available. */
static void print_entry(const struct event_spec *spec, const struct finding *finding, bool shared,
                        struct output *output)
{
    struct buffer text = {0};
    if (!shared && finding->availability != AVAILABLE)
        buffer_printf(&text, "[%s] ", availability_words(spec, finding->availability));
    buffer_add_text(&text, finding->meaning ? finding->meaning : "");
    if (*spec->unit)
        buffer_printf(&text, ", in %s", spec->unit);
    if (finding->alias)
        buffer_printf(&text, " (also %s)", finding->alias);

    output_spaces(output, INDENT);
    output_visible(output, spec->name);
    size_t column = INDENT + text_width(spec->name);
    if (!text.size || column >= MEANING_COLUMN) {
        output_char(output, '\n');
        column = 0;
    }
    if (text.size)
        paragraph(output, &text, column, MEANING_COLUMN);
    buffer_free(&text);
}

/* Prints the events from `first` that are of its family, and gives the index after them. */
static size_t print_family(const struct survey *survey, size_t first, struct output *output)
{
    static const char *const TITLES[] = {"Hardware events", "Cache events", "Software events",
                                         "Events that PMUs name", "Tracepoints"};
    const struct finding *findings = survey->findings.items;
    size_t end = first;
    bool shared = true;
    for (; end < survey->findings.count && findings[end].family == findings[first].family; end++)
        shared &= findings[end].availability == findings[first].availability &&
                  survey->events.items[end].kind != EVENT_CLOCK;

    bool is_marked = shared && findings[first].availability != AVAILABLE;
    char *title = must_format(is_marked ? "%s [%s]" : "%s%s", TITLES[findings[first].family],
                              is_marked ? AVAILABILITY_WORDS[findings[first].availability] : "");
    heading(output, title);
    free(title);
    for (size_t i = first; i < end; i++)
        print_entry(&survey->events.items[i], &findings[i], shared, output);
    return end;
}

static bool any_is(const struct survey *survey, enum availability availability)
{
    for (size_t i = 0; i < survey->findings.count; i++)
        if (survey->findings.items[i].availability == availability)
            return true;
    return false;
}

static void print_privilege_note(const struct survey *survey, struct output *output)
{
    if (!any_is(survey, AVAILABLE_USER_MODE))
        return;
    output_char(output, '\n');
    output_wrapped(output,
                   "Kernel mode needs privilege here. To count it too, run as root, or: "
                   "sudo sysctl kernel.perf_event_paranoid=1",
                   0, 0);
}

void print_catalogue(const struct survey *survey, struct output *output)
{
    if (!survey->is_filtered)
        print_counters(survey, output);
    for (size_t next = 0; next < survey->events.count;) {
        if (next || !survey->is_filtered)
            output_char(output, '\n');
        next = print_family(survey, next, output);
    }
    if (!survey->is_filtered && (survey->tracepoints_left_out || survey->tracepoint_problem)) {
        struct buffer text = {0};
        if (survey->tracepoint_problem)
            buffer_printf(&text, "None to list: %s", survey->tracepoint_problem);
        else
            buffer_printf(&text,
                          "%s of them: `tally events tracepoint` lists all, "
                          "`tally events sched:` some.",
                          number_grouped(survey->tracepoints_left_out).text);
        output_char(output, '\n');
        heading(output, "Tracepoints");
        paragraph(output, &text, 0, INDENT);
    }
    print_privilege_note(survey, output);
}

static void print_placements(const struct survey *survey, struct output *output)
{
    static const char *const COUNTERS[] = {"needs none", "fixed",         "general",
                                           "breakpoint", "its own PMU's", "none"};
    struct table table = {.layout = "llrl", .indent = INDENT};
    table_heading(&table, "Event\tCounter\tRunning\t");
    for (size_t i = 0; i < survey->events.count; i++) {
        const struct event_spec *spec = &survey->events.items[i];
        const struct pmu_placement *placement = &survey->placements[i];
        enum availability availability = survey->findings.items[i].availability;
        bool leads = !spec->is_member && event_list_group_size(&survey->events, i) > 1;
        bool ends = spec->is_member && event_list_group_size(&survey->events, i) == 1;
        table_cellf(&table, "%s%s%s",
                    leads             ? "{"
                    : spec->is_member ? " "
                                      : "",
                    spec->name, ends ? "}" : "");
        table_cell(&table, COUNTERS[placement->counter]);
        if (placement->sharing == PMU_UNKNOWN || placement->sharing == PMU_NEVER)
            table_cell(&table, placement->sharing == PMU_NEVER ? "never" : "unknown");
        else
            table_cell(&table, number_percent(placement->running).text);
        table_cell(&table, availability_words(spec, availability));
        table_end_row(&table);
    }
    table_print(&table, output);
}

static void print_verdict(const struct survey *survey, struct output *output)
{
    size_t turns = 0;
    size_t never = 0;
    size_t shut_out = 0;
    for (size_t i = 0; i < survey->events.count; i++) {
        bool is_never = survey->placements[i].sharing == PMU_NEVER;
        turns += survey->placements[i].sharing == PMU_MULTIPLEXED;
        never += is_never;
        shut_out += is_never && is_available(survey->findings.items[i].availability);
    }
    struct buffer text = {0};
    if (turns)
        buffer_printf(&text,
                      "This list will multiplex: %zu events take turns on too few counters. Their "
                      "totals will be estimates, and in a short run some may not be counted. For "
                      "exact totals, split the list over several runs.",
                      turns);
    else if (survey_sharing(survey) == PMU_UNKNOWN)
        buffer_add_text(
            &text, "This list may multiplex: it uses a PMU whose number of counters is not known.");
    else if (never == survey->events.count)
        buffer_add_text(&text, "Nothing in this list can be counted.");
    else
        buffer_printf(&text, "%s will not multiplex%s.", never ? "The rest" : "This list",
                      survey->pmus.count ? ", unless another program takes counters" : "");
    if (shut_out)
        buffer_printf(&text,
                      " %zu will never get a counter: their group is too big, or pinned "
                      "events hold what they need.",
                      shut_out);
    if (survey->fits_without_watchdog)
        buffer_add_text(&text, " It would fit without the NMI watchdog.");
    paragraph(output, &text, 0, 0);
}

/* Each reason once, after the names of the events that share it. */
static void print_reasons(const struct survey *survey, struct output *output)
{
    const struct finding *findings = survey->findings.items;
    for (size_t i = 0; !survey->forbidden && i < survey->findings.count; i++) {
        struct buffer text = {0};
        bool is_new = findings[i].reason;
        for (size_t j = 0; is_new && j < survey->findings.count; j++) {
            if (!findings[j].reason || strcmp(findings[j].reason, findings[i].reason) != 0)
                continue;
            is_new = j >= i;
            if (is_new)
                buffer_printf(&text, "%s%s", j > i ? ", " : "", survey->events.items[j].name);
        }
        if (!is_new)
            continue;
        buffer_printf(&text, ": %s", findings[i].reason);
        paragraph(output, &text, 0, 0);
        output_char(output, '\n');
    }
}

void print_prediction(const struct survey *survey, struct output *output)
{
    if (survey->pmus.count || survey->forbidden) {
        print_counters(survey, output);
        output_char(output, '\n');
    }
    print_placements(survey, output);
    output_char(output, '\n');
    print_reasons(survey, output);
    print_verdict(survey, output);
    print_privilege_note(survey, output);
}
