#include "cmd/info/details.h"

#include "cli/run_text.h"
#include "cli/table.h"
#include "cli/text.h"
#include "cli/vocabulary.h"
#include "support/memory.h"

#define EVENT_INDENT 15

/* perf_event_attr's bit-fields and sample_type's bits, in order. */
static const char *const ATTR_FLAG_NAMES[] = {"disabled",
                                              "inherit",
                                              "pinned",
                                              "exclusive",
                                              "exclude_user",
                                              "exclude_kernel",
                                              "exclude_hv",
                                              "exclude_idle",
                                              "mmap",
                                              "comm",
                                              "freq",
                                              "inherit_stat",
                                              "enable_on_exec",
                                              "task",
                                              "watermark",
                                              "precise_ip:1",
                                              "precise_ip:2",
                                              "mmap_data",
                                              "sample_id_all",
                                              "exclude_host",
                                              "exclude_guest",
                                              "exclude_callchain_kernel",
                                              "exclude_callchain_user",
                                              "mmap2",
                                              "comm_exec",
                                              "use_clockid",
                                              "context_switch",
                                              "write_backward",
                                              "namespaces",
                                              "ksymbol",
                                              "bpf_event",
                                              "aux_output",
                                              "cgroup",
                                              "text_poke",
                                              "build_id",
                                              "inherit_thread",
                                              "remove_on_exec",
                                              "sigtrap",
                                              NULL};
static const char *const SAMPLE_TYPE_NAMES[] = {"ip",
                                                "tid",
                                                "time",
                                                "addr",
                                                "read",
                                                "callchain",
                                                "id",
                                                "cpu",
                                                "period",
                                                "stream_id",
                                                "raw",
                                                "branch_stack",
                                                "regs_user",
                                                "stack_user",
                                                "weight",
                                                "data_src",
                                                "identifier",
                                                "transaction",
                                                "regs_intr",
                                                "phys_addr",
                                                "aux",
                                                "cgroup",
                                                "data_page_size",
                                                "code_page_size",
                                                "weight_struct",
                                                NULL};

static void add_row(struct table *table, const char *name, const char *value)
{
    if (!*value)
        return;
    table_cell(table, name);
    table_cell(table, value);
    table_end_row(table);
}

static void add_owned_row(struct table *table, const char *name, char *value)
{
    add_row(table, name, value);
    free(value);
}

static void print_overview(struct output *output, const struct input_item *end)
{
    static const char *const ORIGINS[] = {"", "", "imported from perf.data",
                                          "imported from perf stat", NULL};
    const struct tally_run *run = end->run;
    const struct tally_summary *summary = end->summary;
    const struct tally_outcome *outcome = summary->outcome;
    struct table table = {.layout = "ll", .indent = 2};
    add_owned_row(&table, "command", run_command_text(run));
    add_owned_row(&table, "labels", run_labels_text(run));
    add_owned_row(&table, "status", run_status_text(outcome));
    add_row(&table, "started", run->started_ns ? number_date(run->started_ns).text : "");
    if (outcome->known & TALLY_OUTCOME_WALL)
        add_row(&table, "elapsed", duration_text(outcome->wall_ns).text);
    if (outcome->known & TALLY_OUTCOME_CPU)
        add_owned_row(&table, "CPU time",
                      must_format("%s user, %s system", duration_text(outcome->user_ns).text,
                                  duration_text(outcome->system_ns).text));
    if (outcome->known & TALLY_OUTCOME_MAX_RSS)
        add_row(&table, "peak memory", number_bytes(outcome->max_rss_bytes).text);
    add_row(&table, "origin", name_in(ORIGINS, run->origin, ""));
    if (run->time_resolution_ns > 1)
        add_owned_row(&table, "sample times",
                      must_format("rounded down to multiples of %s ns",
                                  number_grouped(run->time_resolution_ns).text));
    add_row(&table, "run_id", end->run_id);
    add_owned_row(&table, "stored",
                  must_format("%s in %s segment%s, at byte %s of %s",
                              number_bytes(summary->length).text,
                              number_grouped(summary->segments).text, plural(summary->segments),
                              number_grouped(summary->offset).text, end->path));
    table_print(&table, output);
}

static void print_title(struct output *output, const char *title)
{
    output_char(output, '\n');
    output_style(output, STYLE_BOLD);
    output_text(output, title);
    output_style(output, STYLE_PLAIN);
    output_char(output, '\n');
}

static void print_facts(struct output *output, const struct input_item *end)
{
    const struct tally_outcome *outcome = end->summary->outcome;
    if (!end->run->fact_count && !outcome->fact_count)
        return;
    print_title(output, "Machine and recorder");
    struct table table = {.layout = "ll", .indent = 2};
    for (size_t i = 0; i < end->run->fact_count; i++)
        add_row(&table, end->run->facts[i].key, end->run->facts[i].value);
    for (size_t i = 0; i < outcome->fact_count; i++)
        add_row(&table, outcome->facts[i].key, outcome->facts[i].value);
    table_print(&table, output);
}

static void add_bit_names(struct buffer *text, uint64_t bits, const char *const *names)
{
    const char *separator = "";
    for (uint32_t bit = 0; bit < 64; bit++) {
        if (!(bits >> bit & 1))
            continue;
        const char *name = name_in(names, bit, NULL);
        if (name)
            buffer_printf(text, "%s%s", separator, name);
        else
            buffer_printf(text, "%sbit%u", separator, (unsigned)bit);
        separator = ", ";
    }
}

/* The fields that are not 0. The caller frees it. */
static char *attr_text(const struct tally_attr *attr)
{
    struct buffer text = {0};
    for (const struct attr_field *field = ATTR_FIELDS; attr && field->name; field++) {
        uint64_t value = attr_value(attr, field);
        bool is_flags = field->offset == offsetof(struct tally_attr, flags);
        bool is_sample_type = field->offset == offsetof(struct tally_attr, sample_type);
        bool is_frequency = field->offset == offsetof(struct tally_attr, sample_period) &&
                            attr->flags & TALLY_ATTR_FREQ;
        if (!value && field->offset > offsetof(struct tally_attr, config))
            continue;
        buffer_printf(&text, "%s%s=", text.size ? " " : "",
                      is_frequency ? "sample_freq" : field->name);
        if (is_flags || is_sample_type) {
            buffer_add_byte(&text, '(');
            add_bit_names(&text, value, is_flags ? ATTR_FLAG_NAMES : SAMPLE_TYPE_NAMES);
            buffer_add_byte(&text, ')');
        } else {
            buffer_printf(&text, field->is_hex ? "0x%llx" : "%llu", (unsigned long long)value);
        }
    }
    return must_have(buffer_text(&text));
}

static void print_event_line(struct output *output, const char *name, const char *text)
{
    if (!*text)
        return;
    output_spaces(output, 4);
    output_visible(output, name);
    output_char(output, ' ');
    output_wrapped(output, text, 4 + text_width(name) + 1, EVENT_INDENT);
}

static void print_event(struct output *output, const struct input_item *end, size_t index)
{
    const struct tally_event *event = end->run->events[index];
    uint64_t samples = samples_of(end, index);
    output_spaces(output, 2);
    output_visible(output, event->name);
    if (event->flags & TALLY_EVENT_NOT_SUPPORTED)
        output_text(output, ": not supported");
    else if (event->flags & TALLY_EVENT_SAMPLED)
        output_printf(output, ": %s sample%s%s", number_grouped(samples).text, plural(samples),
                      end->matched ? " after filtering" : "");
    else
        output_text(output,
                    event->flags & TALLY_EVENT_FROM_RUSAGE ? ": from getrusage" : ": counted");
    output_text(output, event->flags & TALLY_EVENT_GROUP_MEMBER ? ", in the group above\n" : "\n");

    struct buffer fields = {0};
    add_bit_names(&fields, event->fields, FIELD_NAMES);
    print_event_line(output, "fields", must_have(buffer_text(&fields)));
    buffer_free(&fields);
    print_event_line(output, "pmu", event->pmu);
    print_event_line(output, "unit", event->unit);
    if (event->scale != 0 && event->scale != 1)
        print_event_line(output, "scale", number_shortest(event->scale).text);
    char *requested = attr_text(event->requested);
    char *granted = attr_text(event->granted);
    bool is_same = strcmp(requested, granted) == 0;
    print_event_line(output, is_same ? "attr" : "requested", requested);
    print_event_line(output, "granted", is_same ? "" : granted);
    free(requested);
    free(granted);
    for (size_t i = 0; i < event->fact_count; i++)
        print_event_line(output, event->facts[i].key, event->facts[i].value);
}

static void print_modules(struct output *output, const module_list *modules)
{
    if (!modules->count)
        return;
    print_title(output, "Modules");
    struct table table = {.layout = "rrll", .indent = 2};
    table_heading(&table, "samples\tnamed\tbuild ID\tpath");
    for (size_t i = 0; i < modules->count; i++) {
        const struct module_count *entry = &modules->items[i];
        table_cell(&table, number_grouped(entry->samples).text);
        table_cell(&table,
                   entry->samples
                       ? number_percent((double)entry->named_samples / (double)entry->samples).text
                       : "");
        table_cell(&table, entry->module.build_id);
        table_cell(&table, entry->module.path);
        table_end_row(&table);
    }
    table_print(&table, output);
}

void print_details(struct output *output, const struct input_item *end,
                   const struct module_census *census)
{
    output_style(output, STYLE_BOLD);
    output_printf(output, "Run %s", number_plain(end->run_number).text);
    output_style(output, STYLE_PLAIN);
    output_char(output, '\n');
    print_overview(output, end);
    print_facts(output, end);
    if (end->run->event_count)
        print_title(output, "Events");
    for (size_t event = 0; event < end->run->event_count; event++)
        if (end->event_selected[event])
            print_event(output, end, event);
    print_modules(output, &census->modules);
    if (end->summary->note_count)
        print_title(output, "Notes");
    for (size_t i = 0; i < end->summary->note_count; i++) {
        output_text(output, "  -");
        output_wrapped(output, end->summary->notes[i].value, 3, 4);
    }
}
