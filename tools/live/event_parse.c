/* Lists and groups of events, their modifiers, and the split of groups on a hybrid CPU. */
#include "live/event_parser.h"

#include "support/memory.h"
#include "tally.h"

#define MAX_PRECISION 3

/* A group, or an event on its own. One written event can stand for several specs. */
struct item {
    ARRAY(struct written_event) written;
    const char *modifiers; /* after the closing brace */
    bool is_group;
    struct event_list specs;
    ARRAY(size_t) sources; /* for each spec, its index in `written` */
};

bool parser_fail(struct event_parser *parser, const char *format, ...)
{
    if (parser->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    parser->error = must_vformat(format, arguments);
    va_end(arguments);
    return false;
}

bool parser_fail_unknown(struct event_parser *parser, char *what, const char *typed,
                         struct name_list *names, const char *otherwise)
{
    char *nearest = name_list_nearest(names, typed);
    if (nearest)
        parser_fail(parser, "%s; did you mean %s?", what, nearest);
    else
        parser_fail(parser, "%s; %s", what, otherwise);
    free(nearest);
    free(what);
    name_list_free(names);
    return false;
}

const struct pmu_list *parser_cores(struct event_parser *parser)
{
    if (!parser->has_cores)
        pmu_list_find(&parser->cores, parser->roots);
    parser->has_cores = true;
    return &parser->cores;
}

static bool fail_too_many(struct event_parser *parser)
{
    return parser_fail(parser, "'%.200s' makes more than %d events, the most that a run can hold",
                       parser->text, TALLY_MAX_EVENTS);
}

static bool take_item(struct event_parser *parser, struct item *item)
{
    item->is_group = syntax_take(parser, '{');
    do {
        struct written_event event;
        if (!syntax_take_event(parser, &event))
            return false;
        must(array_push(&item->written, event));
    } while (item->is_group && syntax_take(parser, ','));
    if (!item->is_group)
        return true;
    if (!syntax_take(parser, '}'))
        return syntax_unexpected(parser, "',' or '}'");
    return !syntax_take(parser, ':') || syntax_take_modifiers(parser, &item->modifiers);
}

static unsigned count_letter(const char *text, char letter)
{
    unsigned count = 0;
    for (; *text; text++)
        count += *text == letter;
    return count;
}

static bool has_modifier(const struct item *item, const struct written_event *event, char letter)
{
    return strchr(item->modifiers, letter) || strchr(event->modifiers, letter);
}

static bool has_own_name(const struct written_event *event)
{
    for (const struct term *term = event->terms; term; term = term->next)
        if (strcmp(term->key, "name") == 0)
            return true;
    return false;
}

/* A member of {a,b}:u counts what a:u counts, so that is its name. */
static void name_group_modes(const struct item *item, const struct written_event *event,
                             struct event_spec *spec)
{
    for (const char *mode = "ukh"; *mode; mode++) {
        if (!strchr(item->modifiers, *mode) || strchr(event->modifiers, *mode))
            continue;
        bool needs_colon =
            !*event->modifiers && !spec->modes_chosen && spec->name[strlen(spec->name) - 1] != '/';
        char *name = must_format("%s%s%c", spec->name, needs_colon ? ":" : "", *mode);
        free(spec->name);
        spec->name = name;
        spec->modes_chosen = true;
    }
}

static bool apply_modifiers(struct event_parser *parser, const struct item *item,
                            const struct written_event *event, struct event_spec *spec)
{
    name_group_modes(item, event, spec);
    bool user = has_modifier(item, event, 'u');
    bool kernel = has_modifier(item, event, 'k');
    bool hypervisor = has_modifier(item, event, 'h');
    spec->modes_chosen = user || kernel || hypervisor;
    spec->attr.exclude_user = spec->modes_chosen && !user;
    spec->attr.exclude_kernel = spec->modes_chosen && !kernel;
    spec->attr.exclude_hv = spec->modes_chosen && !hypervisor;

    unsigned precision = count_letter(event->modifiers, 'p') + count_letter(item->modifiers, 'p');
    if (precision > MAX_PRECISION)
        return parser_fail(parser, "%s: the most precise is :ppp", event->text);
    spec->attr.precise_ip = precision;
    if (event != item->written.items && strchr(event->modifiers, 'D'))
        return parser_fail(parser, "%s: a group is pinned as a whole; write {...}:D", event->text);
    return true;
}

static void qualify_name(struct event_spec *spec, const char *prefix)
{
    char *name = must_format("%s/%s/", prefix, spec->name);
    free(spec->name);
    spec->name = name;
}

static bool resolve_item(struct event_parser *parser, struct item *item)
{
    for (size_t source = 0; source < item->written.count; source++) {
        const struct written_event *event = &item->written.items[source];
        size_t first = item->specs.count;
        if (!resolve_event(parser, event, &item->specs))
            return false;
        if (item->specs.count > TALLY_MAX_EVENTS)
            return fail_too_many(parser);
        bool shares_name = item->specs.count - first > 1 && has_own_name(event);
        for (size_t i = first; i < item->specs.count; i++) {
            struct event_spec *spec = &item->specs.items[i];
            must(array_push(&item->sources, source));
            if (shares_name && spec->kind == EVENT_TRACEPOINT)
                return parser_fail(parser, "%s: one name cannot serve several tracepoints",
                                   event->text);
            if (!apply_modifiers(parser, item, event, spec) ||
                !terms_apply_common(parser, event, spec))
                return false;
            if (shares_name)
                qualify_name(spec, spec->pmu);
        }
    }
    return true;
}

static bool runs_on(const struct event_spec *spec, const struct pmu *core)
{
    return !core || spec->kind != EVENT_HARDWARE || strcmp(spec->pmu, core->name) == 0;
}

/* Whether each written event has a spec for this kind of core. */
static bool group_runs_on(const struct item *item, const struct pmu *core)
{
    size_t served = 0;
    for (size_t i = 0; i < item->specs.count; i++)
        if (item->sources.items[i] == served && runs_on(&item->specs.items[i], core))
            served++;
    return served == item->written.count;
}

/* Adds the item's events; with a `core`, those that run on it, and limited to its CPUs. */
static void add_item(const struct item *item, const struct pmu *core, struct event_list *list)
{
    bool sample_read = false;
    for (size_t i = 0; i < item->written.count; i++)
        sample_read |= has_modifier(item, &item->written.items[i], 'S');

    size_t leader = list->count;
    for (size_t i = 0; i < item->specs.count; i++) {
        if (!runs_on(&item->specs.items[i], core))
            continue;
        event_list_add(list, &item->specs.items[i]);
        struct event_spec *spec = &list->items[list->count - 1];
        spec->is_member = item->is_group && list->count - 1 > leader;
        spec->sample_read = !spec->is_member && sample_read;
        spec->attr.pinned = !spec->is_member && has_modifier(item, item->written.items, 'D');
        if (core && spec->kind != EVENT_HARDWARE) {
            cpu_list_free(&spec->cpus);
            cpu_list_copy(&spec->cpus, &core->cpus);
            qualify_name(spec, core->name);
        }
    }
}

static bool add_split_by_core(struct event_parser *parser, const struct item *item,
                              struct event_list *list)
{
    bool has_hardware = false;
    for (size_t i = 0; i < item->specs.count; i++)
        has_hardware |= item->specs.items[i].kind == EVENT_HARDWARE;
    if (!item->is_group || !has_hardware || parser->cores.count < 2) {
        add_item(item, NULL, list);
        return true;
    }
    size_t first = list->count;
    for (size_t i = 0; i < parser->cores.count; i++)
        if (group_runs_on(item, &parser->cores.items[i]))
            add_item(item, &parser->cores.items[i], list);
    return list->count > first ||
           parser_fail(parser, "the group of %s mixes kinds of core; write a group for each kind",
                       item->written.items[0].text);
}

static bool parse_item(struct event_parser *parser, struct event_list *list)
{
    struct item item = {.modifiers = ""};
    bool is_sound = take_item(parser, &item) && resolve_item(parser, &item) &&
                    add_split_by_core(parser, &item, list) &&
                    (list->count <= TALLY_MAX_EVENTS || fail_too_many(parser));
    array_free(&item.written);
    array_free(&item.sources);
    event_list_free(&item.specs);
    return is_sound;
}

bool event_list_parse(struct event_list *list, const char *text, const struct event_roots *roots,
                      char **error)
{
    struct event_parser parser = {.text = text, .at = text, .roots = roots};
    size_t first = list->count;
    while (parse_item(&parser, list) && syntax_take(&parser, ','))
        continue;
    if (*parser.at)
        syntax_unexpected(&parser, "a comma");
    if (parser.error)
        event_list_truncate(list, first);
    pmu_list_free(&parser.cores);
    arena_free(&parser.arena);
    *error = parser.error;
    return !parser.error;
}
