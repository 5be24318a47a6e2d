#include "cli/selection.h"

#include "support/memory.h"
#include "support/number.h"

#define NS_PER_SECOND 1000000000

/* Reads N or N-M. Either may be negative. */
static bool parse_span(char *text, struct span *span)
{
    char *dash = text[0] ? strchr(text + 1, '-') : NULL;
    if (dash)
        *dash = '\0';
    return number_parse_signed(text, &span->first) &&
           number_parse_signed(dash ? dash + 1 : text, &span->last);
}

/* Adds a list such as 0,2-5 of the spans that `is_valid` allows. */
static bool add_spans(span_list *spans, const char *value, bool (*is_valid)(struct span))
{
    char *copy = must_copy(value);
    bool valid = true;
    for (char *part = copy, *comma; valid && part; part = comma) {
        comma = strchr(part, ',');
        if (comma)
            *comma++ = '\0';
        struct span span;
        valid = parse_span(part, &span) && is_valid(span);
        if (valid)
            must(array_push(spans, span));
    }
    free(copy);
    return valid;
}

static bool is_run_span(struct span span)
{
    bool to_the_end = span.first > 0 && span.last < 0;
    return span.first && span.last &&
           (to_the_end || ((span.first < 0) == (span.last < 0) && span.first <= span.last));
}

static bool is_id_span(struct span span)
{
    return span.first >= 0 && span.first <= span.last;
}

static const char *set_runs(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    return add_spans(field, value, is_run_span)
               ? NULL
               : "run numbers such as 2, 1,4 or 3-5 (the first run is 1, and the last -1)";
}

static const char *set_ids(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    return add_spans(field, value, is_id_span) ? NULL : "numbers such as 2, 1,4 or 0-3";
}

static const char *set_time(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    char *from = must_copy(value);
    char *to = strchr(from, ',');
    struct span span = {INT64_MIN, INT64_MAX};
    if (to)
        *to++ = '\0';
    bool valid = to && (*from || *to) &&
                 (!*from || number_parse_duration(from, NS_PER_SECOND, &span.first)) &&
                 (!*to || number_parse_duration(to, NS_PER_SECOND, &span.last)) &&
                 span.first < span.last;
    span.last -= valid && *to; /* so that adjoining spans share no sample */
    free(from);
    if (!valid)
        return "FROM,TO since the run's start, such as 1.5,2 or 200ms, or ,3s, with FROM before TO";
    must(array_push((span_list *)field, span));
    return NULL;
}

static const char *set_name(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    if (!*value)
        return "a name";
    must(array_push((name_list *)field, must_copy(value)));
    return NULL;
}

/* The length of the first event in a list. Commas between the slashes of pmu/.../ are its own. */
static size_t event_length(const char *list)
{
    size_t length = strcspn(list, ",/");
    if (list[length] == '/' && strncmp(list, "mem:", 4) != 0) {
        const char *closing = strchr(list + length + 1, '/');
        length = closing ? (size_t)(closing - list) : length;
    }
    return length + strcspn(list + length, ",");
}

static const char *set_events(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    do {
        size_t length = event_length(value);
        if (!length)
            return "event names with commas between them";
        must(array_push((name_list *)field, must_format("%.*s", (int)length, value)));
        value += length;
    } while (*value++);
    return NULL;
}

#define FIELD(name) offsetof(struct selection, name)

const struct option_spec RUN_OPTIONS[] = {
    {0, "run", "N", "only these runs, as in 2, 1,4 or 3-5; the first is 1, and -1 the last",
     set_runs, FIELD(runs)},
    {0, "where", "LABEL=VALUE", "only runs with this label; repeat it for more labels or values",
     option_label, FIELD(labels)},
    {0}};

const struct option_spec EVENT_OPTIONS[] = {
    {'e', "event", "EVENTS", "only these events", set_events, FIELD(events)}, {0}};

const struct option_spec FILTER_OPTIONS[] = {
    {0, "comm", "NAMES", "only samples of threads with these names", set_name, FIELD(comms)},
    {0, "pid", "PIDS", "only samples of these processes", set_ids, FIELD(pids)},
    {0, "tid", "TIDS", "only samples of these threads", set_ids, FIELD(tids)},
    {0, "cpu", "CPUS", "only samples on these CPUs, as in 0,2-3", set_ids, FIELD(cpus)},
    {0, "dso", "MODULES", "only samples that fell in these programs or libraries", set_name,
     FIELD(modules)},
    {0, "time", "FROM,TO",
     "only samples from FROM and before TO, in seconds since the run's start or with a unit "
     "(200ms); either may be left out",
     set_time, FIELD(times)},
    {0}};

static void free_names(name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    array_free(names);
}

void selection_free(struct selection *selection)
{
    array_free(&selection->runs);
    label_list_free(&selection->labels);
    free_names(&selection->events);
    free_names(&selection->comms);
    free_names(&selection->modules);
    array_free(&selection->pids);
    array_free(&selection->tids);
    array_free(&selection->cpus);
    array_free(&selection->times);
}

uint32_t selection_fields(const struct selection *selection)
{
    bool by_thread = selection->comms.count || selection->pids.count || selection->tids.count;
    return (by_thread ? TALLY_FIELD_THREAD : 0) | (selection->cpus.count ? TALLY_FIELD_CPU : 0) |
           (selection->modules.count ? TALLY_FIELD_STACK : 0) |
           (selection->times.count ? TALLY_FIELD_TIME : 0);
}

static void add_names(struct buffer *text, const char *option, const name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        buffer_printf(text, "%s%s", i ? "," : option, names->items[i]);
}

static void add_ids(struct buffer *text, const char *option, const span_list *spans)
{
    for (size_t i = 0; i < spans->count; i++) {
        buffer_printf(text, "%s%lld", i ? "," : option, (long long)spans->items[i].first);
        if (spans->items[i].last != spans->items[i].first)
            buffer_printf(text, "-%lld", (long long)spans->items[i].last);
    }
}

char *selection_filter_text(const struct selection *selection)
{
    struct buffer text = {0};
    add_names(&text, " --comm ", &selection->comms);
    add_ids(&text, " --pid ", &selection->pids);
    add_ids(&text, " --tid ", &selection->tids);
    add_ids(&text, " --cpu ", &selection->cpus);
    add_names(&text, " --dso ", &selection->modules);
    for (size_t i = 0; i < selection->times.count; i++) {
        struct span span = selection->times.items[i];
        buffer_printf(
            &text, " --time %s,%s",
            span.first < 0 ? "" : number_shortest((double)span.first / NS_PER_SECOND).text,
            span.last == INT64_MAX ? ""
                                   : number_shortest((double)(span.last + 1) / NS_PER_SECOND).text);
    }
    const char *whole = must_have(buffer_text(&text));
    char *copy = must_copy(whole + (*whole == ' '));
    buffer_free(&text);
    return copy;
}

bool spans_hold(const span_list *spans, int64_t value)
{
    for (size_t i = 0; i < spans->count; i++)
        if (spans->items[i].first <= value && value <= spans->items[i].last)
            return true;
    return false;
}

bool selection_takes_labels(const struct selection *selection, const struct tally_run *run)
{
    const struct tally_pair *wanted = selection->labels.items;
    for (size_t i = 0; i < selection->labels.count; i++) {
        const char *value = tally_pair_find(run->labels, run->label_count, wanted[i].key);
        bool taken = false;
        for (size_t j = 0; j < selection->labels.count && !taken; j++)
            taken = strcmp(wanted[j].key, wanted[i].key) == 0 &&
                    strcmp(wanted[j].value, value ? value : "") == 0;
        if (!taken)
            return false;
    }
    return true;
}

bool event_goes_by(const char *full, const char *name)
{
    static const char MODIFIERS[] = "ukhpPSDGHIWeb";
    size_t length = strlen(name);
    const char *slash = strchr(full, '/');
    if (slash && strncmp(slash + 1, name, length) == 0 && slash[1 + length] &&
        strchr("/:,", slash[1 + length]))
        return true;
    if (strncmp(full, name, length) != 0)
        return false;
    const char *rest = full + length;
    if (*rest == ':')
        rest++;
    else if (*rest && (!length || name[length - 1] != '/'))
        return false;
    return rest[strspn(rest, MODIFIERS)] == '\0';
}

bool mark_events_named(const struct tally_run *run, const char *name, bool *taken)
{
    bool found = false;
    for (int loosely = 0; loosely <= 1 && !found; loosely++) {
        for (size_t event = 0; event < run->event_count; event++) {
            const char *full = run->events[event]->name;
            if (loosely ? event_goes_by(full, name) : strcmp(full, name) == 0)
                found = taken[event] = true;
        }
    }
    return found;
}
